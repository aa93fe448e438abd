import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { partManifest, revisionIn, withRevision } from '../../../installer/adopt/takeover/helm-record.js';
import { planHelmTakeover } from '../../../installer/adopt/takeover/helm.js';
import { refusalsOf } from '../../support/survey.js';

const text = (kind: string, metadata: string) =>
  `---\n# Source: a.yaml\napiVersion: v1\nkind: ${kind}\nmetadata: {${metadata}}\n`;
const recordOf = (revision: object, kind = 'Secret') =>
  withRevision({ apiVersion: 'v1', kind, metadata: { name: 'a.v1' } }, { version: 1, ...revision });
const wanted = [
  { apiVersion: 'v1', kind: 'Service', metadata: { name: 'ours', namespace: 'serving' } },
  { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name: 'wide' } },
];
const planned = (...revisions: object[]) =>
  planHelmTakeover({ wanted, live: [] }, [
    { name: 'a', namespace: 'serving', records: revisions.map((revision) => recordOf(revision)) },
  ]);
const OURS = text('Service', 'name: ours');

test.each(['Secret', 'ConfigMap'])('a revision in a %s is read back whole', (kind) => {
  const revision = { version: 1, config: { greeting: 'grüß dich' }, manifest: OURS };
  expect(revisionIn(recordOf(revision, kind))).toEqual(revision);
  expect(() => revisionIn({ ...recordOf({}, kind), data: { release: 'H4sI' } })).toThrow(
    'not a Helm release',
  );
});

test('taking objects out of a manifest leaves the text of the others as it was', () => {
  const documents = fc.array(
    fc.tuple(fc.boolean(), fc.constantFrom('', '# a\n', 'data:\n  a: |\n    ---\n    b\n', '---\n')),
  );
  fc.assert(
    fc.property(documents, (drawn) => {
      const texts = drawn.map(
        ([isOurs, tail]) => text('ConfigMap', `name: ${isOurs ? 'ours' : 'theirs'}`) + tail,
      );
      const parted = partManifest(texts.join(''), 'a', ({ metadata }) => metadata.name === 'ours');
      const kept = drawn.map(([isOurs, tail], index) =>
        !isOurs ? texts[index] : tail === '---\n' ? tail : '',
      );
      expect(parted.text).toBe(kept.join(''));
      expect(parted.taken).toHaveLength(drawn.filter(([isOurs]) => isOurs).length);
    }),
    { seed: 15, numRuns: 100 },
  );
});

test('a List loses only our items', () => {
  const items = wanted.map((object) => JSON.stringify(object)).join();
  const { text: rest } = partManifest(
    `{apiVersion: v1, kind: List, items: [${items}]}`,
    'a',
    ({ kind }) => kind === 'Service',
  );
  expect([rest.includes('wide'), rest.includes('ours')]).toEqual([true, false]);
});

test('objects are known however a chart places them, their namespace goes too, and the rest is named', () => {
  const manifest = [
    OURS,
    text('PersistentVolume', 'name: wide, namespace: serving'),
    text('Namespace', 'name: serving'),
    text('Service', 'name: ours, namespace: other'),
  ].join('');
  const { steps, warnings } = planned({ manifest }, { version: 2, manifest });
  expect(steps).toMatchObject([
    { description: 'Take 3 objects out of the Helm release serving/a, in 2 revisions' },
  ]);
  expect(warnings).toEqual([expect.stringContaining('keeps Service other/ours, which')]);
});

test('a delete hook goes with the last object, and is warned of otherwise', () => {
  const hooks = [{ name: 'clean-up', events: ['pre-delete'], manifest: text('Pod', 'name: clean-up') }];
  expect(planned({ manifest: '', hooks })).toMatchObject({ steps: [{}], warnings: [] });
  expect(planned({ manifest: OURS + text('Pod', 'name: b'), hooks }).warnings[1]).toContain('runs clean-up');
});

test('a release is refused while its newest revision is pending, and warned of when it has no record', () => {
  const pending = { info: { status: 'pending-upgrade' } };
  expect(refusalsOf(planned({}, { version: 2, ...pending }))).toEqual([
    expect.stringContaining('is pending-upgrade'),
  ]);
  expect(refusalsOf(planned(pending, { version: 2 }))).toEqual([]);
  expect(planned().warnings).toEqual([expect.stringContaining('has no record')]);
});
