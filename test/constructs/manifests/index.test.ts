import { describe, expect, test } from '@jest/globals';
import { Testing } from 'cdk8s';
import { join } from 'node:path';
import { loadConfig } from '../../../config/load.js';
import { Knative } from '../../../constructs/index.js';
import { isFromManifests, phaseOf } from '../../../core/markers.js';
import { toYamlStream } from '../../../core/yaml.js';
import { imagesOf, newPulls } from '../../../installer/knative/plan/images.js';
import { differencesOf } from '../../../installer/knative/plan/types.js';
import { portableFiles } from '../../../synth/portable.js';
import { folderWith } from '../../support/files.js';
import {
  actionsOf,
  afterApply,
  installationOf,
  liveObject,
  planFor,
  refusalsOf,
  surveyOf,
} from '../../support/survey.js';
import { problemsOf, synthesized } from '../../support/synth.js';

const object = (apiVersion: string, kind: string, name: string, body: object = {}) => ({
  apiVersion,
  kind,
  metadata: { name },
  ...body,
});
const POD = { containers: [{ name: 'main', image: 'example.com/own:1' }] };
const deployment = (name: string, pod: object = POD) =>
  object('apps/v1', 'Deployment', name, {
    spec: {
      selector: { matchLabels: { a: 'b' } },
      template: { metadata: { labels: { a: 'b' } }, spec: pod },
    },
  });
const CRD = object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'secretjars.example.com', {
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: 'SecretJar', plural: 'secretjars' },
    versions: [{ name: 'v1', served: true, storage: true }],
  },
});
const JAR = object('example.com/v1', 'SecretJar', 'jar');
const MAP = object('v1', 'ConfigMap', 'own');
const yamlOf = (config: object) =>
  JSON.stringify({ version: '1.22.0', ingress: { provider: 'kourier' }, ...config });
const ownOf = async (config: object) =>
  (await synthesized(yamlOf(config))).objects.filter(isFromManifests) as any[];

test('a path is relative to the file that names it, and a bundle carries the objects', async () => {
  const files = {
    'base/base.yaml': yamlOf({ manifests: ['own.yaml', JAR] }),
    'base/own.yaml': `\uFEFF---\n${toYamlStream([MAP, CRD])}---\n`.replaceAll('\n', '\r\n'),
    'own.yaml': 'not this one',
  };
  const { objects } = await synthesized('extends: base/base.yaml', files);
  expect(objects.filter(isFromManifests).map(({ kind }) => kind)).toEqual([CRD.kind, MAP.kind, JAR.kind]);

  const { config } = loadConfig(join(folderWith(files), 'base/base.yaml'));
  const { 'knative.yaml': carried, ...others } = Object.fromEntries(
    portableFiles(config, '1.22.0', []).map(({ path, content }) => [path, content]),
  );
  expect((await synthesized(carried as string, others)).objects).toEqual(objects);
});

test('each object has its phase and its namespace', async () => {
  const certManager = (kind: string, name: string, spec: object) =>
    object('cert-manager.io/v1', kind, name, { spec });
  const manifests = [
    JAR,
    object('batch/v1', 'Job', 'job', { spec: { template: { spec: POD } } }),
    certManager('ClusterIssuer', 'acme', { acme: {} }),
    certManager('ClusterIssuer', 'ca', { ca: {} }),
    certManager('Certificate', 'public', { secretName: 'public' }),
    certManager('Certificate', 'mounted', { secretName: 'mounted' }),
    object('external-secrets.io/v1', 'ClusterSecretStore', 'vault'),
    deployment('hook', { ...POD, volumes: [{ name: 'v', secret: { secretName: 'mounted' } }] }),
    object('v1', 'Secret', 'login'),
    CRD,
  ];
  const own = await ownOf({ manifests, namespace: 'kn' });
  expect(
    own.map((each) => `${phaseOf(each)} ${each.metadata.namespace ?? ''}/${each.metadata.name}`),
  ).toEqual([
    'crds /secretjars.example.com',
    'dependencies kn/login',
    'config /ca',
    'config kn/mounted',
    'config /vault',
    'workloads kn/hook',
    'resources kn/jar',
    'resources /acme',
    'resources kn/public',
    'jobs kn/job',
  ]);
});

test('a Secret is stored as data with a warning, and the namespace that istioctl makes comes before it', async () => {
  const secret = {
    ...object('v1', 'Secret', 's', { stringData: { k: 'välue' } }),
    metadata: { name: 's', namespace: 'istio-system' },
  };
  const { find, warnings } = await synthesized(yamlOf({ ingress: {}, manifests: [secret] }));
  expect(find('Secret', 's')).toEqual({
    ...object('v1', 'Secret', 's'),
    metadata: expect.anything(),
    data: { k: 'dsOkbHVl' },
  });
  expect(find('Namespace', 'istio-system').metadata.annotations).toEqual({ 'cdk8s-knative/shared': 'true' });
  expect(warnings.join()).toContain('Secret istio-system/s in manifests is written to the output');
});

