import { valueAt } from '../../core/field-path.js';
import { groupOf, isKind, ofKind, type Manifest } from '../../core/manifest.js';
import { isCustomResource, PHASE_LABEL, type Phase } from '../../core/markers.js';
import { CERT_MANAGER } from '../../releases/third-parties/cert-manager.js';
import { anyPodTemplateOf } from '../base/edit/containers.js';

/** Kinds that become healthy only once pods run. In an earlier phase, Flux or Argo CD would wait for them for ever. */
const WITH_WORKLOADS = [
  'APIService',
  'HorizontalPodAutoscaler',
  'Ingress',
  'MutatingWebhookConfiguration',
  'PersistentVolumeClaim',
  'PodDisruptionBudget',
  'ValidatingWebhookConfiguration',
];

/** Labels each object with its place in the order of an install, unless its author has. */
export function assignPhases(objects: readonly Manifest[]): void {
  for (const object of objects) {
    object.metadata.labels = { [PHASE_LABEL]: phaseFor(object, objects), ...object.metadata.labels };
  }
}

function phaseFor(object: Manifest, all: readonly Manifest[]): Phase {
  if (isKind(object, 'CustomResourceDefinition')) return 'crds';
  if (isKind(object, 'Namespace')) return 'namespaces';
  if (isCustomResource(object)) return isNeededByPods(object, all) ? 'config' : 'resources';
  if (isKind(object, 'Job')) return 'jobs';
  const isBalanced = isKind(object, 'Service') && object.spec?.type === 'LoadBalancer';
  if (anyPodTemplateOf(object) || isBalanced || WITH_WORKLOADS.includes(object.kind)) return 'workloads';
  // Other projects' pods may need these too.
  return isKind(object, 'Secret') || object.kind === 'PriorityClass' ? 'dependencies' : 'config';
}

/** A custom resource that leads to a Secret, and whose controller runs before any workload does. */
function isNeededByPods(object: Manifest, all: readonly Manifest[]): boolean {
  const group = groupOf(object);
  if (ofKind(all, 'CustomResourceDefinition').some(({ spec }) => spec?.group === group)) return false;
  if (group !== CERT_MANAGER.apiGroup) return object.kind.includes('Secret');
  // An ACME challenge may need the gateway, so those wait.
  if (object.kind !== 'Certificate') return valueAt(object, ['spec', 'acme']) === undefined;
  const secretName = valueAt(object, ['spec', 'secretName']);
  return all
    .filter(({ metadata }) => metadata.namespace === object.metadata.namespace)
    .flatMap((other) => anyPodTemplateOf(other)?.spec?.volumes ?? [])
    .some(({ secret }) => secret && secret.secretName === secretName);
}
