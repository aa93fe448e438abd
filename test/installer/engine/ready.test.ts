import { expect, test } from '@jest/globals';
import { describeHeldPods, readyProblem } from '../../../installer/engine/wait/ready.js';

const object = (apiVersion: string, kind: string, spec: object, status?: object): any => ({
  apiVersion,
  kind,
  metadata: { name: 'a', generation: 2 },
  spec,
  status: status && { observedGeneration: 2, ...status },
});
const set = (updateStrategy: object, updatedReplicas: number, availableReplicas = 3) =>
  object(
    'apps/v1',
    'StatefulSet',
    { replicas: 3, updateStrategy },
    { replicas: 3, updatedReplicas, availableReplicas },
  );
const daemons = (type: string) =>
  object(
    'apps/v1',
    'DaemonSet',
    { updateStrategy: { type } },
    { desiredNumberScheduled: 2, numberAvailable: 2 },
  );
const trigger = (status?: object) => object('eventing.knative.dev/v1', 'Trigger', {}, status);
const condition = (type: string, status: string) => ({ conditions: [{ type, status, reason: 'Why' }] });

test.each([
  ['OnDelete', set({ type: 'OnDelete' }, 0)],
  ['a partition', set({ rollingUpdate: { partition: 2 } }, 1)],
  ['OnDelete, as a DaemonSet', daemons('OnDelete')],
  ['a pause', object('apps/v1', 'Deployment', { paused: true }, { replicas: 1, availableReplicas: 1 })],
])('a workload that keeps old pods by %s is ready, and says so', (_, workload) => {
  expect(readyProblem(workload, workload, false)).toBeUndefined();
  expect(describeHeldPods([workload])).toEqual([expect.stringContaining('of an earlier template')]);
});

test.each<[any, string]>([
  [set({ type: 'OnDelete' }, 0, 2), '2 of 3 pods are available'],
  [set({ rollingUpdate: { partition: 1 } }, 1), '1 of 3 pods are up to date'],
  [daemons('RollingUpdate'), '0 of 2 pods are up to date'],
  [trigger(), 'its controller has not seen it yet'],
  [trigger({ ...condition('Ready', 'True'), observedGeneration: 1 }), 'its controller has not seen it yet'],
  [trigger(condition('Ready', 'Unknown')), 'Why'],
  [object('batch/v1', 'Job', {}, {}), 'has not finished'],
  [object('batch/v1', 'Job', {}, condition('Failed', 'True')), 'has failed: Why'],
])('object %# is not ready', (live, problem) => {
  expect(readyProblem(live, live, true)).toBe(problem);
});

test('a kind that reports nothing is ready, and so is a Job that has vanished', () => {
  expect([
    readyProblem(trigger(), trigger(), false),
    readyProblem(undefined, object('batch/v1', 'Job', {}), false),
  ]).toEqual([undefined, undefined]);
});