test('mirrors and "*" reach every kind of pod, and settings by name none', async () => {
  const manifests = [
    { ...deployment('controller'), metadata: { name: 'controller', namespace: 'other' } },
    object('batch/v1', 'CronJob', 'cron', { spec: { jobTemplate: { spec: { template: { spec: POD } } } } }),
    object('serving.knative.dev/v1', 'Service', 'app', { spec: { template: { spec: POD } } }),
  ];
  const [controller, cron, app] = await ownOf({
    manifests,
    registry: { mirrors: { '*': 'mirror.example.com' }, images: { controller: 'example.com/knative:1' } },
    highAvailability: { replicas: 3 },
    workloads: { '*': { nodeSelector: { pool: 'a' } }, controller: { hostNetwork: true } },
  });
  const mirrored = {
    containers: [{ name: 'main', image: expect.stringMatching(/^mirror\.example\.com\/.*own:1$/) }],
  };
  const placed = { ...mirrored, nodeSelector: { pool: 'a' } };
  expect([controller.spec.template.spec, cron.spec.jobTemplate.spec.template.spec]).toEqual([placed, placed]);
  expect(controller.spec.replicas).toBeUndefined();
  expect(app.spec.template.spec).toEqual(mirrored);
});

test.each([
  [['missing.yaml'], /manifests\[0\].*missing.yaml: no such file/s],
  [['empty.yaml'], /holds no Kubernetes object/],
  [['https://example.com/a.yaml'], /a URL is not read/],
  [[MAP, { kind: 'ConfigMap' }], /manifests\[1\].*not a Kubernetes object/s],
  [[MAP, MAP], /holds ConfigMap knative-serving\/own twice/],
  [
    [object('v1', 'ConfigMap', 'config-network')],
    /has ConfigMap knative-serving\/config-network already.*patches/s,
  ],
  [[object('v1', 'Secret', 's', { stringData: { k: 1 } })], /not text/],
  [[{ ...MAP, metadata: { name: 'a', labels: { 'cdk8s-knative/phase': 'apps' } } }], /"apps" is no phase/],
])('%j is refused', async (manifests, expected) => {
  expect((await problemsOf(yamlOf({ manifests }), { 'empty.yaml': '# nothing\n' })).join('\n')).toMatch(
    expected,
  );
});

test('the library refuses a path', () => {
  expect(() => new Knative(Testing.chart(), 'k', { version: '1.22', manifests: ['a.yaml'] })).toThrow(
    /Yaml.load/,
  );
});

describe('a plan', () => {
  const NAMESPACE = object('v1', 'Namespace', 'team');
  const actionsWithout = async (lookups: object) => {
    const survey = afterApply(await installationOf({ manifests: [CRD, JAR, NAMESPACE, deployment('own')] }));
    const plan = await planFor(await installationOf(), survey, lookups);
    expect(refusalsOf(plan)).toEqual([]);
    return actionsOf(differencesOf(plan)).sort();
  };

  test('prunes what has left', async () => {
    expect(await actionsWithout({})).toEqual([
      `prune ${CRD.kind}/${CRD.metadata.name}`,
      'prune Deployment/own',
      'prune Namespace/team',
      'prune SecretJar/jar',
    ]);
  });

  test("keeps a Namespace and a CRD that hold others' objects", async () => {
    const theirs = async () => [
      liveObject({ ...JAR, metadata: { name: 'theirs', namespace: 'team' } }, 'kubectl'),
    ];
    expect((await actionsWithout({ customObjects: theirs, namespaceContents: theirs })).slice(2)).toEqual([
      `release ${CRD.kind}/${CRD.metadata.name}`,
      'release Namespace/team',
    ]);
  });

  test('proves only the images whose login it knows, also beside istioctl', async () => {
    const pod = (name: string) => ({ containers: [{ name, image: `example.com/${name}:1` }] });
    const manifests = [
      deployment('plain', pod('plain')),
      deployment('account', { ...pod('account'), serviceAccountName: 'mine' }),
      object('serving.knative.dev/v1', 'Service', 'app', { spec: { template: { spec: pod('app') } } }),
    ];
    const plan = await planFor(
      await installationOf({ ingress: {}, manifests }),
      afterApply(await installationOf({ ingress: {} })),
    );
    expect(imagesOf(newPulls(plan))).toEqual(['example.com/plain:1']);
  });

  test('takes over no object of the cluster without --adopt', async () => {
    const plan = await planFor(
      await installationOf({ manifests: [CRD] }),
      surveyOf([liveObject(CRD, 'kubectl')]),
    );
    expect(refusalsOf(plan).join()).toMatch(/secretjars.example.com was installed by other means/);
  });
});
