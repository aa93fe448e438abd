import type { Manifest, ObjectRef } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import type { WebhookSample } from '../../../releases/third-parties/descriptor.js';
import { THIRD_PARTIES } from '../../../releases/third-parties/index.js';
import { RESTRICTED_CONTEXT } from '../../kube/pods.js';
import type { AdmissionRule, Webhook } from '../../kube/webhooks.js';

export const PROBE_NAME = `${MANAGER}-probe`;
// A dry run pulls nothing.
const CONTAINER = { image: 'registry.invalid/probe:1' };
const LABELS = { app: PROBE_NAME };
export const PROBE_POD = {
  containers: [{ ...CONTAINER, name: 'probe', securityContext: RESTRICTED_CONTEXT }],
};

/** A small valid object of each kind that one of the webhooks admits. */
const SAMPLES: readonly WebhookSample[] = [
  {
    group: 'serving.knative.dev',
    version: 'v1',
    resource: 'services',
    kind: 'Service',
    spec: { template: { spec: { containers: [CONTAINER] } } },
  },
  {
    group: 'serving.knative.dev',
    version: 'v1beta1',
    resource: 'domainmappings',
    kind: 'DomainMapping',
    name: `${PROBE_NAME}.example.com`,
    spec: { ref: { apiVersion: 'serving.knative.dev/v1', kind: 'Service', name: PROBE_NAME } },
  },
  { group: '', version: 'v1', resource: 'configmaps', kind: 'ConfigMap' },
  {
    group: 'apps',
    version: 'v1',
    resource: 'deployments',
    kind: 'Deployment',
    spec: { selector: { matchLabels: LABELS }, template: { metadata: { labels: LABELS }, spec: PROBE_POD } },
  },
  ...THIRD_PARTIES.flatMap(({ webhookSamples }) => webhookSamples),
];

/** Every object that `probeFor` may give. */
export function everyProbe(namespace: string): ObjectRef[] {
  return SAMPLES.map((sample) => refOfSample(sample, namespace));
}

function refOfSample(
  { group, version, kind, name = PROBE_NAME }: WebhookSample,
  namespace: string,
): ObjectRef {
  return { apiVersion: group ? `${group}/${version}` : version, kind, metadata: { name, namespace } };
}

/** An object whose creation the API server must put to this webhook, if we know one. */
export function probeFor({ rules = [], objectSelector }: Webhook, namespace: string): Manifest | undefined {
  const sample = SAMPLES.find(({ group, resource }) =>
    (rules as AdmissionRule[]).some(
      ({ apiGroups = [], resources = [] }) =>
        apiGroups.includes(group) &&
        resources.some((name) => [resource, '*'].includes(name.replace(/\/\*$/, ''))),
    ),
  );
  if (!sample) return undefined;
  const ref = refOfSample(sample, namespace);
  const required = (objectSelector?.matchExpressions ?? [])
    .filter(({ operator }) => operator === 'In' || operator === 'Exists')
    .map(({ key, values }): [string, string] => [key, values?.[0] ?? PROBE_NAME]);
  const labels = { ...objectSelector?.matchLabels, ...Object.fromEntries(required) };
  return { ...ref, metadata: { ...ref.metadata, labels }, spec: sample.spec };
}
