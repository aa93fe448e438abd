import { eventingResources } from '../../addons/eventing/diagnoses.js';
import { ADD_ONS } from '../../addons/index.js';
import { isFault, type Check, type Outcome, type Status } from '../../engine/check.js';
import type { Cluster } from '../../kube/cluster.js';
import { outcomeOf, resultOf, type CheckResult } from '../check.js';
import { connection } from '../connection.js';
import { hostPorts } from '../rules/host-ports.js';
import { kourierBootstrap } from '../rules/networking.js';
import { references } from '../rules/references.js';
import { blockingWebhooks } from '../rules/webhooks.js';
import { podRanges } from '../shared/pod-network.js';
import * as activator from './activator.js';
import * as admission from './admission.js';
import { apiAccess } from './api-access.js';
import { configKeys, configMaps } from './config-maps.js';
import { DoctorContext, type DiagnoseOptions, type DoctorCheck } from './context.js';
import { crds } from './crds.js';
import { finalizers } from './finalizers.js';
import { imagePull } from './images.js';
import * as ingress from './ingress.js';
import { loggedErrors } from './logged-errors.js';
import { activatorMemory, memory } from './memory.js';
import * as release from './release.js';
import { domainMappings, httpRoutes, routes } from './routes.js';
import * as services from './services.js';
import { live } from './subject.js';
import * as webhooks from './webhooks.js';
import { disruptionBudgets, envoyAddressSpace, workloads } from './workloads.js';

interface Finding {
  readonly check: Pick<Check<never>, 'id' | 'symptomOf'>;
  readonly outcome: Outcome;
  readonly causedBy?: string;
}

const RANK: Readonly<Record<Status, number>> = { fail: 0, warn: 1, pass: 2, skip: 3 };

/** In the order of the report: causes come before their symptoms. */
export const DOCTOR_CHECKS: readonly DoctorCheck[] = [
  connection,
  release.installed,
  live(blockingWebhooks),
  release.kubernetesVersion,
  apiAccess,
  crds,
  configMaps,
  release.releaseSkew,
  release.staleWorkloads,
  imagePull,
  live(hostPorts),
  admission.podsPending,
  admission.quota,
  admission.podSecurity,
  admission.openShiftScc,
  admission.podCreation,
  memory,
  activatorMemory,
  activator.activatorDns,
  activator.activatorForeignAddress,
  activator.activatorNetworkPolicy,
  activator.activatorPodNetwork,
  activator.activatorMtls,
  activator.activatorAutoscaler,
  webhooks.staleLeases,
  live(kourierBootstrap),
  envoyAddressSpace,
  workloads,
  webhooks.webhookOrphans,
  webhooks.webhookReachable,
  webhooks.webhookCertificate,
  ...ADD_ONS.flatMap(({ diagnoses = [], rules = [] }) => [...rules.map(live), ...diagnoses]),
  ingress.ingressClass,
  ingress.gatewayApi,
  ingress.gatewayEndpoints,
  ingress.gatewayAddress,
  ingress.externalIPs,
  ingress.tlsSecret,
  podRanges,
  release.ipv6,
  live(references),
  configKeys,
  services.tagResolution,
  httpRoutes,
  services.gatewayProbe,
  services.services,
  routes,
  domainMappings,
  services.domain,
  loggedErrors,
  finalizers,
  disruptionBudgets,
];

/** A cluster with no Knative may still suffer from what an install left behind. */
const CHECKS_WITHOUT_KNATIVE: readonly DoctorCheck[] = [
  connection,
  release.installed,
  live(blockingWebhooks),
  webhooks.webhookOrphans,
  finalizers,
];

/** For one namespace, with the rights of its admin. */
const NAMESPACE_CHECKS: readonly DoctorCheck[] = [
  connection,
  release.installedForApps,
  imagePull,
  admission.podsPending,
  admission.quota,
  admission.podSecurity,
  admission.openShiftScc,
  admission.podCreation,
  services.tagResolution,
  services.services,
  routes,
  domainMappings,
  eventingResources,
];

/**
 * What is wrong with the cluster's Knative, whoever installed it: root causes first, each followed by its
 * symptoms. Writes nothing. Throws CannotRun when there is no kubectl or no cluster.
 */
export async function diagnose(cluster: Cluster, options: DiagnoseOptions = {}): Promise<CheckResult[]> {
  return examine(await DoctorContext.find(cluster, options));
}

export async function examine(context: DoctorContext): Promise<CheckResult[]> {
  const checks = context.scope ? NAMESPACE_CHECKS : context.isEmpty ? CHECKS_WITHOUT_KNATIVE : DOCTOR_CHECKS;
  const findings = await Promise.all(
    checks.map(async (check) => ({ check, outcome: await outcomeOf(check, context) })),
  );
  return inOrderOfCause(findings).map(({ check, outcome, causedBy }) => ({
    ...resultOf(check.id, outcome),
    ...(causedBy && { causedBy }),
  }));
}

/** Failures, warnings, then the rest; each symptom follows its root cause. */
function inOrderOfCause(findings: readonly Finding[]): Finding[] {
  const roots = new Map(findings.map((finding) => [finding, rootOf(finding, findings)]));
  return findings
    .filter((finding) => roots.get(finding) === finding)
    .sort((a, b) => RANK[a.outcome.status] - RANK[b.outcome.status])
    .flatMap((root) => [
      root,
      ...findings
        .filter((finding) => finding !== root && roots.get(finding) === root)
        .map((symptom) => ({ ...symptom, causedBy: root.check.id })),
    ]);
}

function rootOf(finding: Finding, findings: readonly Finding[]): Finding {
  const cause = causeOf(finding, findings);
  const others = findings.filter((other) => other !== finding);
  return cause ? rootOf(cause, others) : finding;
}

/** A fault that names workloads is a symptom only when each of them is accounted for. */
function causeOf({ check, outcome }: Finding, findings: readonly Finding[]): Finding | undefined {
  if (!isFault(outcome)) return undefined;
  const failures = (check.symptomOf ?? []).flatMap((id) =>
    findings.filter((other) => other.check.id === id && other.outcome.status === 'fail'),
  );
  const concerned = outcome.because ?? outcome.workloads;
  if (!concerned) return failures[0];
  const causes = concerned.map((workload) =>
    failures.find((failure) => failure.outcome.workloads?.includes(workload)),
  );
  return causes.every(Boolean) ? causes[0] : undefined;
}
