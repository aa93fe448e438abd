import { describe, expect, test } from '@jest/globals';
import { ApiObject, Testing } from 'cdk8s';
import { folderFiles, Knative } from '../../../../api/library.js';
import { parseManifests } from '../../../../core/yaml.js';
import { deferrable } from '../../../../synth/helm/layout.js';
import { objectsForHelm } from '../../../../synth/helm/objects.js';
import { synthesized } from '../../../support/synth.js';
import { underEngine } from './support.js';

const KOURIER = { ingress: { provider: 'kourier' } };
const WAVE = 'argocd.argoproj.io/sync-wave';
const OPTIONS = 'argocd.argoproj.io/sync-options';
const PRUNE = 'kustomize.toolkit.fluxcd.io/prune';
const LAST_WAVE = 6;

const object = (apiVersion, kind, name, fields: any = {}) => ({
  apiVersion,
  kind,
  ...fields,
  metadata: { name, ...fields.metadata },
});
const secret = (name, data?) => object('v1', 'Secret', name, { data });
const pod = (more = {}) => ({ containers: [{ name: 'a', image: 'example.com/a:1' }], ...more });
const deployment = (name, volumes?) => {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: pod({ volumes }) };
  return object('apps/v1', 'Deployment', name, { spec: { selector: { matchLabels: labels }, template } });
};
const service = (name, spec?) =>
  object('serving.knative.dev/v1', 'Service', name, { spec: { template: { spec: pod(spec) } } });
const ofCertManager = (kind, name, spec) => object('cert-manager.io/v1', kind, name, { spec });
const certificate = (name, issuer) =>
  ofCertManager('Certificate', name, { secretName: name, issuerRef: { name: issuer } });
const webhooks = (name, ...all) =>
  object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', name, { webhooks: all });
const mounting = (secretName) => [{ name: 'a', secret: { secretName } }];

const under = (engine, config) =>
  underEngine(
    engine,
    ...Object.entries({ ...KOURIER, ...config }).map(([key, value]) => `${key}: ${JSON.stringify(value)}`),
  );
async function forHelm(config) {
  const { installation } = await synthesized(JSON.stringify({ version: '1.22', ...KOURIER, ...config }));
  return { objects: objectsForHelm(installation) as any[], settings: installation.settings };
}
const ownNames = (objects: any[]) =>
  objects
    .filter(({ metadata }) => metadata.labels['cdk8s-knative/component'] === 'manifests')
    .map(({ metadata }) => metadata.name)
    .sort();

