import { describe, expect, test } from '@jest/globals';
import { podTemplateOf } from '../../../../core/manifest.js';
import { parseYaml } from '../../../../core/yaml.js';
import { problemsOf, synthesized } from '../../../support/synth.js';
import { GITOPS, underEngine, withIstio } from './support.js';

const KOURIER = 'ingress: {provider: kourier}';
const INTERNAL_TLS = 'config: {network: {system-internal-tls: Enabled}}';
const kept = (objects: any[]) =>
  objects.filter(({ kind }) => ['CustomResourceDefinition', 'Namespace'].includes(kind));
const names = (objects: any[]) => objects.map((object) => object.metadata?.name ?? object.name);

describe.each(['flux', 'argocd'] as const)('under %s', (engine) => {
  test('Jobs stay, and istiod keeps its failurePolicy', async () => {
    const { objects, find } = await underEngine(engine, withIstio());
    const jobs = objects.filter(({ kind }) => kind === 'Job');
    expect(jobs.map(({ spec }) => spec.ttlSecondsAfterFinished)).toEqual([undefined, undefined]);
    expect(
      find('ValidatingWebhookConfiguration', 'istio-validator-istio-system').webhooks[0],
    ).not.toHaveProperty('failurePolicy');
    expect(
      find('ValidatingWebhookConfiguration', 'validation.webhook.serving.knative.dev').webhooks[0]
        .failurePolicy,
    ).toBe('Fail');
  });

  test("of Knative's webhooks, only those for ConfigMaps admit while they are down", async () => {
    const { objects } = await underEngine(engine, withIstio());
    const webhooks = objects
      .flatMap((object) => object.webhooks ?? [])
      .filter(({ name }) => name.endsWith('.knative.dev'));
    expect(names(webhooks.filter(({ failurePolicy }) => failurePolicy !== 'Fail')).sort()).toEqual([
      'config.webhook.istio.networking.internal.knative.dev',
      'config.webhook.serving.knative.dev',
    ]);
  });

  test.each([
    ['1.15', []],
    ['1.16', ['net-istio-webhook', 'webhook']],
  ])('the webhooks of %s that give up their namespace ownership are %j', async (version, expected) => {
    const { objects } = await underEngine(engine, `version: "${version}"`, withIstio());
    const told = objects.filter((object) =>
      JSON.stringify(podTemplateOf(object) ?? '').includes('WEBHOOK_DISABLE_NAMESPACE_OWNERSHIP'),
    );
    expect(names(told).sort()).toEqual(expected);
  });

  test('a setting that is read only at start rolls its readers, and not the gateway', async () => {
    const before = await underEngine(engine, KOURIER);
    const after = await underEngine(engine, KOURIER, 'leaderElection: {buckets: 3}');
    const rolls = (name: string) =>
      JSON.stringify(before.find('Deployment', name).spec) !==
      JSON.stringify(after.find('Deployment', name).spec);
    expect(['controller', 'net-kourier-controller', '3scale-kourier-gateway'].map(rolls)).toEqual([
      true,
      true,
      false,
    ]);
  });

  test.each([
    ['', /ingress.istio.install: .* cannot run istioctl[^]*install: manifest[^]*install: existing/],
    [`${KOURIER}\ndomain: sslip.io`, /domain: .* cannot compute sslip.io/],
    [
      'ingress: {istio: {install: existing}, service: {type: NodePort}}',
      /ingress.service: .* existing gateway/,
    ],
  ])('%j is refused', async (settings, message) => {
    expect(await problemsOf(`version: 1.22.1\n${GITOPS[engine]}\n${settings}`)).toEqual([
      expect.stringMatching(message),
    ]);
  });
});

test.each([
  ['{engine: argocd}', /gitops.repository: Argo CD needs/],
  [
    '{engine: argocd, repository: "https://me:hunter2@git.example.com/a"}',
    /^(?!.*hunter2).*gitops.repository: the URL holds a credential/s,
  ],
  ['{engine: flux, revision: dev}', /gitops.revision/],
])('gitops: %s is refused', async (gitops, message) => {
  expect(await problemsOf(`version: 1.22.1\n${KOURIER}\ngitops: ${gitops}`)).toEqual([
    expect.stringMatching(message),
  ]);
});

