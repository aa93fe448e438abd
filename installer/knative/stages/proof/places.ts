import type { PodSpec } from 'kubernetes-types/core/v1.js';
import {
  findNamed,
  keyOf,
  ofKind,
  podTemplateOf,
  type Manifest,
  type Typed,
} from '../../../../core/manifest.js';
import { FORBIDDEN, ignoring } from '../../../kube/api-error.js';
import type { Cluster } from '../../../kube/cluster.js';
import { refTo } from '../../../kube/resources.js';
import { userServices } from '../../discover.js';
import type { ApplyPlan, Pull } from '../../plan/types.js';
import { revisionDeployments, serviceOf, type RevisionDeployment } from '../../revisions.js';

/** Images to pull, with all that decides whether a pod can pull them. */
export interface Place {
  readonly namespace: string;
  readonly pod: Omit<PodSpec, 'containers'>;
  readonly pulls: readonly Pick<Pull, 'image' | 'imagePullPolicy'>[];
  /** The Knative Services that it stands for, as `namespace/name`. */
  readonly services: readonly string[];
}

/** Where our own pods would pull. An image that has no workload of ours is pulled as the controller's is. */
export function ownPlaces(plan: ApplyPlan, pulls: readonly Pull[]): Place[] {
  const { objects, settings } = plan.installation;
  const controller = findNamed(objects, 'Deployment', 'controller', settings.namespace);
  const existing = new Set([...plan.live.values()].map(({ metadata }) => metadata.namespace));
  return merged(
    pulls.map(({ by, ...pull }) => {
      const workload = typeof by === 'string' ? controller : by;
      const spec = workload && podTemplateOf(workload)?.spec;
      const { namespace = settings.namespace } = workload?.metadata ?? {};
      const account = plannedAccount(plan, namespace, spec);
      return {
        namespace: existing.has(namespace) ? namespace : settings.namespace,
        // Not the workload's ServiceAccount, which may not exist yet, and which has rights.
        pod: { ...placementOf(spec), imagePullSecrets: pullSecretsOf(spec, account) },
        pulls: [pull],
        services: [],
      };
    }),
  );
}

/** Where users' pods would pull the images that we add to them. Services that are broken already are ignored. */
export async function userPlaces(
  cluster: Cluster,
  plan: ApplyPlan,
  pulls: readonly Pull[],
  ignored: readonly string[],
): Promise<Place[]> {
  const added = pulls.filter(({ by }) => by === 'queue-proxy' || by === 'sidecar');
  if (added.length === 0 || !plan.isInUse) return [];
  const { registry } = plan.installation.settings;
  const deployments = (await deploymentsInUse(cluster)).filter((each) => !ignored.includes(serviceOf(each)));
  const accounts = await ignoring(
    FORBIDDEN,
    cluster.getAll(
      deployments.map(({ metadata, spec }) => accountOf(metadata.namespace, spec?.template.spec)),
    ),
  );
  const places = deployments.map((deployment): Place => {
    const { namespace = '' } = deployment.metadata;
    const spec = deployment.spec?.template.spec;
    const live = accounts?.get(keyOf(accountOf(namespace, spec))) as Typed<'ServiceAccount'> | undefined;
    const sidecar = plan.sidecar?.namespaces.includes(namespace) ? plan.sidecar : undefined;
    const secrets = [
      ...pullSecretsOf(spec, plannedAccount(plan, namespace, spec) ?? live),
      ...(sidecar?.pullSecrets ?? []).map((name) => ({ name })),
    ];
    // A node that has the image from another namespace's pull would not ask for this one's login.
    const imagePullPolicy = registry.pullSecrets.length > 0 ? 'Always' : undefined;
    return {
      namespace,
      pod: {
        ...placementOf(spec),
        serviceAccountName: live?.metadata.name,
        imagePullSecrets: [...new Set(secrets.map(({ name }) => name))].map((name) => ({ name })),
      },
      pulls: added
        .filter(({ by }) => by === 'queue-proxy' || sidecar)
        .map(({ image }) => ({ image, imagePullPolicy })),
      services: [serviceOf(deployment)],
    };
  });
  return merged(places.filter((place) => place.pulls.length > 0));
}

/** Those that have pods that serve, and those of Ready Services that a request would wake. */
async function deploymentsInUse(cluster: Cluster): Promise<RevisionDeployment[]> {
  const [deployments = [], services = []] = await Promise.all([
    ignoring(FORBIDDEN, revisionDeployments(cluster)),
    ignoring(FORBIDDEN, userServices(cluster)),
  ]);
  const broken = new Set(services.filter(({ isReady }) => !isReady).map(({ id }) => id));
  const age = ({ metadata }: Manifest): string => `${metadata.creationTimestamp} ${metadata.name}`;
  const newest = new Map(
    deployments.toSorted((a, b) => age(a).localeCompare(age(b))).map((each) => [serviceOf(each), each]),
  );
  return deployments.filter(
    (each) =>
      !each.metadata.deletionTimestamp &&
      (each.status?.availableReplicas ||
        (newest.get(serviceOf(each)) === each && !broken.has(serviceOf(each)))),
  );
}

function placementOf(spec: PodSpec | undefined): Place['pod'] {
  const { nodeName, nodeSelector, tolerations, runtimeClassName, affinity } = spec ?? {};
  const { nodeAffinity } = affinity ?? {};
  return {
    nodeName,
    nodeSelector,
    tolerations,
    runtimeClassName,
    affinity: nodeAffinity && { nodeAffinity },
  };
}

function accountOf(namespace: string | undefined, spec: PodSpec | undefined): ReturnType<typeof refTo> {
  return refTo('ServiceAccount', { namespace, name: spec?.serviceAccountName ?? 'default' });
}

function plannedAccount(
  { installation }: ApplyPlan,
  namespace: string,
  spec: PodSpec | undefined,
): Typed<'ServiceAccount'> | undefined {
  const key = keyOf(accountOf(namespace, spec));
  return ofKind(installation.objects, 'ServiceAccount').find((account) => keyOf(account) === key);
}

/** A pod with secrets of its own inherits none. */
function pullSecretsOf(
  spec: PodSpec | undefined,
  account: Typed<'ServiceAccount'> | undefined,
): NonNullable<PodSpec['imagePullSecrets']> {
  return spec?.imagePullSecrets?.length ? spec.imagePullSecrets : (account?.imagePullSecrets ?? []);
}

/** One place for all that are alike, with each image once. */
function merged(places: readonly Place[]): Place[] {
  const byKey = new Map<string, Place>();
  for (const place of places) {
    const key = JSON.stringify([place.namespace, place.pod]);
    const { pulls = [], services = [] } = byKey.get(key) ?? {};
    const more = place.pulls.filter(({ image }) => !pulls.some((pull) => pull.image === image));
    byKey.set(key, { ...place, pulls: [...pulls, ...more], services: [...services, ...place.services] });
  }
  return [...byKey.values()];
}