describe('a removal', () => {
  const DATA = { a: 'YQ==' };
  const kept = [
    object('v1', 'Namespace', 'team'),
    object('v1', 'PersistentVolumeClaim', 'claim'),
    object('v1', 'PersistentVolume', 'volume'),
    object('snapshot.storage.k8s.io/v1', 'VolumeSnapshot', 'snapshot', { metadata: { namespace: 'team' } }),
    service('shop', { serviceAccountName: 'account', volumes: mounting('mounted') }),
    object('serving.knative.dev/v1beta1', 'DomainMapping', 'shop.example.com'),
    object('eventing.knative.dev/v1', 'Broker', 'broker', {
      spec: { config: { kind: 'ConfigMap', name: 'channel' } },
    }),
    object('v1', 'ConfigMap', 'channel'),
    object('v1', 'ServiceAccount', 'account', { imagePullSecrets: [{ name: 'login' }] }),
    secret('login', DATA),
    secret('mounted', DATA),
    secret('filled-later'),
    object('v1', 'ConfigMap', 'marked', { metadata: { labels: { [PRUNE]: 'disabled' } } }),
  ];
  const others = [
    secret('unused', DATA),
    deployment('worker'),
    object('eventing.knative.dev/v1beta2', 'EventType', 'type'),
  ];
  const config = { manifests: [...kept, ...others] };

  test.each([
    ['Flux', () => under('flux', config), PRUNE, 'disabled'],
    ['Argo CD', () => under('argocd', config), OPTIONS, 'Prune=false,Delete=false'],
    ['Helm', () => forHelm(config), 'helm.sh/resource-policy', 'keep'],
  ])('by %s keeps data, what takes traffic and what that uses', async (_, build, key, value) => {
    const marked = (await build()).objects.filter(({ metadata }) =>
      metadata.annotations?.[key]?.endsWith(value),
    );
    expect(ownNames(marked)).toEqual(kept.map(({ metadata }) => metadata.name).sort());
  });

  test("follows the object's own annotation", async () => {
    const annotations = {
      [PRUNE]: 'enabled',
      [OPTIONS]: 'Prune=true,Validate=false',
      'helm.sh/resource-policy': 'delete',
    };
    const own = { manifests: [{ ...service('shop'), metadata: { name: 'shop', annotations } }] };
    const [flux, argo, helm] = [await under('flux', own), await under('argocd', own), await forHelm(own)].map(
      ({ objects }) => objects.find(({ metadata }) => metadata.name === 'shop').metadata.annotations,
    );
    expect([flux, helm]).toEqual([annotations, annotations]);
    expect(argo).toEqual({
      ...annotations,
      [OPTIONS]: 'Prune=true,Validate=false,Delete=false',
      [WAVE]: '6',
    });
  });

  test("follows a patch of Argo CD's options, which leaves server-side apply on", async () => {
    const target = { kind: 'CustomResourceDefinition', name: 'services.serving.knative.dev' };
    const patches = [{ target, merge: { metadata: { annotations: { [OPTIONS]: 'Prune=true' } } } }];
    const { objects } = await under('argocd', { patches });
    expect(objects.find(({ metadata }) => metadata.name === target.name).metadata.annotations[OPTIONS]).toBe(
      'Prune=true,ServerSideApply=true',
    );
  });

  test("keeps those of an app's own charts, which come in the last wave", () => {
    const chart = Testing.chart();
    const gitops = { engine: 'argocd', repository: 'https://git.example.com/a' } as const;
    const knative = new Knative(chart, 'knative', {
      version: '1.22',
      ingress: { provider: 'kourier' },
      gitops,
    });
    new ApiObject(chart, 'shop', service('shop'));
    const [, text] = Object.entries(folderFiles(knative)).find(([path]) => path.endsWith('apps.yaml'))!;
    expect(parseManifests(text, 'apps')[0]!.metadata.annotations).toMatchObject({
      [OPTIONS]: 'Prune=false,Delete=false',
      [WAVE]: String(LAST_WAVE),
    });
  });
});

