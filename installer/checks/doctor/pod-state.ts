import type { ContainerStatus } from 'kubernetes-types/core/v1.js';
import { counted, qualified } from '../../../core/text.js';
import { serviceOf } from '../../knative/revisions.js';
import { statusesOf, type Pod } from '../../kube/pods.js';
import { conditionOf } from '../../kube/resources.js';
import type { DoctorContext } from './context.js';

export function killedForMemory(pod: Pod): ContainerStatus[] {
  return statusesOf(pod).filter(
    ({ state, lastState }) => (state?.terminated ?? lastState?.terminated)?.reason === 'OOMKilled',
  );
}

export const wasKilledForMemory = (pod: Pod): boolean => killedForMemory(pod).length > 0;

/** Why a pod is not Ready, in a few words. */
export function stateOf(pod: Pod): string {
  const container = statusesOf(pod).find(({ ready, state }) => !ready && state?.terminated?.exitCode !== 0);
  if (!container) {
    const scheduled = conditionOf(pod, 'PodScheduled');
    return scheduled?.status === 'False' ? 'not scheduled' : `${pod.status?.phase ?? 'Pending'}, not Ready`;
  }
  const { state, lastState, restartCount } = container;
  const ended = state?.terminated ?? lastState?.terminated;
  return [
    state?.waiting?.reason ?? (state?.running ? 'running, not Ready' : 'not running'),
    restartCount > 0 && counted(restartCount, 'restart'),
    ended && `last exit ${ended.exitCode}${ended.reason ? ` (${ended.reason})` : ''}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export interface OwnedPod {
  readonly pod: Pod;
  /** `namespace/name` of the system workload, or of the user's Knative Service. */
  readonly owner: string;
  readonly isSystem: boolean;
}

/** The system's pods, and those of users' Services where they can be read. */
export async function allPods(context: DoctorContext): Promise<OwnedPod[]> {
  const [system, users = []] = await Promise.all([
    context.systemPods(),
    context.aboutUsers(context.userPods()),
  ]);
  return [
    ...system.map(({ pod, workload }) => ({ pod, owner: qualified(workload), isSystem: true })),
    ...users.map((pod) => ({ pod, owner: serviceOf(pod), isSystem: false })),
  ];
}
