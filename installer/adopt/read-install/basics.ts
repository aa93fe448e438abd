import type { KnativeConfig, TlsConfig } from '../../../config/types.js';
import { embeddedYaml } from '../../../core/embedded-yaml.js';
import { CannotRun } from '../../../core/errors.js';
import type { Typed } from '../../../core/manifest.js';
import { DEFAULT_CLUSTER_DOMAIN, DEFAULT_NAMESPACE } from '../../../core/settings.js';
import { defaultRelease, type ReleasedComponent } from '../../../releases/index.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import {
  EVENTING_CONTROLLER,
  EVENTING_NAMESPACE,
  IN_MEMORY_WORKLOADS,
} from '../../../releases/third-parties/eventing.js';
import { FORBIDDEN, ignoring } from '../../kube/api-error.js';
import { named } from '../../kube/resources.js';
import { type Snapshot } from '../../kube/snapshot.js';
import { clusterDomains } from '../../kube/cluster-domain.js';
import { releaseOf, type FoundKnative } from '../../knative/discover.js';
import { domainsOf } from '../../knative/domains.js';
import { envOf } from '../../kube/pods.js';
import { omitIfDefault, type Draft } from './draft.js';
import { describeIngress } from './ingress.js';
import { tlsSwitchOn } from '../../../core/tls-switches.js';

/** The settings that decide which objects an install has. */
export async function describeBasics(
  snapshot: Snapshot,
  knative: FoundKnative & { version: string },
): Promise<{ config: KnativeConfig; notes: string[] }> {
  const { namespace, version, deployments, provider } = knative;
  const notes: string[] = [];
  const [configMaps, ingress, detected, account, isOpenShift] = await Promise.all([
    snapshot.within(namespace, 'ConfigMap'),
    describeIngress(snapshot, knative, notes),
    clusterDomains(snapshot),
    ignoring(
      FORBIDDEN,
      snapshot.get<Typed<'ServiceAccount'>>(`/api/v1/namespaces/${namespace}/serviceaccounts/controller`),
    ),
    snapshot.serves('security.openshift.io'),
  ]);
  const controller = named(deployments, 'controller');
  const buckets = named(configMaps, 'config-leader-election')?.data?.buckets;
  const domainVariable = envOf(controller, 'CLUSTER_DOMAIN');
  const clusterDomain = omitIfDefault(DEFAULT_CLUSTER_DOMAIN, detected?.all[0] ?? domainVariable);
  const config: KnativeConfig = {
    version,
    namespace: omitIfDefault(DEFAULT_NAMESPACE, namespace),
    clusterDomain,
    platform: isOpenShift ? 'openshift' : undefined,
    kubernetes: {
      // Adding the variable would restart every pod.
      clusterDomainVariable: clusterDomain && !domainVariable ? false : undefined,
      minVersion: /\d+\.\d+(\.\d+)?/.exec(envOf(controller, 'KUBERNETES_MIN_VERSION') ?? '')?.[0],
    },
    registry: {
      pullSecrets: account?.imagePullSecrets?.flatMap(({ name }) =>
        name && !name.includes('-dockercfg-') ? name : [],
      ),
    },
    ingress: {
      provider: ingress.provider,
      version: provider && pinOf(PROVIDERS[provider].component, knative.ingressVersion, version),
      ...ingress,
    },
    ...domainsOf(configMaps),
    tls: describeTls(configMaps, knative, notes),
    extensions: { hpa: named(deployments, 'autoscaler-hpa') && true },
    leaderElection: { buckets: buckets === undefined ? undefined : Number(buckets) },
  };
  return { config, notes };
}

/** An add-on's release, unless it is the one that Serving's brings by default. */
function pinOf(component: ReleasedComponent, live: string | undefined, serving: string): string | undefined {
  return omitIfDefault(defaultRelease(component, serving), live);
}

function describeTls(
  configMaps: readonly Typed<'ConfigMap'>[],
  { deployments, version }: FoundKnative & { version: string },
  notes: string[],
): TlsConfig | undefined {
  const network = named(configMaps, 'config-network')?.data ?? {};
  if (!tlsSwitchOn(network, 'external')) return undefined;
  const redirect = /^redirected$/i.test(network['http-protocol'] ?? '') || undefined;
  const pin = (component: 'net-http01' | 'net-certmanager'): string | undefined =>
    pinOf(component, releaseOf(named(deployments, `${component}-controller`)), version);
  if (network['certificate-class']?.startsWith('net-http01')) {
    return { provider: 'http01', version: pin('net-http01'), redirect };
  }
  const { kind, name } = embeddedYaml(named(configMaps, 'config-certmanager'), 'issuerRef');
  if (kind === 'ClusterIssuer' && typeof name === 'string') {
    return { issuer: name, version: pin('net-certmanager'), redirect, certManager: { install: 'existing' } };
  }
  notes.push('TLS is on, but config-certmanager names no ClusterIssuer, so its keys stand under "config"');
  return undefined;
}

/** Adds Eventing where the cluster has it, and where its release files can be read to compare it with. */
export async function describeEventing(draft: Draft, snapshot: Snapshot, source?: string): Promise<void> {
  const deployments = (await ignoring(FORBIDDEN, snapshot.within(EVENTING_NAMESPACE, 'Deployment'))) ?? [];
  const controller = named(deployments, EVENTING_CONTROLLER);
  if (!controller) return;
  const leaveOut = (reason: string): void =>
    void draft.notes.push(`Knative Eventing is left out, and stays as it is: ${reason}`);
  const version = releaseOf(controller);
  if (!version) return leaveOut('its labels name no release');

  const hasBroker = IN_MEMORY_WORKLOADS.some((name) => named(deployments, name));
  try {
    const [problem] = await draft.addWhole({
      eventing: { version, broker: hasBroker ? undefined : 'none', manifest: { source } },
    });
    if (problem) leaveOut(problem.message);
  } catch (error) {
    if (!(error instanceof CannotRun) || (source ?? draft.config.releaseFiles?.source) !== undefined)
      throw error;
    leaveOut(`${error.message}; give its release files with --eventing-manifest`);
  }
}
