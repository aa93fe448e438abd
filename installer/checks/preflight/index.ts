import { CannotRun } from '../../../core/errors.js';
import type { Installation } from '../../../core/settings.js';
import { suggest } from '../../../core/suggest.js';
import { ADD_ONS } from '../../addons/index.js';
import { skip } from '../../engine/check.js';
import type { Cluster } from '../../kube/cluster.js';
import { Snapshot } from '../../kube/snapshot.js';
import { outcomeOf, resultOf, type CheckResult } from '../check.js';
import { connection, kubectlVersion, readVersions } from '../connection.js';
import { hostPorts } from '../rules/host-ports.js';
import { ingressClass, kourierBootstrap } from '../rules/networking.js';
import { issuerReferences, otherReferences } from '../rules/references.js';
import { blockingWebhooks } from '../rules/webhooks.js';
import { podRanges } from '../shared/pod-network.js';
import { capacity, jobPlacement, nodeSize } from './capacity.js';
import { tlsSecret } from './certificates.js';
import { clusterDomain, kubernetesVersion, openShift } from './cluster.js';
import type { PreflightCheck } from './context.js';
import { gatewayApi, prometheusOperator } from './dependencies.js';
import { guardrailQuota, guardrailWorkloads } from './guardrails.js';
import { otherInstall, staleLeases, staleWorkloads, storedVersions, webhookOrphans } from './leftovers.js';
import { ownManifests } from './manifests.js';
import { networkIsolation, networkPolicies } from './network-policies.js';
import { externalIPs, externalIPsAllowed, ipv6, loadBalancerClass, nodePorts } from './network.js';
import { podSecurity } from './pod-security.js';
import { pullSecrets } from './pull-secrets.js';
import { rights } from './rights.js';
import { planned } from './subject.js';

export const PREFLIGHT_CHECKS: readonly PreflightCheck[] = [
  kubectlVersion,
  connection,
  rights,
  kubernetesVersion,
  openShift,
  nodeSize,
  capacity,
  jobPlacement,
  planned(hostPorts),
  clusterDomain,
  podRanges,
  externalIPs,
  externalIPsAllowed,
  nodePorts,
  loadBalancerClass,
  ipv6,
  networkPolicies,
  networkIsolation,
  otherInstall,
  webhookOrphans,
  planned(blockingWebhooks),
  staleLeases,
  staleWorkloads,
  storedVersions,
  gatewayApi,
  ...ADD_ONS.flatMap(({ checks = [], rules = [] }) => [...checks, ...rules.map(planned)]),
  planned(issuerReferences),
  tlsSecret,
  planned(ingressClass),
  planned(kourierBootstrap),
  planned(otherReferences),
  ownManifests,
  prometheusOperator,
  podSecurity,
  pullSecrets,
  guardrailWorkloads,
  guardrailQuota,
];

export interface PreflightOptions {
  /** The ids of the checks to waive. */
  readonly skip?: readonly string[];
}

/** Throws a usage error for an id that no check has. */
export function requireKnownChecks(ids: readonly string[] = []): void {
  const known = PREFLIGHT_CHECKS.map(({ id }) => id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown !== undefined) {
    throw new CannotRun(`--skip-check: there is no check "${unknown}"`, suggest(unknown, known));
  }
}

/** Can this be installed here? Writes nothing. Throws CannotRun when there is no kubectl or no cluster. */
export async function runPreflight(
  cluster: Cluster,
  installation: Installation,
  options: PreflightOptions = {},
): Promise<CheckResult[]> {
  requireKnownChecks(options.skip);
  const context = { ...installation, snapshot: new Snapshot(cluster), versions: await readVersions(cluster) };
  const findings = await Promise.all(
    PREFLIGHT_CHECKS.map(async (check) => {
      const isWaived = options.skip?.includes(check.id);
      return { check, outcome: isWaived ? skip('waived by --skip-check') : await outcomeOf(check, context) };
    }),
  );
  return findings.map(({ check, outcome }) => resultOf(check.id, outcome));
}
