import type { ContainerStatus } from 'kubernetes-types/core/v1.js';
import { allContainers } from '../../../core/manifest.js';
import { counted, listed, qualified } from '../../../core/text.js';
import { fail, pass, skip, warn, type Outcome } from '../../engine/check.js';
import { isReady } from '../../kube/resources.js';
import type { DoctorCheck, SystemPod } from './context.js';
import { killedForMemory } from './pod-state.js';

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

function judgeMemory(pods: readonly SystemPod[], subject: string): Outcome {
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

export const activatorMemory: DoctorCheck = {
  id: 'activator-memory',
  about: 'The activator is not killed for lack of memory.',
  async run(context) {
    const workload = context.deployment('activator');
    const pods = (await context.systemPods()).filter((one) => one.workload === workload);
    return pods.length > 0 ? judgeMemory(pods, 'the activator') : skip('the activator has no pod');
  },
};
