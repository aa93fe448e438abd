import { expect, test } from '@jest/globals';
import { findKnative } from '../../../installer/knative/discover.js';
import { ANY_FAILURE, ApiError, FORBIDDEN, ignoring, NO_ANSWER } from '../../../installer/kube/api-error.js';
import { clusterDomains } from '../../../installer/kube/cluster-domain.js';
import { Snapshot } from '../../../installer/kube/snapshot.js';

const forbidden = new ApiError('read it', { code: 403, reason: 'Forbidden' });
const unanswered = new ApiError('read it', NO_ANSWER);

test('only the named failures of a request are ignored', async () => {
  expect(await ignoring(FORBIDDEN, Promise.resolve(1))).toBe(1);
  expect(await ignoring(FORBIDDEN, Promise.reject(forbidden))).toBeUndefined();
  await expect(ignoring(FORBIDDEN, Promise.reject(unanswered))).rejects.toBe(unanswered);
  expect(await ignoring(ANY_FAILURE, Promise.reject(unanswered))).toBeUndefined();
  await expect(ignoring(ANY_FAILURE, Promise.reject(new TypeError('ours')))).rejects.toThrow('ours');
});

test.each([
  ['Knative', findKnative],
  ['cluster domain', clusterDomains],
])('a read that gets no answer does not mean that there is no %s', async (_what, find) => {
  // Knative's usual namespace can be read, and is empty.
  const failingWith = (error: ApiError) =>
    new Snapshot({
      scan: async (_kind, { namespace }) => (namespace === 'knative-serving' ? [] : Promise.reject(error)),
    } as any);
  expect(await find(failingWith(forbidden))).toBeUndefined();
  await expect(find(failingWith(unanswered))).rejects.toBe(unanswered);
});
