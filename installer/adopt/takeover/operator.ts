import { Refused } from '../../../core/errors.js';
import { valueAt } from '../../../core/field-path.js';
import { containersOf, isKind, keyOf, nameOf, type Manifest, type Typed } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import { formatLabels } from '../../../core/selectors.js';
import { counted, listed } from '../../../core/text.js';
import type { Cluster } from '../../kube/cluster.js';
import { hasFinished } from '../../kube/pods.js';
import { pluralOf } from '../../kube/resources.js';
import { deleteObject, forEach, patchObject, replaceObject } from '../../kube/write.js';
import { installerOf, isOperatorReference, OPERATOR_KINDS } from '../../knative/installers.js';
import { namespaceContents } from '../../engine/namespaces.js';
import { namespaceSteps, step, withoutInstaller, type Claim, type Step, type Takeover } from './steps.js';

/** On the Operator's Deployment while we hold it at zero. It is written in the same request as that zero. */
export const REPLICAS_ANNOTATION = `${MANAGER}/replicas-before-adoption`;

const API_VERSION = 'operator.knative.dev/v1beta1';
const OPERATOR = 'knative-operator';
const LEASE = /\.reconciler\.knative(serving|eventing)\.reconciler\.\d+-of-\d+$/;

type Deployment = Typed<'Deployment'>;

export interface OperatorState {
  /** Every KnativeServing and KnativeEventing. */
  readonly instances: readonly Manifest[];
  readonly deployments: readonly Deployment[];
  /** The Leases that an Operator holds now. */
  readonly leases: readonly Manifest[];
}

export async function readOperator(cluster: Cluster): Promise<OperatorState> {
  const [instances, deployments, leases] = await Promise.all([
    listInstances(cluster),
    cluster.scan('Deployment', {}, (deployment) => (isOperator(deployment) ? [deployment] : [])),
    heldLeases(cluster),
  ]);
  return { instances, deployments: deployments.flat(), leases };
}

/**
 * The Operator must be stopped first. While it runs it puts back owner references and its finalizer, and it removes
 * the install as soon as it sees a deletion timestamp, with or without that finalizer.
 */
export function planOperatorTakeover(claim: Claim, state: OperatorState): Takeover {
  const retired = state.instances.filter((instance) => hasInstalled(instance, claim));
  const remaining = state.instances.filter((instance) => !retired.includes(instance));
  const stopped = state.deployments.filter(
    (deployment) =>
      recordedCount(deployment) !== undefined || (retired.length > 0 && countOf(deployment) > 0),
  );
  const isRunning = state.deployments.length > 0;
  return {
    source: 'operator',
    steps: [
      ...(retired.length > 0 && isRunning ? [stopStep(state.deployments)] : []),
      ...retired.flatMap((instance) => [
        orphanStep(instance, claim),
        retireStep(instance, state.deployments),
      ]),
      ...stopped.map((deployment) => resumeStep(deployment, remaining)),
      ...namespaceSteps(claim, 'operator'),
    ],
    refusals: [...refusalsOf(claim, state, retired)],
    warnings: retired
      .filter((instance) => installerOf(instance)?.id === 'helm')
      .map(
        (instance) =>
          `${nameOf(instance)} comes from a Helm chart; take it out, or the next helm upgrade hands the install back to the Operator`,
      ),
  };
}

