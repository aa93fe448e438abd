export type PodState =
  | 'Ready'
  | 'NeverReady'
  | 'ContainerCreating'
  | 'CrashLoopBackOff'
  | 'OOMKilled'
  | 'ImagePullBackOff'
  | 'StartError'
  | 'Succeeded'
  | 'Failed';

export interface PodOutcome {
  readonly state: PodState;
  /** The container that is in this state, while the others are ready. @default the first */
  readonly container?: string;
  /** @default 5 in a crash loop, else 0 */
  readonly restarts?: number;
  /** Replaces the kubelet's usual message. */
  readonly message?: string;
}

const PHASES: Partial<Record<PodState, string>> = {
  ContainerCreating: 'Pending',
  ImagePullBackOff: 'Pending',
  Succeeded: 'Succeeded',
  Failed: 'Failed',
  StartError: 'Failed',
};

export const now = () => new Date().toISOString().replace(/\.\d+/, '');

export const isReady = (pod: any): boolean =>
  !pod.metadata.deletionTimestamp &&
  (pod.status.conditions ?? []).some(({ type, status }: any) => type === 'Ready' && status === 'True');

/** The status that a kubelet reports for this outcome. `failedPulls` has the runtime's message, by container. */
export function podStatus(
  pod: any,
  outcome: PodOutcome,
  podIP: string,
  failedPulls: Record<string, string> = {},
): object {
  const { containers, initContainers = [] } = pod.spec;
  const finished = ['Succeeded', 'Failed', 'StartError'].includes(outcome.state);
  const overall = Object.keys(failedPulls).length > 0 ? 'ImagePullBackOff' : outcome.state;
  const stateOf = ({ name, image }: any): PodOutcome => {
    const message = `Back-off pulling image "${image}": ErrImagePull: ${failedPulls[name]}`;
    if (failedPulls[name]) return { state: 'ImagePullBackOff', message };
    return finished || name === (outcome.container ?? containers[0].name) ? outcome : { state: 'Ready' };
  };
  const initState = ({ restartPolicy }: any): PodOutcome => ({
    state: restartPolicy === 'Always' && !finished ? 'Ready' : 'Succeeded',
  });
  const condition = (type: string, holds: boolean) => ({
    type,
    status: holds ? 'True' : 'False',
    lastTransitionTime: now(),
    ...(holds ? {} : { reason: overall === 'Succeeded' ? 'PodCompleted' : 'ContainersNotReady' }),
  });
  return {
    phase: PHASES[overall] ?? 'Running',
    podIP,
    podIPs: [{ ip: podIP }],
    startTime: pod.status.startTime ?? now(),
    conditions: [
      condition('PodScheduled', true),
      condition('Initialized', true),
      condition('ContainersReady', overall === 'Ready'),
      condition('Ready', overall === 'Ready'),
    ],
    initContainerStatuses: initContainers.map((each: any) => containerStatus(each, initState(each))),
    containerStatuses: containers.map((each: any) => containerStatus(each, stateOf(each))),
  };
}

function containerStatus({ name, image }: any, { state, restarts, message }: PodOutcome): object {
  const base = { name, image, imageID: image, ready: state === 'Ready', restartCount: restarts ?? 0 };
  const terminated = (reason: string, exitCode: number) => ({
    terminated: { reason, exitCode, startedAt: now(), finishedAt: now(), containerID: `test://${name}` },
  });
  const waiting = (reason: string, usual?: string) => ({ waiting: { reason, message: message ?? usual } });
  switch (state) {
    case 'Ready':
    case 'NeverReady':
      return { ...base, started: true, state: { running: { startedAt: now() } } };
    case 'ContainerCreating':
      return { ...base, imageID: '', state: waiting(state) };
    case 'ImagePullBackOff':
      return { ...base, imageID: '', state: waiting(state, `Back-off pulling image "${image}"`) };
    case 'CrashLoopBackOff':
    case 'OOMKilled':
      return {
        ...base,
        restartCount: restarts ?? 5,
        state: waiting('CrashLoopBackOff', `back-off 5m0s restarting failed container=${name}`),
        lastState: state === 'OOMKilled' ? terminated(state, 137) : terminated('Error', 1),
      };
    case 'Succeeded':
      return { ...base, state: terminated('Completed', 0) };
    case 'StartError':
      return { ...base, state: terminated(state, 128) };
    case 'Failed':
      return { ...base, state: terminated('Error', 1) };
  }
}
