import { expect, test } from '@jest/globals';
import { readStatus } from '../../../installer/operations/status/index.js';
import { installationOf } from '../../support/survey.js';
import { EVENTING_STAND_IN } from '../../support/third-party.js';
import { snapshotOf } from '../checks/support.js';

const status = { replicas: 9, updatedReplicas: 9, readyReplicas: 9, availableReplicas: 9 };

/** The status of an install that has no inventory, after a change to one of its Deployments. */
async function statusWith(name: string, change: (deployment: any) => object[]): Promise<any> {
  const { objects } = await installationOf({ ingress: { provider: 'kourier' }, eventing: EVENTING_STAND_IN });
  const live = objects.flatMap((object): any => {
    if (!['Deployment', 'StatefulSet'].includes(object.kind)) return object;
    return object.metadata.name === name ? change(object) : { ...object, status };
  });
  const { ready, workloads }: any = await readStatus(snapshotOf(live).cluster);
  return [
    ready,
    ...workloads
      .filter(({ state }: any) => state !== 'ready')
      .map((each: any) => `${each.name} ${each.state}`),
  ];
}

test('an install whose workloads all run is ready', async () => {
  expect(await statusWith('', () => [])).toEqual([true]);
});

test("one that has lost its networking layer's controller is not", async () => {
  expect(await statusWith('net-kourier-controller', () => [])).toEqual([
    false,
    'net-kourier-controller missing',
  ]);
});

test("nor is one beside someone else's Eventing that is down", async () => {
  const unlabelled = (object: any) => [{ ...object, metadata: { ...object.metadata, labels: {} } }];
  expect(await statusWith('eventing-controller', unlabelled)).toEqual([
    false,
    'eventing-controller not ready',
  ]);
});
