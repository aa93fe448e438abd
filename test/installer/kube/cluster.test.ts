import { expect, test } from '@jest/globals';
import { ApiError } from '../../../installer/kube/api-error.js';
import { Cluster } from '../../../installer/kube/cluster.js';

const quotas = Array.from({ length: 50 }, (_, n) => ({
  apiVersion: 'v1',
  kind: 'ResourceQuota',
  metadata: { name: 'quota', namespace: `team-${n}` },
}));

/** The first quota has lost its label. */
async function read(mayList: boolean) {
  const requests: string[] = [];
  const cluster = Object.assign(Object.create(Cluster.prototype), {
    locate: async ({ metadata }: any) => ({ namespace: metadata.namespace }),
    get: async (ref: any) => requests.push(`get ${ref.metadata.namespace}`) && ref,
    async list(_: unknown, { namespace = 'all' }: any) {
      requests.push(`list ${namespace}`);
      if (!mayList) throw new ApiError('list', { reason: 'Forbidden', code: 403, message: 'no' });
      return [...quotas.slice(1), { ...quotas[0], metadata: { name: 'other', namespace: 'team-0' } }];
    },
  }) as Cluster;
  expect([...(await cluster.getMostlyLabelled(quotas, 'ours')).values()]).toEqual(quotas);
  return requests;
}

test('a kind in many namespaces is listed once', async () => {
  expect(await read(true)).toEqual(['list all', 'get team-0']);
});

test('without the right to that list, each object is read', async () => {
  expect(await read(false)).toHaveLength(51);
});
