import { expect, test } from '@jest/globals';
import * as customize from '../../../../constructs/base/customize/images.js';
import { INJECTOR_IMAGES } from '../../../../constructs/networking/istio/manifest/images.js';
import { QUEUE_PROXY_IMAGES } from '../../../../constructs/serving/core/configuration.js';
import { SOLVER_IMAGES } from '../../../../constructs/tls/cert-manager.js';
import { describeUnless } from '../../../support/skip.js';
import { problemsOf } from '../../../support/synth.js';
import { find, injectorValues, officialIstios, podOf, standIn } from '../../../support/third-party.js';
import { noUpstream, upstreamObjects } from '../../../support/upstream.js';

const EVERY_RULE = {
  ...INJECTOR_IMAGES,
  sites: (objects) =>
    [QUEUE_PROXY_IMAGES, SOLVER_IMAGES, INJECTOR_IMAGES].flatMap((rules) => rules.sites(objects)),
};
const rewriteImages = (objects, registry) => customize.rewriteImages(objects, registry, EVERY_RULE);
const replaceableImages = (objects) => customize.replaceableImages(objects, EVERY_RULE);

const mirrors = { '*': 'mirror.test/kn' };
const QUEUE = `gcr.io/serving/queue@sha256:${'a'.repeat(64)}`;

const workload = (kind: string, name: string, containers: object[]) => ({
  apiVersion: kind === 'Job' ? 'batch/v1' : 'apps/v1',
  kind,
  metadata: { name },
  spec: { template: { spec: { containers } } },
});

const serving = (): any[] => [
  workload('Deployment', 'activator', [
    { name: 'activator', image: 'gcr.io/serving/activator:1' },
    { name: 'proxy', image: 'auto' },
  ]),
  workload('Job', 'migration-1.22.1', [{ name: 'migrate', image: 'gcr.io/pkg/migrate:1' }]),
  {
    apiVersion: 'caching.internal.knative.dev/v1alpha1',
    kind: 'Image',
    metadata: { name: 'queue-proxy' },
    spec: { image: QUEUE },
  },
  {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'config-deployment' },
    data: { 'queue-sidecar-image': QUEUE, queueSidecarImage: QUEUE, note: 'gcr.io/not/an-image' },
  },
];

function istioWith(global: object, mesh?: string) {
  const objects = standIn('istio');
  const values = { global: { ...injectorValues(objects), ...global } };
  find(objects, 'ConfigMap', 'istio-sidecar-injector').data.values = JSON.stringify(values);
  if (mesh) find(objects, 'ConfigMap', 'istio').data.mesh = mesh;
  return objects;
}

test('mirrors reach containers, Jobs and each place of queue-proxy, and nothing else', () => {
  const objects = serving();
  const queue = QUEUE.replace('gcr.io', 'mirror.test/kn');
  expect(rewriteImages(objects, { mirrors })).toEqual([
    { source: 'gcr.io/pkg/migrate:1', target: 'mirror.test/kn/pkg/migrate:1' },
    { source: 'gcr.io/serving/activator:1', target: 'mirror.test/kn/serving/activator:1' },
    { source: QUEUE, target: queue },
  ]);
  expect(podOf(objects, 'activator').containers.map(({ image }: any) => image)).toEqual([
    'mirror.test/kn/serving/activator:1',
    'auto',
  ]);
  expect(objects[2].spec.image).toBe(queue);
  expect(objects[3].data).toEqual({
    'queue-sidecar-image': queue,
    queueSidecarImage: queue,
    note: 'gcr.io/not/an-image',
  });
});

test('replacements come first, and mirrors apply to them', () => {
  const objects = serving();
  expect(replaceableImages(objects)).toEqual(['activator', 'migrate', 'queue-proxy']);
  const images = { activator: 'dev.test/a:2', migrate: 'dev.test/m:2', 'queue-proxy': 'dev.test/q:2' };
  expect(rewriteImages(objects, { images, mirrors }).map(({ source }) => source)).toEqual(
    Object.values(images),
  );
  expect([objects[2].spec.image, objects[3].data['queue-sidecar-image']]).toEqual([
    'mirror.test/kn/q:2',
    'mirror.test/kn/q:2',
  ]);
});

test("a replacement changes the workload's main container only", () => {
  const objects = standIn('contour');
  rewriteImages(objects, { images: { envoy: 'dev.test/envoy:2' } });
  expect(podOf(objects, 'envoy', 'DaemonSet').containers.map(({ image }: any) => image)).toEqual([
    'ghcr.io/projectcontour/contour:v1.33.4',
    'dev.test/envoy:2',
  ]);
});

test('rewrite: false keeps every name, and still tells the targets', () => {
  const objects = [...serving(), ...standIn('istio'), ...standIn('cert-manager')];
  const before = JSON.stringify(objects);
  const pairs = rewriteImages(objects, { mirrors, rewrite: false });
  expect(JSON.stringify(objects)).toBe(before);
  expect(pairs).toContainEqual({
    source: 'docker.io/istio/proxyv2:1.29.2',
    target: 'mirror.test/kn/istio/proxyv2:1.29.2',
  });
});

