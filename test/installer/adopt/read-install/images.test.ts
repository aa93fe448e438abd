import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { mirrorImage } from '../../../../core/mirror.js';
import { inferRegistry } from '../../../../installer/adopt/read-install/images.js';

const DIGEST = `@sha256:${'a'.repeat(64)}`;
const OFFICIAL = ['serving/cmd/controller', 'serving/cmd/webhook', 'net-istio/cmd/controller'].map(
  (path) => `gcr.io/knative-releases/knative.dev/${path}${DIGEST}`,
);
const usesOf = (live: string[]) =>
  OFFICIAL.map((official, index) => ({ key: `w${index}`, official, live: live[index] }));

test('one sed becomes one rule', () => {
  const live = OFFICIAL.map((image) => image.replace('gcr.io', 'mirror.example.com/gcr.io'));
  expect(inferRegistry(usesOf(live))).toEqual({
    mirrors: { 'gcr.io': 'mirror.example.com/gcr.io' },
    images: {},
  });
});

test('whatever was done to each image, the rules give the live names', () => {
  const edit = fc.constantFrom<(image: string) => string>(
    (image) => image,
    (image) => image.replace('gcr.io', 'a.example.com'),
    (image) => image.replace('gcr.io/knative-releases', 'b.example.com:5000/kn'),
    (image) => image.replaceAll('/', '-').replace('gcr.io-', 'flat.example.com/'),
    (image) => image.replace('gcr.io', 'a.example.com').replace(DIGEST, ':dev'),
    (image) => image.replace(DIGEST, ':dev'),
  );
  fc.assert(
    fc.property(fc.tuple(edit, edit, edit), (edits) => {
      const uses = usesOf(OFFICIAL.map((image, index) => edits[index](image)));
      const { mirrors, images } = inferRegistry(uses);
      for (const { key, official, live } of uses)
        expect(mirrorImage(images[key] ?? official, { mirrors })).toBe(live);
    }),
    { seed: 1, numRuns: 300 },
  );
});
