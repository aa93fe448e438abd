import { expect, test } from '@jest/globals';
import { formatChanges } from '../../cli/text/changes.js';

const SCHEMA = 'spec.versions[name=v1].schema.openAPIV3Schema';

const shown = (kind: string, fields: object[]) =>
  formatChanges({
    changed: true,
    left: [],
    changes: [{ action: 'update', apiVersion: 'v1', kind, name: 'a', fields }],
    restarts: [],
    userPodsRestartFor: [],
  } as any);

test("a CRD's descriptions are counted, and whatever changes its behaviour is shown", () => {
  const mattering = [
    { path: `${SCHEMA}.properties.spec.type`, before: 'object', after: 'string' },
    { path: `${SCHEMA}.properties.description`, before: { type: 'string' } },
    { path: `${SCHEMA}.properties.spec.default.description`, after: 'none' },
    { path: `${SCHEMA}.properties.status.description`, after: 'x', conflictsWith: ['kubectl-edit'] },
  ];
  const texts = [
    { path: `${SCHEMA}.description`, before: 'old', after: 'new' },
    { path: `${SCHEMA}.properties.spec.description`, before: 'old' },
  ];
  const text = shown('CustomResourceDefinition', [...texts, ...mattering]);
  expect(text).toContain('2 descriptions in its schema');
  for (const { path } of mattering) expect(text).toContain(path);
  for (const { path } of texts) expect(text).not.toContain(path);
  expect(shown('Composition', texts)).toContain(texts[0].path);
});