test.each([
  [[], ['--acme-http01-solver-image=mirror.test/kn/jetstack/cert-manager-acmesolver:v1.18.0']],
  [
    ['--acme-http01-solver-image=a.test/s:1', '--v=2'],
    ['--acme-http01-solver-image=mirror.test/kn/s:1', '--v=2'],
  ],
  [
    ['--acme-http01-solver-image', 'a.test/s:1'],
    ['--acme-http01-solver-image', 'mirror.test/kn/s:1'],
  ],
])("cert-manager's solver is mirrored when the arguments are %j", (args, expected) => {
  const objects = standIn('cert-manager');
  podOf(objects, 'cert-manager').containers[0].args = args;
  rewriteImages(objects, { mirrors });
  expect(podOf(objects, 'cert-manager').containers[0].args).toEqual(expected);
});

test.each([
  [{ variant: 'distroless' }, undefined, 'istio/proxyv2:1.29.2-distroless'],
  [{ tag: '1.29.2-debug', variant: 'default' }, undefined, 'istio/proxyv2:1.29.2'],
  [
    { variant: 'debug' },
    'defaultConfig: {image: {imageType: distroless}}',
    'istio/proxyv2:1.29.2-distroless',
  ],
  [{ proxy: { image: 'a.test/own:1' } }, undefined, 'own:1'],
])('the sidecar is the image that istiod would compose from %j and %j', (global, mesh, image) => {
  const objects = istioWith(global, mesh);
  rewriteImages(objects, { mirrors });
  const { proxy, proxy_init } = injectorValues(objects);
  expect([proxy.image, proxy_init.image]).toEqual([`mirror.test/kn/${image}`, `mirror.test/kn/${image}`]);
});

test('a short name for the sidecar is written in full, or Istio would put its hub before it', () => {
  const objects = standIn('istio');
  rewriteImages(objects, { images: { 'istio-proxy': 'proxy:dev' } });
  expect(injectorValues(objects).proxy.image).toBe('docker.io/library/proxy:dev');
});

describeUnless(noUpstream)('on the official files', () => {
  const withoutCrds = (...path: string[]) =>
    upstreamObjects(...path).filter(({ kind }) => kind !== 'CustomResourceDefinition');

  test.each(officialIstios())('Istio $istio names nothing but the mirror', ({ istio, release }) => {
    const objects = withoutCrds('net-istio', release, 'istio.yaml');
    const before = JSON.stringify(objects);
    const sources = ['busybox:1.28', `docker.io/istio/pilot:${istio}`, `docker.io/istio/proxyv2:${istio}`];
    expect(rewriteImages(objects, { mirrors: { 'gcr.io': 'mirror.test' } })).toEqual(
      sources.map((source) => ({ source, target: source })),
    );
    expect(JSON.stringify(objects)).toBe(before);

    const [, , proxy] = rewriteImages(objects, { mirrors, flatten: true });
    expect(JSON.stringify(objects)).not.toMatch(/docker\.io|image: busybox/);
    expect(injectorValues(objects)).toMatchObject({
      proxy: { image: proxy!.target },
      proxy_init: { image: proxy!.target },
    });
    // A composed name may remain only as the branch that a full reference turns off.
    const lines: string[] = find(objects, 'ConfigMap', 'istio-sidecar-injector').data.config.split('\n');
    const guards = lines.flatMap((line, index) =>
      /image:.*\.ProxyImage/.test(line) ? lines[index - 1]!.trim() : [],
    );
    expect(new Set(guards)).toEqual(new Set(['{{- else }}']));
  });

  test.each([
    ['net-contour/1.11.5/contour.yaml', ['envoy', 'contour']],
    ['net-contour/1.22.0/contour.yaml', ['envoy', 'contour']],
    ['cert-manager/1.8.0/cert-manager.yaml', ['acmesolver', 'cainjector', 'controller', 'webhook']],
    ['cert-manager/1.18.0/cert-manager.yaml', ['acmesolver', 'cainjector', 'controller', 'webhook']],
    ['serving/1.22.1/serving-core.yaml', ['activator', 'autoscaler', 'controller', 'queue', 'webhook']],
  ])('%s names nothing but the mirror', (file, names) => {
    const objects = withoutCrds(file);
    const pairs = rewriteImages(objects, { mirrors });
    expect(pairs.map(({ source }) => /(\w+)[:@]/.exec(source)![1])).toEqual(names);
    const text = JSON.stringify(objects);
    expect(pairs.filter(({ source, target }) => text.includes(source) || !text.includes(target))).toEqual([]);
  });
});

test('one image for two programs is refused, unless one of them names its command', async () => {
  const images = { controller: 'r.example.com/a:1', 'net-kourier-controller': 'r.example.com/a:1' };
  const config = { version: '1.22', ingress: { provider: 'kourier' }, registry: { images } };
  expect(await problemsOf(JSON.stringify(config))).toEqual([
    expect.stringContaining('net-kourier-controller: controller is given the same image'),
  ]);
  const jsonPatch = [{ op: 'add', path: '/spec/template/spec/containers/0/command', value: ['/kourier'] }];
  const patches = [{ target: { kind: 'Deployment', name: 'net-kourier-controller' }, jsonPatch }];
  expect(await problemsOf(JSON.stringify({ ...config, patches }))).toEqual([]);
});
