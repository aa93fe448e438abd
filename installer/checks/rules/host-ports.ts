import type { PodSpec } from 'kubernetes-types/core/v1.js';
import { listed, counted, qualified } from '../../../core/text.js';
import { ofKind } from '../../../core/manifest.js';
import type { Rule, Subject } from '../../addons/common/subject.js';
import { fail, notApplicable, pass, skip, warn } from '../../engine/check.js';
import { isLive, podsOf, replicasOf, type Workload } from '../../kube/pods.js';
import { admits, mayGrow } from '../shared/placement.js';

/** A workload whose pods take ports of their nodes. */
interface Claim {
  readonly workload: Workload;
  /** Such as `8443/TCP`. */
  readonly ports: readonly string[];
  /** The nodes that take its pods, and on which no other pod holds one of the ports. */
  readonly nodes: readonly string[];
  readonly pods: number;
}

export const hostPorts: Rule = {
  id: 'host-ports',
  about:
    'Each pod that takes a port of its node, as with `hostNetwork`, finds a node where it is free, in a rollout too.',
  async run(subject) {
    const claimants = subject.workloads.filter(({ spec }) => portsOf(spec?.template.spec).length > 0);
    if (claimants.length === 0) return notApplicable("no workload takes a node's port");
    if ((await subject.snapshot.list('Node')).length === 0) return skip('the cluster has no node');
    const claims = await claimsOf(subject, claimants);
    const stuck = claims.flatMap((claim) => shortageOf(claim, claims) ?? []);
    if (!stuck[0]) return pass(`each pod of ${listed(claimants.map(qualified))} finds its ports free`);

    const isNow = stuck.some(({ workload, when }) => when === 'now' || isWaiting(subject, workload));
    const isCertain = (isNow || subject.planned) && !(await mayGrow(subject.snapshot));
    const { name } = stuck[0].workload.metadata;
    const workloads = stuck.map(({ workload }) => qualified(workload));
    return (isCertain ? fail : warn)(
      `a new pod of ${listed(workloads)} finds no node where its ports are free, so ${isNow ? 'it stays Pending' : 'the next rollout hangs'}`,
      stuck.some(({ when }) => when === 'now')
        ? 'Run fewer such pods, give the workloads that share a port different nodes, or turn hostNetwork off.'
        : `Let the old pod go first, with workloads.${name}.rollout: {maxSurge: 0, maxUnavailable: 1}; or keep one node more than it has pods.`,
      { workloads, evidence: stuck.map(({ workload, text }) => `${qualified(workload)}: ${text}`) },
    );
  },
};

/** On the host's network the API server makes each declared port a port of the node. */
function portsOf(pod: PodSpec | undefined): string[] {
  return (pod?.containers ?? [])
    .flatMap(({ ports }) => ports ?? [])
    .flatMap(({ containerPort, hostPort, protocol = 'TCP' }) => {
      const port = pod?.hostNetwork ? containerPort : hostPort;
      return port ? `${port}/${protocol}` : [];
    });
}

async function claimsOf(
  { snapshot, workloads, planned = [] }: Subject,
  claimants: readonly Workload[],
): Promise<Claim[]> {
  const fieldSelector = 'spec.nodeName!=,status.phase!=Succeeded,status.phase!=Failed';
  const holders = await snapshot.scan('Pod', { fieldSelector }, (pod) => {
    const ports = portsOf(pod.spec);
    const isOthers =
      ports.length > 0 && isLive(pod) && workloads.every((one) => podsOf(one, [pod]).length === 0);
    return isOthers ? [{ node: pod.spec?.nodeName, ports }] : [];
  });
  const others = holders.flat();
  const all = await snapshot.list('Node');
  return claimants.map((workload) => {
    const ports = portsOf(workload.spec?.template.spec);
    const fitting = all
      .filter((node) => admits(node, workload.spec?.template.spec))
      .map(({ metadata }) => metadata.name);
    const nodes = fitting.filter(
      (name) => !others.some((one) => one.node === name && one.ports.some((port) => ports.includes(port))),
    );
    const autoscaler = ofKind(planned, 'HorizontalPodAutoscaler').find(
      ({ metadata, spec }) =>
        metadata.namespace === workload.metadata.namespace &&
        spec?.scaleTargetRef.name === workload.metadata.name,
    );
    const pods =
      workload.kind === 'DaemonSet'
        ? fitting.length
        : (autoscaler?.spec?.minReplicas ?? replicasOf(workload).wanted);
    return { workload, ports, nodes, pods };
  });
}

/** Whether a workload's pods lack nodes now, or one more would in a rollout. Whoever can run only on its nodes, and shares a port, takes one too. */
function shortageOf(
  claim: Claim,
  all: readonly Claim[],
): { workload: Workload; when: 'now' | 'rollout'; text: string } | undefined {
  const { workload, nodes } = claim;
  if (claim.pods === 0) return undefined;
  const [worst] = claim.ports
    .map((port) => {
      const rivals = all.filter(
        (other) => other.ports.includes(port) && other.nodes.every((node) => nodes.includes(node)),
      );
      return { port, rivals, pods: rivals.reduce((sum, { pods }) => sum + pods, 0) };
    })
    .sort((a, b) => b.pods - a.pods);
  if (!worst) return undefined;
  const text = `the port ${worst.port} is free on ${counted(nodes.length, 'node')}, for ${counted(worst.pods, 'pod')} of ${listed(worst.rivals.map((one) => one.workload.metadata.name))}`;
  if (worst.pods > nodes.length) return { workload, when: 'now', text };
  return worst.pods === nodes.length && startsBeforeItStops(claim)
    ? { workload, when: 'rollout', text: `${text}, and a rollout starts the new pod before it stops the old` }
    : undefined;
}

function startsBeforeItStops({ workload, pods }: Claim): boolean {
  if (workload.kind === 'StatefulSet') return false;
  const { type, rollingUpdate } =
    (workload.kind === 'DaemonSet' ? workload.spec?.updateStrategy : workload.spec?.strategy) ?? {};
  if (type && type !== 'RollingUpdate') return false;
  const {
    maxSurge = workload.kind === 'DaemonSet' ? 0 : '25%',
    maxUnavailable = workload.kind === 'DaemonSet' ? 0 : '25%',
  } = rollingUpdate ?? {};
  const [surge, unavailable] = [maxSurge, maxUnavailable].map((amount) =>
    typeof amount === 'string' ? (Number.parseInt(amount, 10) * pods) / 100 : amount,
  );
  // Kubernetes rounds the surge up, and the unavailable pods down.
  return Number(surge) > 0 && Number(unavailable) < 1;
}

function isWaiting({ planned }: Subject, workload: Workload): boolean {
  const { wanted, present } = replicasOf(workload);
  return !planned && present > wanted;
}
