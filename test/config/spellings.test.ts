import { beforeAll, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { join } from 'node:path';
import { loadConfig } from '../../config/load.js';
import { InvalidConfiguration } from '../../core/problem.js';
import { folderWith } from '../support/files.js';
import { synthesized } from '../support/synth.js';

const CLEAN = `version: "1.20"
domain: apps.example.com
registry:
  mirrors:
    gcr.io: mirror.example.com/kn
ingress:
  provider: istio
  service:
    externalIPs: [192.0.2.10]
    nodePorts: {http: 30080}
  istio:
    sidecarInjection: true
    mtls: PERMISSIVE
extensions:
  hpa: true
`;

const DATA = {
  version: '1.20',
  domain: 'apps.example.com',
  registry: { mirrors: { 'gcr.io': 'mirror.example.com/kn' } },
  ingress: {
    provider: 'istio',
    service: { externalIPs: ['192.0.2.10'], nodePorts: { http: 30080 } },
    istio: { sidecarInjection: true, mtls: 'PERMISSIVE' },
  },
  extensions: { hpa: true },
};

const edited = (from: string, to: string) => {
  if (!CLEAN.includes(from)) throw new Error(`the clean file has no ${from}`);
  return CLEAN.replace(from, to);
};
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

const SPELLINGS: Record<string, string | Uint8Array> = {
  'a byte order mark': `\uFEFF${CLEAN}`,
  CRLF: CLEAN.replaceAll('\n', '\r\n'),
  'UTF-16LE': utf16(`\uFEFF${CLEAN}`),
  'UTF-16BE': utf16(`\uFEFF${CLEAN}`).swap16(),
  'UTF-16 with no mark': utf16(CLEAN),
  JSON: JSON.stringify(DATA),
  'JSON indented with tabs': JSON.stringify({ $schema: './knative.schema.json', ...DATA }, null, '\t'),
  'JSON with a bare 1.20': JSON.stringify(DATA).replace('"1.20"', '1.20'),
  anchors: edited('sidecarInjection: true', 'sidecarInjection: &on true').replace('hpa: true', 'hpa: *on'),
  'a merge key': `x-mesh: &mesh {mtls: PERMISSIVE, sidecarInjection: false}\n${edited('mtls: PERMISSIVE', '<<: *mesh')}`,
  'a leading ---': `---\n${CLEAN}`,
  'a trailing ---': `${CLEAN}---\n`,
  'empty sections': `${CLEAN}tls:\nworkloads: {}\npatches: []\nhighAvailability:\n  # replicas: 3\n`,
  'an unquoted 1.20': edited('"1.20"', '1.20'),
  'a v before the version': edited('"1.20"', 'v1.20.3'),
  "a release's tag": edited('"1.20"', 'knative-v1.20.3'),
  'a lone value for a list': edited('[192.0.2.10]', '192.0.2.10'),
  'a closing bracket under its key': edited('[192.0.2.10]', '[\n      192.0.2.10,\n    ]'),
  'a list that is not indented': edited('[192.0.2.10]', '[\n192.0.2.10,\n]'),
  Istio: edited('provider: istio', 'provider: Istio'),
  permissive: edited('PERMISSIVE', 'permissive'),
  yes: edited('hpa: true', 'hpa: yes'),
  'a quoted True': edited('hpa: true', 'hpa: "True"'),
  'a quoted number': edited('30080', '"30080"'),
  'a mirror with https://': edited('mirror.example.com/kn', 'https://mirror.example.com/kn'),
  'a mirror with trailing slashes': edited(
    'gcr.io: mirror.example.com/kn',
    'gcr.io/: mirror.example.com/kn/',
  ),
  'a domain in capitals with a final dot': edited('apps.example.com', 'Apps.Example.com.'),
  'the format version': `formatVersion: 1\n${CLEAN}`,
};

describe('a file as people save it', () => {
  let clean;
  beforeAll(async () => {
    const synthesis = await synthesized(CLEAN);
    expect(synthesis.settings.version).toBe('1.20.3');
    clean = synthesis.files();
  });

  test.each(Object.keys(SPELLINGS))("%s gives the clean file's output", async (name) => {
    const synthesis = await synthesized('', { 'knative.yaml': SPELLINGS[name] });
    expect(synthesis.files()).toEqual(clean);
  });
});

describe('any text', () => {
  const load = (text: string) => loadConfig(join(folderWith({ 'k.yaml': text }), 'k.yaml'));
  const awkward = fc.constantFrom(
    '1.20',
    'yes',
    '0644',
    'null',
    '~',
    '1e3',
    'a: b',
    '#x',
    '*y',
    '$(id)',
    ' a\n',
  );

  test('comes back unchanged from a value that holds text', () => {
    fc.assert(
      fc.property(fc.oneof(awkward, fc.string({ unit: 'grapheme' })), (text) => {
        const { config, problems } = load(
          dump({ version: '1.22', workloads: { activator: { env: { A: text } } } }),
        );
        expect(problems).toEqual([]);
        expect(config.workloads?.activator.env?.A).toBe(text);
      }),
      { seed: 7, numRuns: 150 },
    );
  });

  test('spliced into a file is read or refused with a place, and never crashes the loader', () => {
    const noise = fc.string({ unit: fc.constantFrom(...':-[]{}&*!|>"\'#,? \n\ta1'), maxLength: 4 });
    fc.assert(
      fc.property(fc.nat(CLEAN.length), fc.nat(6), noise, (at, cut, text) => {
        let problems;
        try {
          ({ problems } = load(CLEAN.slice(0, at) + text + CLEAN.slice(at + cut)));
        } catch (error) {
          expect(error).toBeInstanceOf(InvalidConfiguration);
          ({ problems } = error as InvalidConfiguration);
        }
        for (const { location, remedy } of problems) {
          expect(location).toMatch(/k\.yaml:\d+$/);
          expect(remedy).not.toBe('');
        }
      }),
      { seed: 7, numRuns: 500 },
    );
  });
});
