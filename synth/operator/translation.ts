import type { PatchConfig, PatchTarget } from '../../config/types.js';
import { isEmpty } from '../../core/field-path.js';
import { isRecord } from '../../core/manifest.js';
import { formatPath, type KeyPath } from '../../core/problem.js';
import type { OperatorObject } from './read.js';

type Section = Record<string, unknown>;

/** What one of the Operator's objects comes to: keys that are not checked yet, and notes on what has no equal. */
export class Translation {
  readonly config: Section = {};
  readonly notes: string[];
  private readonly kind: string;

  constructor({ kind, unread }: OperatorObject<unknown>) {
    this.kind = kind;
    this.notes = [...unread];
  }

  /** Merges a map into the one that is there, and replaces any other value. What is undefined or empty sets nothing. */
  set(path: readonly string[], value: unknown): void {
    if (isRecord(value)) for (const [key, inner] of Object.entries(value)) this.set([...path, key], inner);
    else this.replace(path, value);
  }

  replace(path: readonly string[], value: unknown): void {
    if (!isEmpty(value)) put(this.config, path, value);
  }

  patch(target: PatchTarget, change: Omit<PatchConfig, 'target'>): void {
    ((this.config.patches ??= []) as PatchConfig[]).push({ target, ...change });
  }

  /** `path` starts below `spec`. A note never quotes a value, which may be a credential. */
  note(path: KeyPath, text: string): void {
    const note = `${this.kind} ${formatPath(['spec', ...path])}: ${text}`;
    if (!this.notes.includes(note)) this.notes.push(note);
  }
}

export function put(root: Section, [key, ...rest]: readonly string[], value: unknown): void {
  if (key === undefined) return;
  const inner = Object.hasOwn(root, key) && isRecord(root[key]) ? root[key] : {};
  put(inner, rest, value);
  // Not by assignment, since a user's key may be `__proto__`.
  Object.defineProperty(root, key, {
    value: rest.length > 0 ? inner : value,
    enumerable: true,
    writable: true,
    configurable: true,
  });
}

/** A merge patch for a workload's pod. */
export function podPatch(spec: object): Omit<PatchConfig, 'target'> {
  return { merge: { spec: { template: { spec } } } };
}
