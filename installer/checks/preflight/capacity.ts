import { isDeepStrictEqual } from 'node:util';
import { ofKind, type Typed } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { parseQuantity } from '../../../core/quantity.js';
import { listed, qualified } from '../../../core/text.js';
import { minorDistance } from '../../../releases/version.js';
import { fail, notApplicable, pass, skip, warn } from '../../engine/check.js';
import { findKnative, liveIn } from '../../knative/discover.js';
import { filterAsync } from '../../kube/lists.js';
import { replicasOf } from '../../kube/pods.js';
import { named } from '../../kube/resources.js';
import type { Snapshot } from '../../kube/snapshot.js';
import { admits, mayGrow } from '../shared/placement.js';
import type { PreflightCheck } from './context.js';
import {
  fits,
  formatAmount,
  NOTHING,
  plannedWorkloads,
  plus,
  requestsOf,
  type PlannedWorkload,
} from './requests.js';
import { podCount, roomOnNodes, roomsFor, unplaced, type NodeRoom } from './scheduling.js';

const GB = 1e9;
const ONE_NODE = { cpu: 6, memory: 6 * GB, 'ephemeral-storage': 30 * GB };
const EACH_OF_SEVERAL = { cpu: 2, memory: 4 * GB, 'ephemeral-storage': 20 * GB };

type Size = Partial<typeof ONE_NODE>;

export const nodeSize: PreflightCheck = {
  id: 'node-size',
  about:
    'The nodes have the sizes that Knative states: 6 CPUs, 6 GB and 30 GB of disk for one node; 2 CPUs, 4 GB and 20 GB each for several.',
  async run({ snapshot }) {
    const all = (await snapshot.list('Node')).filter(({ status }) => status?.capacity);
    const workers = all.filter((node) => admits(node, undefined));
    const nodes = workers.length > 0 ? workers : all;
    if (nodes.length === 0) return skip('no node reports its size');
    const stated = all.length === 1 ? ONE_NODE : EACH_OF_SEVERAL;
    const rule = `${formatSize(stated)} for ${all.length === 1 ? 'a single node' : 'each node'}`;
    const small = nodes.filter((node) =>
      Object.entries(sizeOf(node)).some(([resource, amount]) => amount < stated[resource as keyof Size]),
    );
    if (small.length === 0) return pass(`the cluster has the ${rule} that Knative states`);
    return warn(
      `Knative states ${rule}, which is more than on ${listed(small.map(({ metadata }) => metadata.name))}`,
      'Use larger nodes for production. A trial can do with less, as long as the capacity check passes.',
      { evidence: small.map((node) => `${node.metadata.name} has ${formatSize(sizeOf(node))}`) },
    );
  },
};

function sizeOf({ status }: Typed<'Node'>): Size {
  const reported = Object.entries(status?.capacity ?? {}).filter(([resource]) => resource in ONE_NODE);
  return Object.fromEntries(reported.map(([resource, amount]) => [resource, parseQuantity(amount)]));
}

function formatSize({ cpu, memory, 'ephemeral-storage': disk }: Size): string {
  const gigabytes = (bytes: number): string => `${Math.floor((bytes / GB) * 10) / 10} GB`;
  const parts = [
    cpu && `${cpu} CPUs`,
    memory && `${gigabytes(memory)} of memory`,
    disk && `${gigabytes(disk)} of disk`,
  ];
  return listed(parts.filter((part) => typeof part === 'string'));
}

const MAKE_ROOM =
  'Add a node, free one of its taint or its pods, or lower replicas and resources under workloads.';

