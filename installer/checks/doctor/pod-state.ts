import type { ContainerStatus } from 'kubernetes-types/core/v1.js';
import { counted } from '../../../core/text.js';
import { statusesOf, type Pod } from '../../kube/pods.js';
import { conditionOf } from '../../kube/resources.js';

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
