import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { importDefinitions } from '../../scripts/import/run.js';
import { knativeDefinitions, thirdPartyDefinitions } from '../../scripts/import/sources.js';
import { folderWith, readTree, ROOT } from '../support/files.js';
import { describeUnless } from '../support/skip.js';
import { noUpstream, upstreamPath } from '../support/upstream.js';

const committed = (pattern: RegExp) =>
  Object.fromEntries(Object.entries(readTree(join(ROOT, 'imports'))).filter(([name]) => pattern.test(name)));

async function imported(definitions: any[]) {
  const folder = folderWith();
  await importDefinitions(definitions, folder);
  return readTree(folder);
}

test("Knative's imports match the model (if not: npm run import)", async () => {
  expect(await imported(knativeDefinitions())).toEqual(committed(/(internal|serving)\.knative\.dev\.ts$/));
});

test('a folder without the release files is refused, naming the file', () => {
  expect(() => thirdPartyDefinitions(folderWith())).toThrow(/istio\.yaml is missing/);
});

describeUnless(noUpstream)("third parties' imports", () => {
  test('match their CRDs, which are passed on without descriptions', async () => {
    const definitions = thirdPartyDefinitions(upstreamPath());
    expect(JSON.stringify(definitions)).not.toContain('"description":"');
    expect(await imported(definitions)).toEqual(committed(/\.io\.ts$|^eventing\./));
  });
});