describe('for Flux', () => {
  test('each phase follows the one before, from a copy of its own file', async () => {
    const { files, read } = await underEngine('flux', withIstio());
    const phases = Object.keys(files)
      .filter((path) => !path.includes('/') && path.endsWith('.yaml'))
      .sort();
    const kustomizations = read('flux.yaml');
    expect(kustomizations).toHaveLength(phases.length);
    kustomizations.forEach(({ spec }, index) => {
      const folder = spec.path.replace('./knative/prod/', '');
      expect(files[`${folder}/${phases[index]}`]).toBe(files[phases[index]!]);
      expect(spec.dependsOn).toEqual(
        index > 0 ? [{ name: kustomizations[index - 1].metadata.name }] : undefined,
      );
    });
  });

  test('pruning is on, but never for CRDs or namespaces', async () => {
    const { objects, read } = await underEngine('flux', withIstio());
    expect(names(read('flux.yaml').filter(({ spec }) => !spec.prune))).toEqual([
      'knative-crds',
      'knative-namespaces',
    ]);
    expect(
      objects.filter(
        ({ metadata }) => metadata.annotations?.['kustomize.toolkit.fluxcd.io/prune'] === 'disabled',
      ),
    ).toEqual(kept(objects));
  });

  test.each([
    ['', ['knative-workloads', 'knative-resources']],
    [INTERNAL_TLS, ['knative-resources']],
  ])('with %j the activator is awaited by %j', async (settings, expected) => {
    const kustomizations = (await underEngine('flux', withIstio(), settings)).read('flux.yaml');
    const awaiting = (name: string) =>
      names(kustomizations.filter(({ spec }) => names(spec.healthChecks ?? []).includes(name)));
    expect(awaiting('activator')).toEqual(expected);
    expect([awaiting('istiod')[0], awaiting('webhook')[0]]).toEqual([
      'knative-dependencies',
      'knative-workloads',
    ]);
  });

  test.each([
    ['path: /a//b/', 'flux-system', './a/b/extras/gitops/10-crds'],
    ['path: ., repository: fleet', 'fleet', './extras/gitops/10-crds'],
    ['repository: "ssh://git@git.example.com/a"', 'flux-system', './dist/extras/gitops/10-crds'],
  ])('with %s the source is %s at %s', async (settings, name, path) => {
    const text = (
      await synthesized(`version: 1.22.1\n${KOURIER}\ngitops: {engine: flux, ${settings}}`)
    ).files()['extras/gitops/flux.yaml'];
    expect(parseYaml(text!, 'flux.yaml')[0]).toMatchObject({ spec: { sourceRef: { name }, path } });
  });
});

describe('for Argo CD', () => {
  const waveOf = (object: any) => Number(object.metadata.annotations['argocd.argoproj.io/sync-wave']);

  test('waves follow the dependencies, and what may never be healthy holds up nothing', async () => {
    const { objects, find } = await underEngine('argocd', withIstio());
    const waves = [
      find('CustomResourceDefinition', 'gateways.networking.istio.io'),
      find('Namespace', 'knative-serving'),
      find('Deployment', 'istiod'),
      find('ConfigMap', 'config-network'),
      find('Deployment', 'webhook'),
      find('Gateway', 'knative-ingress-gateway'),
      find('Service', 'istio-ingressgateway'),
    ].map(waveOf);
    expect(waves).toEqual([...new Set(waves)].sort());
    expect(Math.max(...objects.map(waveOf))).toBe(waves.at(-1));
    expect(waveOf(find('HorizontalPodAutoscaler', 'webhook'))).toBe(waves.at(-1));
  });

  test("with internal TLS the activator is in its Certificate's wave", async () => {
    const { find } = await underEngine('argocd', KOURIER, INTERNAL_TLS);
    expect(waveOf(find('Deployment', 'activator'))).toBe(
      waveOf(find('Certificate', 'routing-serving-certs')),
    );
  });

  test('CRDs and namespaces outlive pruning and the Application', async () => {
    const { objects } = await underEngine('argocd', withIstio());
    expect(
      objects.filter(({ metadata }) =>
        metadata.annotations['argocd.argoproj.io/sync-options']?.endsWith('Prune=false,Delete=false'),
      ),
    ).toEqual(kept(objects));
  });

  test("the Application ignores controllers' fields, and still syncs Istio's rules and fixed counts", async () => {
    const [{ spec }] = (await underEngine('argocd', withIstio())).read('application.yaml');
    expect(spec.syncPolicy.syncOptions).toContain('RespectIgnoreDifferences=true');
    const ignored = (kind: string, name: string) => {
      const entry = spec.ignoreDifferences.find((each: any) => each.kind === kind && each.name === name);
      return entry?.jsonPointers ?? entry?.jqPathExpressions;
    };
    expect(ignored('MutatingWebhookConfiguration', 'webhook.serving.knative.dev')).toContain(
      '.webhooks[]?.rules',
    );
    expect(ignored('ValidatingWebhookConfiguration', 'istio-validator-istio-system')).toEqual([
      '.webhooks[]?.clientConfig.caBundle',
      '.webhooks[]?.failurePolicy',
    ]);
    expect(ignored('Secret', 'webhook-certs')).toEqual(['/data']);
    expect(ignored('ClusterRole', 'knative-serving-admin')).toEqual(['/rules']);
    expect([ignored('Deployment', 'activator'), ignored('Deployment', 'autoscaler')]).toEqual([
      ['/spec/replicas'],
      undefined,
    ]);
  });

  test('objects are applied on the server, but for custom resources, whose defaults would be drift', async () => {
    const { objects, read } = await underEngine('argocd', KOURIER);
    expect(read('application.yaml')[0].spec.syncPolicy.syncOptions).not.toContain('ServerSideApply=true');
    const onClient = objects.filter(
      ({ metadata }) =>
        !metadata.annotations['argocd.argoproj.io/sync-options']?.includes('ServerSideApply=true'),
    );
    expect(onClient.map(({ kind }) => kind).sort()).toEqual(['Certificate', 'Image']);
  });

  test('the ApplicationSet gives each cluster its own folder, and preserves resources', async () => {
    const [{ spec }] = (await underEngine('argocd', KOURIER)).read('application-set.yaml');
    expect(spec.syncPolicy).toEqual({ preserveResourcesOnDeletion: true });
    expect(spec.template.spec).toMatchObject({
      source: { path: 'knative/{{.name}}' },
      destination: { server: '{{.server}}' },
    });
  });
});
