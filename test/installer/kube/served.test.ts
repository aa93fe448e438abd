import { expect, test } from '@jest/globals';
import { storedResources } from '../../../installer/kube/served.js';

const GROUP = 'eventing.knative.dev';
const resource = (kind: string) => ({ kind, name: `${kind.toLowerCase()}s`, verbs: ['list', 'delete'] });

test.each([
  ['Broker', 'Trigger'],
  ['Trigger', 'Broker'],
])('kinds come by name, each in its preferred version, when the server lists %s first', async (...kinds) => {
  const versions = ['v1', 'v1beta1'].map((version) => ({ groupVersion: `${GROUP}/${version}` }));
  const cluster: any = {
    getPath: async () => ({ groups: [{ versions }] }),
    discover: async () => kinds.map(resource),
  };
  expect(await storedResources(cluster, (group) => group === GROUP)).toMatchObject([
    { apiVersion: `${GROUP}/v1`, kind: 'Broker' },
    { apiVersion: `${GROUP}/v1`, kind: 'Trigger' },
  ]);
});
