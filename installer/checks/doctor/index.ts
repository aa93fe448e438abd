import type { Cluster } from '../../kube/cluster.js';
import { outcomeOf, resultOf, scrubberFor, type CheckResult } from '../check.js';
import { connection } from '../connection.js';
import { podRanges } from '../shared/pod-network.js';
import * as activator from './activator.js';
import * as admission from './admission.js';
import { apiAccess } from './api-access.js';
import { references } from './broken-references.js';
import { inOrderOfCause } from './causes.js';
import { configKeys, configMaps } from './config-maps.js';
import * as eventing from './eventing.js';
import { finalizers } from './finalizers.js';
import { imagePull } from './images.js';
import * as ingress from './ingress.js';
import { loggedErrors } from './logged-errors.js';
import { memory } from './memory.js';
import * as mesh from './mesh.js';
import * as release from './release.js';
import { domainMappings, httpRoutes, routes } from './routes.js';
import * as services from './services.js';
import { DoctorContext, type DiagnoseOptions, type DoctorCheck } from './context.js';
import { tlsSecret } from './tls-secret.js';
import * as webhooks from './webhooks.js';
import { disruptionBudgets, envoyAddressSpace, workloads } from './workloads.js';

/** In the order of the report: what lies deeper comes first. */
export const DOCTOR_CHECKS: readonly DoctorCheck[] = [
  connection,
  release.installed,
  release.kubernetesVersion,
  apiAccess,
  configMaps,
  release.releaseSkew,
  eventing.eventingRelease,
  release.staleWorkloads,
  imagePull,
  admission.podsPending,
  admission.quota,
  admission.podSecurity,
  admission.openShiftScc,
  admission.podCreation,
  memory,
  activator.activatorMemory,
  activator.activatorDns,
  activator.activatorForeignAddress,
  activator.activatorNetworkPolicy,
  activator.activatorPodNetwork,
  activator.activatorMtls,
  activator.activatorAutoscaler,
  webhooks.staleLeases,
  release.certManager,
  mesh.istioConfig,
  ingress.kourierBootstrap,
  envoyAddressSpace,
  workloads,
  webhooks.webhookOrphans,
  webhooks.webhookReachable,
  webhooks.webhookCertificate,
  eventing.eventingWebhook,
  mesh.istioDomain,
  mesh.meshMtls,
  mesh.sidecars,
  ingress.ingressClass,
  ingress.gatewayApi,
  ingress.gatewayEndpoints,
  ingress.gatewayAddress,
  ingress.externalIPs,
  tlsSecret,
  podRanges,
  release.ipv6,
  references,
  configKeys,
  services.tagResolution,
  httpRoutes,
  services.gatewayProbe,
  services.services,
  routes,
  domainMappings,
  services.domain,
  eventing.eventingResources,
  loggedErrors,
  finalizers,
  disruptionBudgets,
];

/** A cluster with no Knative may still suffer from what an install left behind. */
const CHECKS_WITHOUT_KNATIVE: readonly DoctorCheck[] = [
  connection,
  release.installed,
  webhooks.webhookOrphans,
  finalizers,
];

/**
 * What is wrong with the cluster's Knative, whoever installed it: root causes first, each followed by its
 * symptoms. Writes nothing. Throws CannotRun when there is no kubectl or no cluster.
 */
export async function diagnose(cluster: Cluster, options: DiagnoseOptions = {}): Promise<CheckResult[]> {
  return examine(await DoctorContext.find(cluster, options));
}

export async function examine(context: DoctorContext): Promise<CheckResult[]> {
  const checks = context.isEmpty ? CHECKS_WITHOUT_KNATIVE : DOCTOR_CHECKS;
  const findings = await Promise.all(
    checks.map(async (check) => ({ check, outcome: await outcomeOf(check, context) })),
  );
  const scrubber = await scrubberFor(
    context.snapshot,
    findings.map(({ outcome }) => outcome),
  );
  return inOrderOfCause(findings).map(({ check, outcome, causedBy }) => ({
    ...resultOf(check.id, outcome, scrubber),
    ...(causedBy && { causedBy }),
  }));
}
