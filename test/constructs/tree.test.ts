import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { ApiObject, JsonPatch, Testing, Yaml } from 'cdk8s';
import { k8s } from '../../constructs/base/k8s.js';
import { Knative, type KnativeProps } from '../../constructs/index.js';
import { PLAN_ANNOTATION } from '../../core/markers.js';
import { PeerAuthentication } from '../../imports/security.istio.io.js';
import { ROOT } from '../support/files.js';

const fixture = (name: string) => join(ROOT, 'test/fixtures', name);
const ACTIVATOR = 'core/apps--Deployment--knative-serving--activator';
const NAMESPACE = 'core/--Namespace----knative-serving';
const CONTAINER = '/spec/template/spec/containers/0';
const mirrors = { '*': 'mirror.test' };

function install(props: Partial<KnativeProps> = {}) {
  const thirdParty = {
    istio: Yaml.load(fixture('istio.yaml')),
    contour: Yaml.load(fixture('contour.yaml')),
    certManager: Yaml.load(fixture('cert-manager.yaml')),
  };
  return new Knative(Testing.chart(), 'knative', { version: '1.22', thirdParty, ...props });
}

const find = (scope, path: string) =>
  path.split('/').reduce((parent, id) => parent?.node.tryFindChild(id), scope);

function plannedImages(knative: Knative): { source: string; target: string }[] {
  const namespace = Testing.synth(find(knative, NAMESPACE).chart).find(
    ({ metadata }) => metadata.annotations?.[PLAN_ANNOTATION],
  );
  return JSON.parse(namespace.metadata.annotations[PLAN_ANNOTATION]).plan.images;
}

function variedInstalls() {
  const domain = 'a.example.com';
  return [
    install({
      domain,
      extensions: { hpa: true },
      highAvailability: { replicas: 2 },
      platform: 'openshift',
      ingress: { istio: { install: 'manifest', sidecarInjection: true, injectNamespaces: ['t'] } },
      tls: { selfSigned: true, certManager: { install: 'manifest' } },
      guardrails: { namespaces: ['t', 'u'], quota: { requests: { cpu: 4 } } },
      gitops: { engine: 'flux' },
    }),
    install({
      version: '1.13',
      domain,
      ingress: { provider: 'contour' },
      tls: { acme: { email: 'a@example.com' } },
    }),
    install({
      version: '1.12',
      domain,
      ingress: { provider: 'kourier', kourier: { namespace: 'e' } },
      tls: { provider: 'http01' },
    }),
    install({ ingress: { provider: 'gateway-api' } }),
    install({
      ingress: { provider: 'kourier' },
      networkPolicies: { enabled: true },
      monitoring: { prometheus: true },
      tls: { internal: true },
      manifests: [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'own' } }],
    }),
  ];
}

test('every component is a property of its install', () => {
  for (const knative of variedInstalls()) {
    const lacking = knative.components.filter((component) => !Object.values(knative).includes(component));
    expect(lacking.map(String)).toEqual([]);
  }
});

test('every construct path of the first release resolves', () => {
  const installs = variedInstalls();
  const paths = readFileSync(fixture('construct-paths.txt'), 'utf8').trim().split('\n');
  expect(paths).toContain(ACTIVATOR);
  expect(paths.filter((path) => !installs.some((knative) => find(knative, path)))).toEqual([]);
});

test('each object is of the generated class of its kind', () => {
  const knative = install({ highAvailability: { replicas: 2 } });
  // `instanceof` holds for every ApiObject, whatever its class.
  const classOf = (object) => object.constructor;
  const objects = knative.node.findAll().filter((construct) => construct instanceof ApiObject);
  expect(objects.filter((object) => classOf(object).GVK?.kind !== object.kind).map(String)).toEqual([]);
  expect(classOf(find(knative, ACTIVATOR))).toBe(k8s.KubeDeployment);
  expect(objects.map(classOf)).toContain(PeerAuthentication);
});

test('a patch may set a quantity as text, and a field that the class does not know', () => {
  const activator = find(install(), ACTIVATOR);
  activator.addJsonPatch(
    JsonPatch.replace(`${CONTAINER}/resources/requests/cpu`, '1'),
    JsonPatch.add(`${CONTAINER}/lifecycle`, { preStop: { sleep: { seconds: 5 } } }),
  );
  expect(activator.toJson().spec.template.spec.containers[0]).toMatchObject({
    resources: { requests: { cpu: '1' } },
    lifecycle: { preStop: { sleep: { seconds: 5 } } },
  });
});

test("the plan lists a patched image in place of the old one, and keeps the others' sources", () => {
  const knative = install({ registry: { mirrors } });
  const before = plannedImages(knative);
  find(knative, ACTIVATOR).addJsonPatch(JsonPatch.replace(`${CONTAINER}/image`, 'own.test/activator:1'));
  const kept = before.filter(({ source }) => !source.includes('/activator'));
  expect(kept).toHaveLength(before.length - 1);
  expect(plannedImages(knative)).toEqual([
    ...kept,
    { source: 'own.test/activator:1', target: 'own.test/activator:1' },
  ]);
});

test('the plan follows objects that are added to a component or removed from it', () => {
  const knative = install();
  const spec = { template: { spec: { containers: [{ name: 'warm', image: 'own.test/warm:1' }] } } };
  new k8s.KubeJob(find(knative, 'core'), 'warm', { spec });
  find(knative, 'core').node.tryRemoveChild(find(knative, ACTIVATOR).node.id);
  const sources = plannedImages(knative).map(({ source }) => source);
  expect(sources).toContain('own.test/warm:1');
  expect(sources.join()).not.toContain('/activator');
});

test('the Namespace that carries the plan takes escape hatches too', () => {
  const knative = install();
  const before = plannedImages(knative);
  find(knative, NAMESPACE).metadata.addLabel('team', 'platform');
  expect(find(knative, 'core').manifests[0].metadata.labels.team).toBe('platform');
  find(knative, NAMESPACE).addJsonPatch(JsonPatch.add('/metadata/annotations/owner', 'us'));
  expect(plannedImages(knative)).toEqual(before);
  expect(find(knative, NAMESPACE).toJson().metadata.annotations.owner).toBe('us');
});

test('registry.strict refuses an image that an escape hatch takes off the mirror', () => {
  const knative = install({ registry: { mirrors, strict: true } });
  expect(plannedImages(knative)).not.toEqual([]);
  find(knative, ACTIVATOR).addJsonPatch(JsonPatch.replace(`${CONTAINER}/image`, 'own.test/activator:1'));
  expect(() => plannedImages(knative)).toThrow(/not a mirror:\s+own.test\/activator:1/);
});