function* refusalsOf(
  { live }: Claim,
  { instances, deployments, leases }: OperatorState,
  retired: readonly Manifest[],
): Iterable<Refused> {
  const remaining = instances.filter((instance) => !retired.includes(instance));
  for (const rival of remaining.filter(
    (other) => !isRemote(other) && retired.some(({ kind }) => kind === other.kind),
  )) {
    yield new Refused(
      `${nameOf(rival)} would go on writing Knative's cluster-wide objects, and remove them when it is deleted`,
      'Delete it first: while there is another of its kind, the Operator leaves those objects alone.',
    );
  }
  for (const object of live.filter((each) => installerOf(each)?.id === 'operator')) {
    const owner = object.metadata.ownerReferences?.find(
      (reference) =>
        reference.controller &&
        reference.kind !== 'Namespace' &&
        (!isOperatorReference(reference) || remaining.some(({ metadata }) => metadata.uid === reference.uid)),
    );
    if (!owner) continue;
    yield new Refused(
      `${nameOf(object)} belongs to ${owner.kind} ${owner.name}, which is not the Operator's object for this configuration`,
      'Check the namespace in the configuration. An install that an Operator runs from another cluster cannot be taken over.',
    );
    break;
  }
  if (retired.length === 0) return;
  for (const instance of retired) {
    const keeper = controllerThatRestores(instance);
    if (!keeper) continue;
    yield new Refused(
      `${keeper} manages ${nameOf(instance)}, and would create it again`,
      `Have ${keeper} let go of it without deleting it, and remove its labels, annotations and field manager.`,
    );
  }
  for (const deployment of deployments.filter((each) => countOf(each) > 0)) {
    const keeper = controllerThatRestores(deployment);
    if (!keeper) continue;
    yield new Refused(
      `the Operator must be stopped for the takeover, and ${keeper} would start ${nameOf(deployment)} again`,
      `Bring it to 0 replicas through ${keeper}, or while that is suspended, and run the same command again.`,
    );
  }
  if (deployments.length === 0 && leases[0]) {
    yield new Refused(
      `an Operator holds ${nameOf(leases[0])}, and no Deployment of it was found to stop`,
      'Stop the Operator, wait a minute for its Lease to end, and run the same command again.',
    );
  }
}

/** What would undo our change to an object by itself. */
function controllerThatRestores(object: Manifest): string | undefined {
  const [owner] = object.metadata.ownerReferences ?? [];
  const installer = installerOf(object);
  if (installer?.id === 'flux' || installer?.id === 'argocd') return installer.name;
  return owner && `${owner.kind} ${owner.name}`;
}

function stopStep(deployments: readonly Deployment[]): Step {
  const scaling = step(
    `Stop the Operator: scale ${listed(deployments.map(nameOf))} to 0, and wait until its pods are gone`,
    'Stopping the Operator',
    (cluster) =>
      forEach(deployments, async (planned) => {
        const live = await cluster.get<Deployment>(planned);
        if (!live || countOf(live) === 0) return;
        const annotations = { [REPLICAS_ANNOTATION]: String(countOf(live)) };
        const { resourceVersion } = live.metadata;
        await patchObject(cluster, live, {
          metadata: { annotations, resourceVersion },
          spec: { replicas: 0 },
        });
      }),
  );
  return {
    ...scaling,
    async run(session) {
      await scaling.run(session);
      await session.waitUntil('Waiting for the Operator to stop', (cluster) =>
        stillRunning(cluster, deployments),
      );
    },
  };
}

/** Its dependents may be of any kind, through `additionalManifests`. */
function orphanStep(instance: Manifest, { live, wanted }: Claim): Step {
  const isDependent = ({ metadata }: Manifest): boolean =>
    metadata.ownerReferences?.some(({ uid }) => uid === instance.metadata.uid) ?? false;
  const ours = new Set(wanted.map(keyOf));
  const count = counted(live.filter(isDependent).length, 'object');
  return step(
    `Remove the owner references to ${nameOf(instance)}, from ${count} of the configuration and from any other`,
    `Detaching the objects of the ${instance.kind}`,
    async (cluster) => {
      const contents = await namespaceContents(cluster, instance.metadata.namespace ?? '');
      await forEach(contents.filter(isDependent), (object) => {
        if (!ours.has(keyOf(object))) return replaceObject(cluster, withoutInstaller(object));
        // Its other marks stay until it is ours, so that a run without the flag is still refused.
        const ownerReferences = object.metadata.ownerReferences?.filter(
          ({ uid }) => uid !== instance.metadata.uid,
        );
        return replaceObject(cluster, { ...object, metadata: { ...object.metadata, ownerReferences } });
      });
    },
  );
}

