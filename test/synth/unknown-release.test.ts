import { describe, expect, test } from '@jest/globals';
import { Testing } from 'cdk8s';
import fc from 'fast-check';
import { join } from 'node:path';
import { images } from '../../api/index.js';
import { Knative, NetKourier } from '../../constructs/index.js';
import { contentFault, endingFault } from '../../core/release-files.js';
import { parseManifests, toYamlStream } from '../../core/yaml.js';
import { restartedBy } from '../../releases/config-keys/index.js';
import { imagesOf } from '../../releases/index.js';
import { PROVIDERS } from '../../releases/providers/index.js';
import { compareWithOfficial, formatDifference } from '../../scripts/releases/parity.js';
import { portableFiles } from '../../synth/portable.js';
import { locate } from '../../synth/third-party.js';
import { folderWith, readTree } from '../support/files.js';
import { configFile } from '../support/installs.js';
import { FUTURE_SOURCE, futureFiles } from '../support/future.js';
import { describeUnless } from '../support/skip.js';
import { problemsOf, synthesized } from '../support/synth.js';
import { noUpstream } from '../support/upstream.js';
import { GITOPS } from './extras/gitops/support.js';
import { writeCharts } from './helm/support.js';

const CONFIG = `version: 1.24.0\ningress: {provider: kourier}\ndomain: example.com\n${FUTURE_SOURCE}\n`;
const CORE = 'serving/1.24.0/serving-core.yaml';
const KOURIER = 'net-kourier/1.24.0/kourier.yaml';
const HELPER = `gcr.io/knative-releases/helper@sha256:${'1'.repeat(64)}`;

const NEW_WORKLOAD = `apiVersion: apps/v1
kind: Deployment
metadata: {name: janitor, namespace: knative-serving, labels: {app.kubernetes.io/version: "1.24.0"}}
spec:
  selector: {matchLabels: {app: janitor}}
  template:
    metadata: {labels: {app: janitor}}
    spec:
      containers:
        - name: janitor
          image: gcr.io/knative-releases/janitor@sha256:${'2'.repeat(64)}
          args: [--helper=${HELPER}]
          env: [{name: HOME_NAMESPACE, value: knative-serving}, {name: PEER, value: "autoscaler.knative-serving.svc:80"}]
---
`;

/** A release with a new workload, key and CRD field, and without an object and two keys. */
function release(): Record<string, string> {
  const files = futureFiles('1.24.0', 'serving', 'net-kourier');
  for (const path of [CORE, 'serving/1.24.0/serving-crds.yaml'])
    files[path] = files[path]!.replaceAll('containerConcurrency:', 'concurrencyOfTomorrow:');
  files[CORE] =
    files[CORE]!.replace(/^ {4}stable-window:/m, '    steady-window:')
      .replace(/^ {4}http-protocol:/m, '    scheme:')
      .split(/^---\n/m)
      .filter((document) => !document.includes('name: config-tracing'))
      .join('---\n') + NEW_WORKLOAD;
  return files;
}

test.each([
  [
    'version: "1.24"',
    /version: Knative 1.24 is not a release that we know.*\n.*write it in full, such as 1.24.0/,
  ],
  ['version: 1.10.3', /not a release that we know.*\n.*the nearest is 1.11/],
  ['version: 2.0.0', /not a release that we know/],
  ['version: 1.24.0\nreleaseFiles: {source: one.yaml}', /releaseFiles.source: a release is several files/],
  ['version: 1.24.0\ningress: {provider: kourier, version: 1.23.0}', /minors must match\n.*use 1.24.0/],
])('%j is refused before any file is read', async (yaml, expected) => {
  expect(await problemsOf(yaml)).toEqual([expect.stringMatching(expected)]);
});

test('a known release reads no file', async () => {
  const { manifests, warnings } = await synthesized(CONFIG.replace('1.24.0', '1.23.0'));
  expect({ manifests, warnings }).toEqual({ manifests: [], warnings: [] });
});

test('by default the files come from the official URLs', () => {
  const urls = (...args: Parameters<typeof locate>) => locate(...args).map((place) => place?.location);
  expect(urls('serving', '1.24.0', { file: 'serving-core.yaml' })).toEqual([
    'https://github.com/knative/serving/releases/download/knative-v1.24.0/serving-core.yaml',
  ]);
  expect(urls('net-kourier', '1.24.1', { file: 'kourier.yaml' })).toEqual([
    'https://github.com/knative-extensions/net-kourier/releases/download/knative-v1.24.1/kourier.yaml',
  ]);
  expect(urls('istio', '1.24.0').map((url) => /knative-v.*/.exec(url!)![0])).toEqual([
    'knative-v1.24.0/istio.yaml',
    'knative-v1.22.0/istio.yaml',
  ]);
});

test('in a later minor, a key that is read at the start still restarts its readers', () => {
  expect(restartedBy('leader-election', 'buckets', '1.24.0')).toEqual(
    restartedBy('leader-election', 'buckets', '1.23.0'),
  );
});

