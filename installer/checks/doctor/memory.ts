import type { ContainerStatus } from 'kubernetes-types/core/v1.js';
import { fail, pass, warn, type Outcome } from '../check.js';
import { allContainers, isReady } from '../../state/pods.js';
import { counted, listed, qualified } from '../../../core/text.js';
import { killedForMemory } from './pod-state.js';
import type { DoctorCheck, SystemPod } from './context.js';

const RECENT_MS = 24 * 60 * 60 * 1000;

export const memory: DoctorCheck = {
  id: 'memory',
  about: 'No other pod of Knative or its networking layer is killed for lack of memory.',
  async run(context) {
    const pods = (await context.systemPods()).filter(
      ({ workload }) => workload.metadata.name !== 'activator',
    );
    return judgeMemory(pods, 'any other system pod');
  },
};

export function judgeMemory(pods: readonly SystemPod[], subject: string): Outcome {
  const kills = pods.flatMap(({ pod, workload }) =>
    killedForMemory(pod)
      .filter((container) => !isReady(pod) || isRecent(container))
      .map((container) => ({ pod, workload, container })),
  );
  if (!kills[0]) return pass(`there is no recent OOM kill of ${subject}`);
  const verdict = kills.some(({ pod }) => !isReady(pod)) ? fail : warn;
  return verdict(
    `${listed(kills.map(({ workload }) => workload.metadata.name))} ran out of memory and was OOMKilled`,
    `Raise workloads.${kills[0].workload.metadata.name}.resources.limits.memory, and the request with it. If the limit was not reached, the node itself is short of memory.`,
    {
      workloads: kills.map(({ workload }) => qualified(workload)),
      evidence: kills.map(({ pod, container: { name, restartCount } }) => {
        const limit = allContainers(pod.spec).find((one) => one.name === name)?.resources?.limits?.memory;
        return `${pod.metadata.name}: container ${name}, memory limit ${limit ?? 'none'}, ${counted(restartCount, 'restart')}`;
      }),
    },
  );
}

function isRecent({ lastState }: ContainerStatus): boolean {
  return !(Date.now() - Date.parse(lastState?.terminated?.finishedAt ?? '') > RECENT_MS);
}
