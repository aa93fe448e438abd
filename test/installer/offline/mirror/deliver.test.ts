import { expect, test } from '@jest/globals';
import { deliver } from '../../../../installer/offline/mirror/deliver.js';
import { Copier } from '../../../../installer/offline/copier/index.js';
import { explainFailure } from '../../../../installer/offline/copier/failure.js';

const [A, B] = ['a', 'b'].map((digit) => `sha256:${digit.repeat(64)}`);
const REPOSITORY = 'registry.example.com/app';

/** A registry that stores `stored` whatever it is sent, which no real one can be made to do. */
function registryStoring(stored: string) {
  const held = new Map<string, string>();
  const digestOf = async (reference: string) =>
    held.get(reference) ?? Promise.reject(explainFailure('crane', 'Error: MANIFEST_UNKNOWN', []));
  return {
    held,
    copier: Object.assign(Object.create(Copier.prototype), { digestOf }),
    send: async (reference: string) => void held.set(reference, stored),
  };
}

test('a target with another digest after the copy is a failure', async () => {
  const { copier, send } = registryStoring(B);
  const image = { source: 'example.com/app:1', target: `${REPOSITORY}:1`, digest: A };
  await expect(deliver(copier, image, [image], send)).rejects.toThrow(
    `has the digest ${B} after the copy, not ${A}`,
  );
});

test('a tag that two images of one run name goes to neither pinned one', async () => {
  const { held, copier, send } = registryStoring(A);
  const images = [A, B].map((digest) => ({
    source: `example.com/app:1@${digest}`,
    target: `${REPOSITORY}:1@${digest}`,
    digest,
  }));
  await deliver(copier, images[0], images, send);
  expect([...held.keys()]).toEqual([`${REPOSITORY}:digest-${'a'.repeat(64)}`]);
});