test.each([
  ['registry: {images: {activator: IMAGE}}', 'activator', 'registry.images.activator'],
  ['config: {deployment: {queue-sidecar-image: IMAGE}}', 'queue', 'config.deployment.queue-sidecar-image'],
])("a pin that is another release's digest is refused: %s", async (yaml, program, path) => {
  const pin = yaml.replace(
    'IMAGE',
    imagesOf('serving', '1.22.1')[program]!.replace('gcr.io', 'mirror.example.com'),
  );
  expect(await problemsOf(`version: 1.23.0\n${pin}`)).toEqual([
    expect.stringContaining(
      `${path}: this digest is an image of serving 1.22.1, and the install is serving 1.23.0`,
    ),
  ]);
  expect(await problemsOf(`version: 1.22.1\n${pin}`)).toEqual([]);
});

describeUnless(noUpstream)('a release that we do not know', () => {
  test('equals its files, with what is new and without what is gone, and synth says so once', async () => {
    const files = release();
    const { objects, installation, warnings, settings } = await synthesized(
      `${CONFIG.replace('domain: example.com', '')}extensions: {hpa: true}`,
      files,
    );
    const official = Object.entries(files).flatMap(([path, text]) => parseManifests(text, path));
    const ours = [...objects, ...installation.postInstall];
    expect(compareWithOfficial(ours, official, PROVIDERS.kourier.ingressClass).map(formatDifference)).toEqual(
      [],
    );
    expect([settings.version, settings.ingress.version]).toEqual(['1.24.0', '1.24.0']);
    expect(
      warnings.filter((warning) => warning.includes('has not been compared with our model')),
    ).toHaveLength(1);
  });

  test('settings reach its new workload and keys, and what cannot is named', async () => {
    const { find, settings, warnings } = await synthesized(
      `${CONFIG}namespace: serverless
registry: {mirrors: {"*": mirror.example.com}, strict: true}
highAvailability: {replicas: 2}
workloads: {janitor: {nodeSelector: {pool: a}}}
config: {autoscaler: {steady-window: 5s}}
networkPolicies: {namespaces: [default]}`,
      release(),
    );
    const { replicas, template } = find('Deployment', 'janitor', 'serverless').spec;
    const target = HELPER.replace('gcr.io', 'mirror.example.com');
    expect({ replicas, ...template.spec }).toMatchObject({
      replicas: 2,
      nodeSelector: { pool: 'a' },
      containers: [
        {
          image: expect.stringMatching(/^mirror/),
          args: [`--helper=${target}`],
          env: [{ value: 'serverless' }, { value: 'autoscaler.serverless.svc:80' }],
        },
      ],
    });
    expect(settings.images).toContainEqual({ source: HELPER, target });
    expect(find('ConfigMap', 'config-autoscaler').data).toEqual({ 'steady-window': '5s' });
    expect(warnings.filter((warning) => warning.startsWith('networkPolicies'))).toEqual([
      expect.stringContaining('no policy for Deployment serverless/janitor'),
    ]);
  });

  test('a key that it no longer has is refused, given or following from a setting', async () => {
    const yaml = `${CONFIG}config: {autoscaler: {stable-window: 60s}}\ntls: {issuer: ours, redirect: true}`;
    expect(await problemsOf(yaml, release())).toEqual([
      expect.stringContaining('config.autoscaler.stable-window: config-autoscaler has no such key'),
      expect.stringContaining('tls.redirect: this sets "http-protocol" of config-network'),
    ]);
  });

  test.each([
    [
      'tls: {secret: ours}',
      'CERTS_SECRET_NAME\n',
      'OTHER\n',
      'tls.secret: this needs the variable CERTS_SECRET_NAME',
    ],
    [
      'namespace: serverless',
      '--log-level info',
      '--watch knative-serving',
      'namespace: in this release, Deployment',
    ],
  ])('%s is refused where it cannot be honoured', async (setting, before, after, expected) => {
    const files = release();
    files[KOURIER] = files[KOURIER]!.replace(before, after);
    expect(await problemsOf(CONFIG + setting, files)).toEqual([expect.stringContaining(expected)]);
  });

  test('a later patch keeps the known layer, and Eventing comes from the same source', async () => {
    const files = { ...futureFiles('1.23.1', 'serving'), ...futureFiles('1.23.0', 'eventing') };
    const { settings, manifests } = await synthesized(
      `${CONFIG.replace('1.24.0', 'v1.23.1')}eventing: true`,
      files,
    );
    expect(settings).toMatchObject({
      version: '1.23.1',
      ingress: { version: '1.23.0' },
      eventing: { version: '1.23.0' },
    });
    expect(new Set(manifests.map(({ name }) => name))).toEqual(new Set(['serving', 'eventing']));
  });

  test('its new workload is in the output for Helm, Flux and Argo CD, and among the images of an upgrade', async () => {
    const releaseFiles = { source: join(folderWith(release()), '{component}/{version}/{file}') };
    const config = { version: '1.24.0', ingress: { provider: 'kourier' }, releaseFiles };
    const outputs = [readTree(await writeCharts(config))];
    for (const engine of Object.values(GITOPS))
      outputs.push((await synthesized(CONFIG + engine, release())).files());
    for (const output of outputs) {
      const text = Object.values(output).join('\n');
      expect([/name: "?janitor/.test(text), text.includes('migration-serving-1-24-0')]).toEqual([true, true]);
    }
    const listed = JSON.stringify(await images({ config: configFile(config), from: '1.22' }));
    for (const image of [HELPER, imagesOf('serving', '1.22.1').queue]) expect(listed).toContain(image);
  });

  test('what a bundle carries gives the same install', async () => {
    const config = { version: '1.24.0', ingress: { provider: 'kourier' }, eventing: true } as const;
    const first = await synthesized(
      `${FUTURE_SOURCE}\n${toYamlStream([config])}`,
      futureFiles('1.24.0', 'serving', 'net-kourier', 'eventing'),
    );
    const carried = portableFiles(
      { ...config, releaseFiles: { source: 'gone/{file}' } },
      '1.24.0',
      first.manifests,
    );
    const files = Object.fromEntries(carried.map(({ path, content }) => [path, content]));
    expect((await synthesized('', files)).installation).toEqual(first.installation);
  });

  test('constructs take its objects from readManifest, whole or single', () => {
    const files = release();
    const readManifest = ({ name, release: version, files: names }: any) =>
      names.flatMap((file: string) => parseManifests(files[`${name}/${version}/${file}`]!, file));
    const props = { version: '1.24.0', ingress: { provider: 'kourier' } } as const;
    const whole = new Knative(Testing.chart(), 'knative', { ...props, readManifest });
    const single = new NetKourier(Testing.chart(), 'kourier', { version: '1.24.0', readManifest });
    expect(single.manifests).toEqual(whole.ingress.manifests);
    expect(whole.object('Deployment', 'janitor').name).toBe('janitor');
    expect(() => new Knative(Testing.chart(), 'knative', props)).toThrow('through readManifest');
    const ofServing = () => readManifest({ name: 'serving', release: '1.24.0', files: ['serving-hpa.yaml'] });
    expect(
      () => new NetKourier(Testing.chart(), 'kourier', { version: '1.24.0', readManifest: ofServing }),
    ).toThrow('of another component');
  });

  describe('a file', () => {
    test.each([
      [
        'of another release',
        (text: string) => text.replaceAll('"1.24.0"', '"1.23.0"'),
        'is of another release',
      ],
      [
        'of another component',
        () => futureFiles('1.24.0', 'net-istio')['net-istio/1.24.0/net-istio.yaml']!,
        'it lacks',
      ],
      [
        'cut within its last object',
        (text: string) => text.slice(0, text.lastIndexOf('  selector:')),
        'is cut short',
      ],
    ])('%s is refused by its name', async (_, change, expected) => {
      const files = release();
      files[KOURIER] = change(files[KOURIER]!);
      await expect(synthesized(CONFIG, files)).rejects.toThrow(new RegExp(`kourier.yaml .*${expected}`));
    });

    const all = () =>
      Object.entries(
        futureFiles(
          '1.24.0',
          'serving',
          'eventing',
          ...Object.values(PROVIDERS).map(({ component }) => component),
        ),
      );
    const faultOf = (path: string, text: string) => {
      const [file, objects] = [path.split('/').at(-1)!, parseManifests(text, path)];
      return contentFault(objects, '1.24.0', [file]) ?? endingFault(text, objects, file);
    };

    test('passes without its closing line, as a tool writes it again, and with Windows line ends', () => {
      for (const [path, text] of all()) {
        const forms = [
          text.replace(/---\s*$/, ''),
          ...(text.length < 50_000 ? [text.replaceAll('\n', '\r\n')] : []),
        ];
        expect([path, forms.flatMap((form) => faultOf(path, form) ?? [])]).toEqual([path, []]);
      }
    });

    test('that is cut within any of its objects is refused', () => {
      const small = all().filter(([path, text]) => text.length < 30_000 && !path.includes('gateway-api'));
      const cuts = fc.tuple(
        fc.constantFrom(...small),
        fc.double({ min: 0.01, max: 0.97, noNaN: true }),
        fc.boolean(),
      );
      const property = fc.property(cuts, ([[path, whole], share, atLineEnd]) => {
        const at = Math.floor(whole.length * share);
        const text = whole.slice(0, atLineEnd ? whole.lastIndexOf('\n', at) + 1 : at);
        // A cut between two objects looks like an object that is gone.
        fc.pre(!text.trimEnd().endsWith('---'));
        expect(() => {
          throw new Error(faultOf(path, text) ?? 'passed');
        }).not.toThrow(/^passed$/);
      });
      fc.assert(property, { seed: 23, numRuns: 100 });
    });
  });
});
