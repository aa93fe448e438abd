import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { Testing } from 'cdk8s';
import { loadConfig } from '../config/load.js';
import { configAt } from '../constructs/base/props/at-release.js';
import { Knative, NetContour, NetGatewayApi, NetIstio, NetKourier } from '../constructs/index.js';
import { isKind, keyOf, type Manifest } from '../core/manifest.js';
import { RELEASE_FILES } from '../releases/files/index.js';
import { isKnown, resolveVersion, versionsOf } from '../releases/index.js';
import { PROVIDERS } from '../releases/providers/index.js';
import { atLeast, minorOf } from '../releases/version.js';
import { asComparable } from '../scripts/releases/allowances.js';
import { readThirdParty } from '../synth/third-party.js';
import { silentProgress } from '../core/progress.js';
import { ROOT } from './support/files.js';
import { OFFICIAL_FILES, withHidden } from './support/hidden.js';
import { describeUnless } from './support/skip.js';
import { standIn } from './support/third-party.js';
import { noUpstream, upstreamVersions } from './support/upstream.js';

const since112 = (component: string) =>
  upstreamVersions(component).filter((version) => atLeast(version, '1.12'));

/** A release's objects, read and checked as synth does. */
async function published(name: keyof typeof RELEASE_FILES, release: string) {
  const source = OFFICIAL_FILES.source.replace('{component}', name);
  const reads = RELEASE_FILES[name].map((file) =>
    readThirdParty(name, release, { source, file }, silentProgress),
  );
  return (await Promise.all(reads)).flatMap(({ objects }) => objects);
}

/** But for what parity allows, our own labels included. As text, which is quick to compare. */
function comparable(objects: readonly Manifest[]) {
  const sorted = (_: string, value: any) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return objects
    .map((object) => {
      const { labels, annotations = {} } = object.metadata;
      return `${keyOf(object)} ${JSON.stringify([labels, annotations, asComparable(object, 'ours', '')], sorted)}`;
    })
    .sort();
}

describeUnless(noUpstream)('a release that is hidden from the product, with all later ones', () => {
  const examples = readdirSync(join(ROOT, 'examples'))
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => loadConfig(join(ROOT, 'examples', name)).config);
  const elsewhere = { ...examples[0]!, namespace: 'serverless', kubernetes: { minVersion: '1.25' } };
  const thirdParty = { istio: standIn('istio') };
  const layers = new Map<string, Manifest[]>();

  test('is each one from 1.12.0 to the newest that we know', () => {
    expect(since112('serving')).toEqual(expect.arrayContaining(['1.12.0', versionsOf('serving').at(-1)]));
  });

  for (const version of since112('serving')) {
    test(`Serving ${version} gives the model's objects for every example`, async () => {
      const serving = await published('serving', version);
      for (const example of [...examples, elsewhere]) {
        const { component } = PROVIDERS[example.ingress!.provider!];
        const ingressVersion = resolveVersion(component, minorOf(version))!;
        const layer = layers.get(component + ingressVersion) ?? (await published(component, ingressVersion));
        layers.set(component + ingressVersion, layer);
        // Which Istio a release is tested with is on record, and not in its files.
        const istioVersion = example.ingress!.istio?.install === 'istioctl' ? '1.28.6' : undefined;
        const { config } = configAt(example, { version, ingressVersion, istioVersion });
        // No setting reaches a CRD's schema, which is most of the work: one example compares those.
        const isCompared = (object: Manifest) =>
          example === elsewhere || !isKind(object, 'CustomResourceDefinition');
        const given = serving.map((object) => (isCompared(object) ? object : { ...object, spec: {} }));
        const build = () => {
          const { installation, warnings } = new Knative(Testing.chart(), 'knative', {
            ...config,
            thirdParty,
            readManifest: ({ name }) => (name === 'serving' ? given : layer),
            isFromFile: true,
          });
          const { objects, postInstall, settings, istioOperator } = installation;
          const all = comparable([...objects, ...postInstall].filter(isCompared));
          return { all, settings, istioOperator, warnings };
        };
        const modelled = build();
        const note = expect.stringMatching(`not been compared with our model.* serving ${version}`);
        const { warnings, ...read } = await withHidden(version, build);
        expect({
          ...read,
          warnings: warnings.toSorted((a, b) => +/compared/.test(a) - +/compared/.test(b)),
        }).toEqual({
          ...modelled,
          warnings: [...modelled.warnings, note],
        });
      }
    });
  }

  const LAYERS = [
    [
      'net-kourier',
      NetKourier,
      { gatewayNamespace: 'edge', tlsSecret: 'ours', service: { type: 'NodePort' } },
    ],
    [
      'net-istio',
      NetIstio,
      {
        istioNamespace: 'mesh',
        gateway: { service: 'edge', selector: { a: 'b' } },
        tls: { secret: 'ours', redirect: true },
      },
    ],
    ['net-contour', NetContour, { tlsSecret: 'ours' }],
    ['net-gateway-api', NetGatewayApi, { gatewayApi: { className: 'other', external: 'a/b', local: 'a/c' } }],
  ] as const;

  describe.each(LAYERS)('%s', (component, Layer, own) => {
    for (const version of since112(component)) {
      test(`${version} gives the model's objects, plain and with its own settings`, async () => {
        const objects = await published(component, version);
        const settings = { ...own, namespace: 'serverless', highAvailability: { replicas: 2 } };
        for (const props of [{}, settings]) {
          const all = { version, readManifest: () => objects, isPartOfInstall: true, ...props };
          const build = () => comparable(new Layer(Testing.chart(), 'layer', all).manifests);
          const [isStillKnown, read] = await withHidden(version, () => [
            isKnown(component, version),
            build(),
          ]);
          expect({ isStillKnown, read }).toEqual({ isStillKnown: false, read: build() });
        }
      });
    }
  });
});