/** With no finalizer the object goes in one request, so no Operator can ever see it with a deletion timestamp. */
function retireStep(instance: Manifest, deployments: readonly Deployment[]): Step {
  return step(
    `Remove the finalizers of ${nameOf(instance)} and delete it, which removes nothing else`,
    `Deleting the ${instance.kind}`,
    async (cluster) => {
      const [sign] = await stillRunning(cluster, deployments);
      if (sign) {
        throw new Refused(
          `the Operator runs again (${sign}), so ${nameOf(instance)} was not deleted`,
          'Suspend whatever has started it, then run the same command again: it goes on where this one stopped.',
        );
      }
      const live = await cluster.get(instance);
      if (!live) return;
      const { metadata } = await patchObject(cluster, live, {
        metadata: { finalizers: null, uid: instance.metadata.uid },
      });
      await deleteObject(cluster, live, { uid: metadata.uid, resourceVersion: metadata.resourceVersion });
    },
  );
}

function resumeStep(deployment: Deployment, remaining: readonly Manifest[]): Step {
  const isNeeded = remaining.length > 0;
  const description = isNeeded
    ? `Scale ${nameOf(deployment)} back to ${countOf(deployment) || recordedCount(deployment)}, for ${listed(remaining.map(nameOf))}`
    : `Leave ${nameOf(deployment)} at 0, since it manages nothing else`;
  return step(description, isNeeded ? 'Starting the Operator' : 'Retiring the Operator', async (cluster) => {
    const live = await cluster.get<Deployment>(deployment);
    const replicas = live && recordedCount(live);
    if (!live || replicas === undefined) return;
    const isResumed = countOf(live) === 0 && (await listInstances(cluster)).length > 0;
    await patchObject(cluster, live, {
      metadata: { annotations: { [REPLICAS_ANNOTATION]: null } },
      ...(isResumed && { spec: { replicas } }),
    });
  });
}

async function stillRunning(cluster: Cluster, deployments: readonly Deployment[]): Promise<string[]> {
  const live = await cluster.existing<Deployment>(deployments);
  const pods = await Promise.all(
    live.map(({ metadata: { namespace }, spec }) =>
      cluster.list('Pod', { namespace, labelSelector: formatLabels(spec?.selector.matchLabels) }),
    ),
  );
  return [
    ...live.filter((each) => countOf(each) > 0).map((each) => `${nameOf(each)}: is scaled up`),
    ...pods
      .flat()
      .filter((pod) => !hasFinished(pod))
      .map((pod) => `${nameOf(pod)}: has not ended`),
    ...(await heldLeases(cluster)).map((lease) => `${nameOf(lease)}: is held`),
  ];
}

async function listInstances(cluster: Cluster): Promise<Manifest[]> {
  const lists = Object.keys(OPERATOR_KINDS).map((kind) =>
    cluster.list({ apiVersion: API_VERSION, kind, plural: pluralOf(kind) }),
  );
  return (await Promise.all(lists)).flat();
}

async function heldLeases(cluster: Cluster): Promise<Manifest[]> {
  const isHeld = ({ metadata, spec }: Typed<'Lease'>): boolean =>
    LEASE.test(metadata.name) &&
    Boolean(spec?.holderIdentity) &&
    Date.parse(spec?.renewTime ?? '') + (spec?.leaseDurationSeconds ?? 0) * 1000 > Date.now();
  return (await cluster.scan('Lease', {}, (lease) => (isHeld(lease) ? [lease] : []))).flat();
}

/** Matched by namespace, because an earlier run may have removed the owner references already. */
function hasInstalled(instance: Manifest, { wanted }: Claim): boolean {
  return (
    !isRemote(instance) &&
    wanted.some(
      (object) =>
        isKind(object, 'Deployment') &&
        object.metadata.name === OPERATOR_KINDS[instance.kind] &&
        object.metadata.namespace === instance.metadata.namespace,
    )
  );
}

/** It installs into another cluster. */
function isRemote(instance: Manifest): boolean {
  return valueAt(instance, ['spec', 'clusterProfileRef']) !== undefined;
}

function isOperator(deployment: Deployment): boolean {
  return (
    deployment.metadata.name === OPERATOR ||
    containersOf(deployment).some(
      ({ name, image = '' }) => name === OPERATOR || /knative\.dev\/operator\/cmd\/operator\b/.test(image),
    )
  );
}

function countOf({ spec }: Deployment): number {
  return spec?.replicas ?? 1;
}

function recordedCount({ metadata }: Deployment): number | undefined {
  const text = metadata.annotations?.[REPLICAS_ANNOTATION];
  return text === undefined ? undefined : Number.parseInt(text, 10) || 1;
}
