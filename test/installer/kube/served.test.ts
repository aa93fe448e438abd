import { expect, test } from '@jest/globals';
import { storedResources } from '../../../installer/kube/served.js';

const GROUP = 'eventing.knative.dev';
const resource = (kind: string) => ({ kind, name: `${kind.toLowerCase()}s`, verbs: ['list', 'delete'] });

test.each([
  ['Broker', 'Trigger'],
  ['Trigger', 'Broker'],
])('kinds come by name, each in its preferred version, when the server lists %s first', async (...kinds) => {
  const versions = ['v1', 'v1beta1'].map((version) => ({ groupVersion: `${GROUP}/${version}` }));
  const resources = [...kinds.map(resource), { kind: 'Broker', name: 'brokers/status', verbs: ['get'] }];
  const cluster: any = { getPath: async () => ({ groups: [{ versions }], resources }) };
  expect(await storedResources(cluster, (group) => group === GROUP)).toMatchObject([
    { apiVersion: `${GROUP}/v1`, kind: 'Broker', hasStatus: true },
    { apiVersion: `${GROUP}/v1`, kind: 'Trigger', hasStatus: false },
  ]);
});
