import { expect, jest, test } from '@jest/globals';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { loadConfig } from '../../config/load.js';
import { resolveSettings } from '../../constructs/knative/settings/resolve.js';
import { neededManifests } from '../../constructs/knative/settings/third-party.js';
import { toYaml } from '../../core/yaml.js';
import { readFolder } from '../../synth/folder/read.js';
import { folderWith, ROOT } from '../support/files.js';
import { problemsOf } from '../support/synth.js';
import { standInPath } from '../support/third-party.js';
import { blocksOf, PAGES, textOf } from './pages.js';

const blocks = PAGES.flatMap(blocksOf);

test.each(blocks.filter(({ language, title }) => language === 'yaml' && !title))(
  'the configuration at $place synthesizes',
  async ({ code }) => {
    const { config } = loadConfig(join(folderWith({ 'shown.yaml': code }), 'shown.yaml'));
    // Stand-ins take the place of the manifests that it would read or download.
    const standIns = {};
    for (const { name, path } of neededManifests(config, resolveSettings(config))) {
      const manifest = { source: standInPath(name), sha256: null };
      path.reduce((section, key) => (section[key] ??= {}), standIns).manifest = manifest;
    }
    expect(await problemsOf(toYaml({ extends: 'shown.yaml', ...standIns }), { 'shown.yaml': code })).toEqual(
      [],
    );
  },
);

test.each(
  blocks.filter(
    ({ language, title, code }) => language === 'ts' && !title && code.includes("from 'cdk8s-knative'"),
  ),
)('the app at $place synthesizes a folder that apply can read', async ({ code }) => {
  const source = code
    .replace("'cdk8s-knative'", JSON.stringify(join(ROOT, 'api/library.ts')))
    .replace("'cdk8s'", JSON.stringify(createRequire(import.meta.url).resolve('cdk8s')));
  const folder = folderWith({ 'app.ts': source });
  process.env.CDK8S_OUTDIR = join(folder, 'dist');
  const log = jest.spyOn(console, 'log').mockImplementation(() => undefined);
  await import(join(folder, 'app.ts')).finally(() => {
    log.mockRestore();
    delete process.env.CDK8S_OUTDIR;
  });
  const read = readFolder(join(folder, 'dist'));
  if (/new (Knative|ServingCore)\(/.test(code))
    expect(read).toMatchObject({ settings: { ingress: { provider: 'kourier' } } });
  else expect(read).toMatchObject([{ kind: 'Service' }]);
});

test('every link within the project leads to a file, and to a heading if it names one', () => {
  const anchorsOf = (page: string) =>
    [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
      page,
      target: path ? join(dirname(page), path) : page,
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(20);
  expect(
    links.filter(
      ({ target, anchor }) =>
        !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor)),
    ),
  ).toEqual([]);
});

test('the README lists every page', () => {
  expect(PAGES.slice(1).filter((page) => !textOf('README.md').includes(`(${page})`))).toEqual([]);
});