describe('what may wait for the gateway or an issuer', () => {
  const early = [
    ofCertManager('Issuer', 'root', { selfSigned: {} }),
    certificate('operator-tls', 'root'),
    deployment('operator', mounting('operator-tls')),
    object('v1', 'Service', 'operator-webhook', { spec: { selector: { app: 'operator' } } }),
    webhooks('operator-checks', {
      name: 'a.example.com',
      clientConfig: { service: { name: 'operator-webhook', namespace: 'knative-serving' } },
    }),
  ];
  const awaited = [
    certificate('public-tls', 'knative-issuer'),
    deployment('web', mounting('public-tls')),
    object('v1', 'PersistentVolumeClaim', 'claim'),
    object('v1', 'Service', 'balanced', { spec: { type: 'LoadBalancer' } }),
  ];
  const resources = [
    service('shop'),
    ofCertManager('Issuer', 'acme', { acme: {} }),
    certificate('shop-tls', 'acme'),
  ];
  const config = {
    domain: 'example.com',
    tls: { acme: { email: 'a@example.com' } },
    manifests: [...early, ...awaited, ...resources],
  };
  const namesOf = (objects) => objects.map(({ metadata }) => metadata.name).sort();

  test("is in Argo CD's last wave, with those two", async () => {
    const { objects, find } = await under('argocd', config);
    const last = objects.filter(({ metadata }) => Number(metadata.annotations[WAVE]) >= LAST_WAVE);
    expect(ownNames(last)).toEqual(namesOf([...awaited, ...resources]));
    expect(last).toEqual(
      expect.arrayContaining([find('Service', 'kourier'), find('ClusterIssuer', 'knative-issuer')]),
    );
    expect(new Set(last.map(({ metadata }) => metadata.annotations[WAVE])).size).toBe(1);
  });

  test("is not awaited by Flux before the issuer's phase", async () => {
    const specs = Object.fromEntries(
      (await under('flux', config)).read('flux.yaml').map(({ metadata, spec }) => [metadata.name, spec]),
    );
    const own = (name) =>
      specs[name].healthChecks.map((each) => each.name).filter((each) => /^(web|operator)$/.test(each));
    expect(specs['knative-config'].wait).toBe(false);
    expect([own('knative-workloads'), own('knative-resources')]).toEqual([['operator'], ['operator', 'web']]);
  });

  test("goes to Helm's last chart when it is new", async () => {
    const { objects, settings } = await forHelm(config);
    const deferred = [...deferrable(objects, settings)].filter(([, isLate]) => isLate).map(([each]) => each);
    expect(namesOf(deferred)).toEqual([...namesOf(awaited), 'kourier'].sort());
  });

  test('a CA of your own is issued before the activator is awaited', async () => {
    const manifests = [
      ofCertManager('ClusterIssuer', 'root', { selfSigned: {} }),
      certificate('ca', 'root'),
      ofCertManager('ClusterIssuer', 'knative-selfsigned-issuer', { ca: { secretName: 'ca' } }),
    ];
    const { objects, find } = await under('argocd', { tls: { internal: true }, manifests });
    const waveOf = ({ metadata }) => Number(metadata.annotations[WAVE]);
    expect(
      ownNames(objects.filter((each) => waveOf(each) < waveOf(find('Deployment', 'activator')))),
    ).toEqual(namesOf(manifests));
  });

  test('a Service that a patch makes a load balancer is last too', async () => {
    const patches = [
      { target: { kind: 'Service', name: 'kourier-internal' }, merge: { spec: { type: 'LoadBalancer' } } },
    ];
    const { find } = await under('argocd', { patches });
    expect(find('Service', 'kourier-internal').metadata.annotations[WAVE]).toBe(String(LAST_WAVE));
  });
});

describe('Argo CD ignores', () => {
  async function ignoredIn(config) {
    const built = await under('argocd', config);
    const [{ spec }] = built.read('application.yaml');
    const ignored = (name) => {
      const entry = spec.ignoreDifferences.find((each) => each.name === name);
      return entry?.jsonPointers ?? entry?.jqPathExpressions;
    };
    return { ...built, ignored };
  }

  test("nothing of a user's Secret or webhook that only they write", async () => {
    const rules = [{ operations: ['CREATE'] }];
    const { ignored } = await ignoredIn({
      manifests: [
        secret('full', { a: 'YQ==' }),
        secret('empty'),
        webhooks('own', { name: 'a.example.com', rules, clientConfig: { caBundle: 'YQ==' } }),
        webhooks(
          'mixed',
          { name: 'a.example.com', rules, clientConfig: { caBundle: 'YQ==' } },
          { name: 'b.example.com', rules, clientConfig: {} },
        ),
        webhooks('kafka', { name: 'validation.webhook.kafka.eventing.knative.dev', clientConfig: {} }),
      ],
    });
    expect(['full', 'empty', 'own'].map(ignored)).toEqual([undefined, undefined, undefined]);
    expect(ignored('mixed')).toEqual([
      '.webhooks[]? | select(.name == "b.example.com") | .clientConfig.caBundle',
    ]);
    expect(ignored('kafka')).toContain('.webhooks[]?.rules');
  });

  test('no selector that a patch sets, which gets the term that Knative would add', async () => {
    const name = 'webhook.serving.knative.dev';
    const term = { key: 'team', operator: 'Exists' };
    const merge = { webhooks: [{ name, namespaceSelector: { matchExpressions: [term] } }] };
    const { ignored, find } = await ignoredIn({
      patches: [{ target: { kind: 'MutatingWebhookConfiguration', name }, merge }],
    });
    expect(ignored(name)).not.toContain('.webhooks[]?.namespaceSelector');
    expect(find('MutatingWebhookConfiguration', name).webhooks[0].namespaceSelector.matchExpressions).toEqual(
      [{ key: 'webhooks.knative.dev/exclude', operator: 'DoesNotExist' }, term],
    );
  });
});
