import { isKind, isRecord, podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { canonicalQuantity } from './canonical-quantity.js';

type Fields = Record<string, unknown>;

/** Defaults within maps and lists that one manager owns as a whole, by the key that holds them. */
const DEFAULTS = new Map<string, Fields>([
  ['fieldRef', { apiVersion: 'v1' }],
  ['resourceFieldRef', { divisor: '0' }],
  ['serviceAccountToken', { expirationSeconds: 3600 }],
  ['rules', { scope: '*' }],
]);

/** Values that are not stored at all. */
const UNSTORED = new Map<string, Fields>([
  ['env', { value: '' }],
  ['tolerations', { key: '', value: '', effect: '' }],
  ['volumeMounts', { readOnly: false }],
  ['subjects', { apiGroup: '' }],
  ...['livenessProbe', 'readinessProbe', 'startupProbe'].map(
    (key) => [key, { initialDelaySeconds: 0 }] as const,
  ),
]);

const AMOUNTS = ['limits', 'requests', 'default', 'defaultRequest', 'hard'];

/**
 * Writes an object as the API server stores it, in place. Server-side apply compares what is sent with what is
 * stored, so a missing default or `1000m` for `1` is a conflict with any other manager, and drift to a diff.
 */
export function toStoredForm(object: Manifest): void {
  if (isKind(object, 'CustomResourceDefinition')) {
    if (object.spec.preserveUnknownFields === false) delete object.spec.preserveUnknownFields;
  } else if (isKind(object, 'LimitRange')) {
    for (const item of object.spec?.limits ?? []) {
      if (item.default) item.defaultRequest = { ...item.default, ...item.defaultRequest };
    }
    visit(object.spec, 'spec');
  } else if (isKind(object, 'ResourceQuota')) {
    visit(object.spec, 'spec');
  } else if (isKind(object, 'RoleBinding') || isKind(object, 'ClusterRoleBinding')) {
    for (const subject of object.subjects ?? []) {
      if (subject.kind !== 'ServiceAccount') subject.apiGroup ||= 'rbac.authorization.k8s.io';
    }
    visit(object.subjects, 'subjects');
  } else {
    visit(podTemplateOf(object)?.spec ?? object.webhooks, '');
  }
}

function visit(value: unknown, key: string): void {
  if (Array.isArray(value)) for (const item of value) visit(item, key);
  if (!isRecord(value)) return;
  for (const [field, byDefault] of Object.entries(DEFAULTS.get(key) ?? {})) value[field] ??= byDefault;
  for (const [field, item] of Object.entries(value)) {
    // A LimitRange's `limits` is a list of items with a type, not a map of amounts.
    const isAmount =
      (AMOUNTS.includes(key) && field !== 'type') || field === 'divisor' || field === 'sizeLimit';
    if (isAmount && (typeof item === 'string' || typeof item === 'number'))
      value[field] = canonicalQuantity(item);
    else if (item === UNSTORED.get(key)?.[field]) delete value[field];
    else visit(item, field);
  }
}
