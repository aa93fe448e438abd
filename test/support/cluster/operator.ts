import { readFileSync } from 'node:fs';
import { parseManifests } from '../../../core/yaml.js';
import { upstreamPath } from '../upstream.js';
import { eventually } from './eventually.js';
import type { Cluster } from './index.js';

const NS = 'knative-serving';
const GROUP = 'operator.knative.dev';

/** Serving with Kourier from the official files, each object once, in an order in which they can be created. */
export function officialObjects(version: string): any[] {
  const read = (...path: [string, string, string]): any[] =>
    parseManifests(readFileSync(upstreamPath(...path), 'utf8'), path[2]);
  const objects = [
    ...read('serving', version, 'serving-core.yaml'),
    ...read('net-kourier', version, 'kourier.yaml'),
  ];
  objects.find(({ metadata }) => metadata.name === 'config-network').data['ingress-class'] =
    'kourier.ingress.networking.knative.dev';
  const rank = ({ kind, apiVersion }: any) =>
    kind === 'Namespace' ? 0 : apiVersion.includes('knative') ? 3 : /Webhook|Deployment/.test(kind) ? 2 : 1;
  return objects.toSorted((a, b) => rank(a) - rank(b));
}

/** The Operator's CRDs, its Deployment, and one object of each kind. No Operator runs. */
export async function addOperator({ api }: Cluster): Promise<any> {
  for (const name of ['knative-operator', 'knative-eventing', NS])
    await api.create(
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name } },
      { manager: 'kubectl-create' },
    );
  const labels = { name: 'knative-operator' };
  await api.create({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'knative-operator', namespace: 'knative-operator' },
    spec: {
      replicas: 2,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [{ name: 'knative-operator', image: 'a' }] } },
    },
  });
  const add = async (kind: string, name: string) => {
    const plural = `${kind.toLowerCase()}s`;
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    await api.create({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `${plural}.${GROUP}` },
      spec: {
        group: GROUP,
        scope: 'Namespaced',
        names: { kind, plural },
        versions: [{ name: 'v1beta1', served: true, storage: true, schema }],
      },
    });
    const metadata = { name, namespace: name, finalizers: [`${plural}.${GROUP}`] };
    return eventually(`${kind} is served`, () =>
      api.create({ apiVersion: `${GROUP}/v1beta1`, kind, metadata }),
    );
  };
  await add('KnativeEventing', 'knative-eventing');
  return add('KnativeServing', NS);
}

/** Creates the objects as the Operator 1.23.0 was seen to: all in one namespace, with its marks and its field manager. */
export async function installAsOperator(
  { api }: Cluster,
  owner: any,
  objects: readonly any[],
): Promise<void> {
  const {
    apiVersion,
    kind,
    metadata: { name, namespace, uid },
  } = owner;
  const { labels } = objects.find((object) => object.kind === 'Namespace').metadata;
  await api.patch('namespaces', namespace, { metadata: { labels } }, { manager: 'manifestival' });
  for (const official of objects.filter((object) => object.kind !== 'Namespace')) {
    const object = JSON.parse(JSON.stringify(official).replaceAll('"kourier-system"', `"${NS}"`));
    const { metadata } = object;
    metadata.labels = { ...metadata.labels, 'app.kubernetes.io/name': namespace };
    metadata.annotations = { ...metadata.annotations, manifestival: 'new' };
    if (metadata.namespace)
      metadata.ownerReferences = [
        { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true },
      ];
    const lastApplied = JSON.stringify(object);
    metadata.annotations['kubectl.kubernetes.io/last-applied-configuration'] = lastApplied;
    await eventually(`${metadata.name} is admitted`, () => api.create(object, { manager: 'manifestival' }));
  }
}
