import { expect, test } from '@jest/globals';
import { phaseOf } from '../../../../core/markers.js';
import { toYamlStream } from '../../../../core/yaml.js';
import { istioInjection } from '../../../../installer/addons/istio/injection-check.js';
import { problemsOf, synthesized } from '../../../support/synth.js';
import { find, podOf, standIn, standInPath } from '../../../support/third-party.js';

const yamlOf = (istio: object) => JSON.stringify({ version: '1.22', ingress: { istio } });
const REVISION = {
  install: 'existing',
  revision: '1-29',
  sidecarInjection: true,
  injectNamespaces: ['team'],
};

test('namespaces get the label of the revision, and not the one that would outrank it', async () => {
  const { objects } = await synthesized(yamlOf(REVISION));
  for (const name of ['knative-serving', 'team']) {
    const { labels } = find(objects, 'Namespace', name).metadata;
    expect([labels['istio.io/rev'], labels['istio-injection']]).toEqual(['1-29', undefined]);
  }
});

test.each([
  [{}, /install the default revision/],
  [
    { install: 'manifest', manifest: { source: standInPath('istio') } },
    /no injector of this revision \(it has: default\)/,
  ],
])('a revision that is not installed is refused: %#', async (istio, expected) => {
  expect((await problemsOf(yamlOf({ ...istio, revision: '1-29' }))).join()).toMatch(expected);
});

test('a gateway whose image is auto comes a phase after istiod', async () => {
  const istio = standIn('istio');
  podOf(istio, 'istio-ingressgateway').containers[0].image = 'auto';
  const { objects } = await synthesized(yamlOf({ install: 'manifest', manifest: { source: 'istio.yaml' } }), {
    'istio.yaml': toYamlStream(istio),
  });
  const phases = ['istiod', 'istio-ingressgateway'].map((name) => phaseOf(find(objects, 'Deployment', name)));
  expect(phases).toEqual(['dependencies', 'workloads']);
});

test.each([
  [undefined, 'fail'],
  [[{ path: ['metadata', 'labels', 'istio-injection'], value: 'enabled' }], 'pass'],
])(
  'an istio-injection label is in the way, unless we set it and will take it back: %#',
  async (fields, status) => {
    const { installation } = await synthesized(yamlOf(REVISION));
    const team = { kind: 'Namespace', metadata: { name: 'team', labels: { 'istio-injection': 'enabled' } } };
    const hook = {
      name: 'rev.namespace.sidecar-injector.istio.io',
      namespaceSelector: { matchLabels: { 'istio.io/rev': '1-29' } },
    };
    const snapshot = {
      list: async (kind: string) => (kind === 'Namespace' ? [team] : [{ metadata: {}, webhooks: [hook] }]),
      once: async () => fields && { plan: {}, objects: [{ ...team, fields }] },
    };
    expect(await istioInjection.run({ ...installation, snapshot } as any)).toMatchObject({ status });
  },
);
