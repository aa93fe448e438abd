import { isRecord } from './manifest.js';
import { formatPath } from './problem.js';

/** Picks an item of a list by the values of its key fields: `{name: 'activator'}`. */
export type ItemKey = Readonly<Record<string, unknown>>;
export type FieldPath = readonly (string | ItemKey)[];

/** The API server fills in a port's protocol, which is part of its key. */
const DEFAULT_KEYS: ItemKey = { protocol: 'TCP' };

export function keyOfItem(item: unknown, names: readonly string[]): ItemKey {
  const fields = isRecord(item) ? item : {};
  return Object.fromEntries(names.map((name) => [name, fields[name] ?? DEFAULT_KEYS[name]]));
}

export function hasKey(item: unknown, key: ItemKey): boolean {
  const own = keyOfItem(item, Object.keys(key));
  return Object.entries(key).every(([name, value]) => own[name] === value);
}

/** The value at a path in data of unknown shape. */
export function valueAt(root: unknown, path: readonly (FieldPath[number] | number)[]): unknown {
  return path.reduce<unknown>((value, step) => {
    if (typeof step === 'object')
      return Array.isArray(value) ? value.find((item) => hasKey(item, step)) : undefined;
    const isContainer = isRecord(value) || (Array.isArray(value) && typeof step === 'number');
    return isContainer && Object.hasOwn(value, step) ? (value as Record<string, unknown>)[step] : undefined;
  }, root);
}

/** `spec.template.spec.containers[name=activator].image` */
export function formatFieldPath(path: FieldPath): string {
  return path
    .map((step) => {
      if (typeof step === 'string') return formatPath(['', step]).slice('[""]'.length);
      const pairs = Object.entries(step).map(([name, value]) => `${name}=${String(value)}`);
      return `[${pairs.join(',')}]`;
    })
    .join('')
    .replace(/^\./, '');
}

/** True for nothing, and for a map or list that holds nothing. */
export function isEmpty(value: unknown): boolean {
  return (
    value === undefined || value === null || (typeof value === 'object' && Object.keys(value).length === 0)
  );
}

export function startsWith(
  path: readonly (FieldPath[number] | number)[],
  ...prefix: (string | number)[]
): boolean {
  return prefix.every((step, index) => path[index] === step);
}

/** `target` with what `source` has at `path`, or without that field where it has nothing. */
export function copyField(source: unknown, target: unknown, [step, ...rest]: FieldPath): unknown {
  if (step === undefined) return source;
  const [from, to] = [valueAt(source, [step]), valueAt(target, [step])];
  const value = copyField(from, to, rest);
  if (typeof step === 'string') {
    const { [step]: old, ...others } = (target ?? {}) as Record<string, unknown>;
    return value === undefined ? target && others : { ...(target as object), [step]: value };
  }
  const items = (target ?? []) as unknown[];
  if (to !== undefined) return items.flatMap((item) => (item === to ? (value ?? []) : [item]));
  // A field does not bring back a container that is no longer wanted.
  if (value === undefined || rest.length > 0) return target;
  // In its old place, since another order of variables would restart the pods.
  const earlier = (source as unknown[]).slice(0, (source as unknown[]).indexOf(from));
  const names = earlier.map((item) => valueAt(item, ['name']));
  return items.toSpliced(
    items.findLastIndex((item) => names.includes(valueAt(item, ['name']))) + 1,
    0,
    value,
  );
}
