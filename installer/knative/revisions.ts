import type { Typed } from '../../core/manifest.js';
import { REVISION_LABEL } from '../../core/markers.js';
import { THIRD_PARTIES } from '../../releases/third-parties/index.js';
import type { Cluster } from '../kube/cluster.js';
import { failedPulls, PENDING, type FailedPull } from '../kube/pulls.js';
import { conditionOf, type CustomObject } from '../kube/resources.js';
import { userServices } from './discover.js';

export type RevisionDeployment = Typed<'Deployment'>;

/** `namespace/name` of the Knative Service that a pod or a Deployment belongs to, or else of its Revision. */
export function serviceOf({ metadata }: Pick<RevisionDeployment, 'metadata'>): string {
  const { labels = {}, namespace, name } = metadata;
  return `${namespace}/${labels['serving.knative.dev/service'] ?? labels[REVISION_LABEL] ?? name}`;
}

/** Knative also reports a failure for as long as cert-manager issues a Service's certificate. That one passes. */
export function serviceHasFailed(service: CustomObject): boolean {
  return (
    conditionOf(service, 'Ready')?.status === 'False' &&
    (service.status?.conditions ?? []).some(
      ({ status, reason }) => status === 'False' && reason !== 'CertificateProvisionFailed',
    )
  );
}

export function revisionDeployments(cluster: Cluster): Promise<RevisionDeployment[]> {
  return cluster.list('Deployment', { labelSelector: REVISION_LABEL });
}

function pendingUserPods(cluster: Cluster): Promise<Typed<'Pod'>[]> {
  return cluster.list('Pod', { labelSelector: REVISION_LABEL, fieldSelector: PENDING });
}

export function queueProxyOf({ spec }: RevisionDeployment): string | undefined {
  return spec?.template.spec?.containers.find(({ name }) => name === QUEUE_PROXY)?.image;
}

export interface BlockedService {
  /** `namespace/name`. */
  readonly id: string;
  readonly pull: FailedPull;
}

/**
 * The Services that Knative calls Ready, though they can start no pod for lack of an image that the install adds.
 * A Service at zero has no pod to show it, and is judged by the pods of others.
 */
export async function blockedServices(cluster: Cluster): Promise<BlockedService[]> {
  const pulls = (await failedPulls(cluster, await pendingUserPods(cluster))).filter(({ container }) =>
    ADDED_CONTAINERS.includes(container),
  );
  if (pulls.length === 0) return [];
  const [services, deployments] = await Promise.all([userServices(cluster), revisionDeployments(cluster)]);
  const byService = new Map(pulls.map((pull) => [serviceOf(pull.pod), pull]));
  const lacking = new Map(pulls.filter(({ fault }) => fault === 'missing').map((pull) => [pull.image, pull]));
  for (const deployment of deployments) {
    const pull = lacking.get(queueProxyOf(deployment) ?? '');
    if (pull && !byService.has(serviceOf(deployment))) byService.set(serviceOf(deployment), pull);
  }
  return services.flatMap(({ id, isReady }) => {
    const pull = byService.get(id);
    return isReady && pull ? [{ id, pull }] : [];
  });
}

export const QUEUE_PROXY = 'queue-proxy';

/** What the install adds to a user's pod. A user's own image is the concern of their Service. */
export const ADDED_CONTAINERS = [
  QUEUE_PROXY,
  ...THIRD_PARTIES.flatMap(({ addedContainers = [] }) => addedContainers),
];