export const capacity: PreflightCheck = {
  id: 'capacity',
  about: "The install's pods, with their sidecars, fit into what the nodes have free.",
  async run(context) {
    const { snapshot } = context;
    const toPlace = await filterAsync(
      plannedWorkloads(context),
      async (one) => !(await isRunning(snapshot, one)),
    );
    if (toPlace.length === 0) return pass('every workload runs already, with the same requests');
    const nodes = await snapshot.list('Node');
    if (nodes.length === 0) return warn('the cluster has no node, so no pod can start', 'Add a node.');
    if (!nodes.some(({ status }) => status?.allocatable)) return skip('no node reports what it can allocate');

    const rooms = await roomOnNodes(snapshot, toPlace);
    const needed = toPlace.reduce((sum, one) => plus(sum, one.requests, podCount(one, rooms)), NOTHING);
    const free = [...new Set(toPlace.flatMap((one) => roomsFor(one, rooms)))].reduce(
      (sum, room) => plus(sum, room.free),
      NOTHING,
    );
    const balance = `the pods to start request ${formatAmount(needed)}, and the nodes that take them have ${formatAmount(free)} free`;
    const leftOver = unplaced(toPlace, rooms);
    if (leftOver.length === 0) return pass(balance);

    const isCertain = !fits(needed, free) || leftOver.some((one) => fitsNowhere(one, rooms));
    const verdict = isCertain && !(await mayGrow(snapshot)) ? fail : warn;
    return verdict(`not every pod fits: ${balance}`, MAKE_ROOM, {
      evidence: leftOver.map((one) =>
        roomsFor(one, rooms).length === 0
          ? `${qualified(one.workload)}: every node is cordoned, tainted or outside its nodeSelector or affinity`
          : `${qualified(one.workload)}: no room for a pod of ${formatAmount(one.requests)}`,
      ),
    });
  },
};

async function isRunning(snapshot: Snapshot, { workload, replicas = 1 }: PlannedWorkload): Promise<boolean> {
  const { name, namespace = '' } = workload.metadata;
  const kind = workload.kind === 'DaemonSet' ? 'DaemonSet' : 'Deployment';
  const live = named(await liveIn(snapshot, namespace, kind), name);
  if (!live || replicasOf(live).ready < replicas) return false;
  const [now, next] = [live.spec?.template.spec, workload.spec?.template.spec];
  return (
    fits(requestsOf(next), requestsOf(now)) &&
    isDeepStrictEqual({ ...now?.nodeSelector }, { ...next?.nodeSelector })
  );
}

function fitsNowhere(planned: PlannedWorkload, rooms: readonly NodeRoom[]): boolean {
  return !roomsFor(planned, rooms).some(({ free }) => fits(planned.requests, free));
}

export const jobPlacement: PreflightCheck = {
  id: 'job-placement',
  about: 'Some node takes the pod of each Job, also of those that end an upgrade.',
  async run({ snapshot, objects, postInstall, settings }) {
    const jobs = ofKind([...objects.filter(componentOf), ...postInstall], 'Job');
    if (jobs.length === 0) return notApplicable('this install has no Job');
    const nodes = await snapshot.list('Node');
    if (nodes.length === 0) return skip('the cluster has no node');
    const stuck = jobs.filter(({ spec }) => !nodes.some((node) => admits(node, spec?.template.spec)));
    if (stuck.length === 0) return pass('some node takes the pod of each Job');

    const running = (await findKnative(snapshot))?.version;
    const isStepUp = running !== undefined && minorDistance(running, settings.version) > 0;
    const isDue = (job: Typed<'Job'>): boolean =>
      postInstall.includes(job) ? isStepUp : running === undefined;
    const isCertain = stuck.some(isDue) && !(await mayGrow(snapshot));
    return (isCertain ? fail : warn)(
      `no node takes the pod of the Job ${listed(stuck.map(qualified))}, so ${stuck.some(isDue) ? 'this run' : 'a later upgrade'} would wait for it in vain`,
      'Put your tolerations and nodeSelector under workloads."*", which reaches Jobs too, and see that some node matches them.',
      { evidence: nodes.map(describeNode) },
    );
  },
};

function describeNode({ metadata, spec }: Typed<'Node'>): string {
  const taints = (spec?.taints ?? []).map(
    ({ key, value, effect }) => `${key}${value ? `=${value}` : ''}:${effect}`,
  );
  return `${metadata.name} has ${taints.length > 0 ? `the taints ${taints.join(', ')}` : 'no taint'}`;
}
