import { isKind, isRecord, podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { parseQuantity } from '../../../core/quantity.js';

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

const BINARY = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const DECIMAL = ['m', '', 'k', 'M', 'G', 'T', 'P', 'E'];

/** A quantity as the API server writes it back: in the same family of units, the largest that needs no fraction. */
export function canonicalQuantity(quantity: string | number): string {
  const text = String(quantity);
  const value = parseQuantity(text);
  if (!Number.isFinite(value)) return text;
  if (value === 0) return '0';
  if (text.endsWith('i') && Number.isInteger(value) && value >= 1024) {
    const [digits, step] = reduce(BigInt(value), 1024n, BINARY.length);
    return `${digits}${BINARY[step]}`;
  }
  const thousandths = Number.isInteger(value)
    ? BigInt(value) * 1000n
    : BigInt(Math.ceil(Number((value * 1000).toPrecision(15))));
  const [digits, step] = reduce(thousandths, 1000n, DECIMAL.length);
  const hasExponent = /e[+-]?\d/i.test(text) && step !== 1;
  return `${digits}${hasExponent ? `e${(step - 1) * 3}` : DECIMAL[step]}`;
}

function reduce(amount: bigint, base: bigint, steps: number, step = 0): [bigint, number] {
  return step + 1 < steps && amount % base === 0n
    ? reduce(amount / base, base, steps, step + 1)
    : [amount, step];
}
