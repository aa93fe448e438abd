import * as z from 'zod';
import { isEmpty } from '../core/field-path.js';
import { formatPath, type KeyPath, type Problem } from '../core/problem.js';
import { foldSpelling, nearestWord, suggest } from '../core/suggest.js';
import { unknownKeyRemedy } from './schema/hints.js';
import { configFile } from './schema/index.js';
import { sectionIn, unwrap } from './schema/validate.js';
import {
  dataOf,
  isNull,
  locationOf,
  type Entry,
  type Mapping,
  type Origin,
  type Scalar,
  type Tree,
} from './tree.js';

type Schema = z.core.$ZodType;

const TRUE = /^(true|yes|y|on)$/i;
const FALSE = /^(false|no|n|off)$/i;
// No leading zero: YAML 1.1 would read that as octal.
const DECIMAL = /^[+-]?(0|[1-9]\d*)(\.\d+)?$/;

/**
 * Turns a tree into the data that the schema expects, reading each value as the type of its key.
 * What it cannot read it passes on, for the schema to refuse.
 */
export class Coercion {
  readonly problems: Problem[] = [];
  private readonly origins = new Map<string, Origin>();

  /** Where the value at `path` was written, or else the nearest section around it. */
  originOf(path: KeyPath): Origin | undefined {
    return (
      this.origins.get(formatPath(path)) ?? (path.length > 0 ? this.originOf(path.slice(0, -1)) : undefined)
    );
  }

  read(tree: Tree, wrapped: Schema, path: KeyPath = [], origin: Origin = tree): unknown {
    const schema = unwrap(wrapped);
    this.origins.set(formatPath(path), origin);
    if (schema instanceof z.ZodUnknown) return dataOf(tree);
    if (isNull(tree)) return undefined;
    if (schema instanceof z.ZodArray) {
      const items = (tree.kind === 'list' ? tree.items : [tree]).filter((item) => !isNull(item));
      return items.map((item, index) => this.read(item, schema.element, [...path, index]));
    }
    if (tree.kind === 'scalar') return this.readScalar(tree, schema, path);
    const section = sectionIn(schema);
    if (tree.kind === 'map' && section) return this.readSection(tree, shapeFor(section, tree), path);
    if (tree.kind === 'map' && schema instanceof z.ZodRecord)
      return this.readRecord(tree, schema.valueType, path);
    return dataOf(tree);
  }

  private readSection(tree: Mapping, shape: Readonly<Record<string, Schema>>, path: KeyPath): unknown {
    const section: Record<string, unknown> = {};
    for (const [written, entry] of tree.entries) {
      // Room for anchors, as in Compose files.
      if (path.length === 0 && written.startsWith('x-')) continue;
      const key = Object.hasOwn(shape, written)
        ? written
        : this.unknownKey(written, entry, Object.keys(shape), path);
      const schema = key === undefined ? undefined : shape[key];
      if (key === undefined || !schema || (key !== written && tree.entries.has(key))) continue;
      const value = this.read(entry.value, schema, [...path, key], entry);
      // Where a key takes `true` or a section, an empty section means `true`, so it is kept.
      const keepsEmpty = unwrap(schema) instanceof z.ZodUnknown || unwrap(schema) instanceof z.ZodUnion;
      const isEmptySection = schema instanceof z.ZodOptional && !keepsEmpty && isEmpty(value);
      if (value !== undefined && !isEmptySection) section[key] = value;
    }
    return section;
  }

  /** Reports the key, and returns the one that was probably meant, so that its value is checked too. */
  private unknownKey(
    written: string,
    entry: Entry,
    known: readonly string[],
    path: KeyPath,
  ): string | undefined {
    const keyPath = [...path, written];
    this.report(entry, keyPath, 'unknown key', unknownKeyRemedy(configFile, keyPath));
    return nearestWord(written, known);
  }

  private readRecord(tree: Mapping, valueSchema: Schema, path: KeyPath): unknown {
    const holdsText = valueSchema instanceof z.ZodString || valueSchema instanceof z.ZodUnion;
    const entries = [...tree.entries].map(([key, entry]) => {
      const value = this.read(entry.value, valueSchema, [...path, key], entry);
      if (value === undefined && holdsText) {
        this.report(entry, [...path, key], 'the key has no value', 'write one, or "" for empty text');
      }
      // An entry such as `activator:` stays, so that its name is checked.
      return [key, value === undefined && !holdsText ? {} : value] as const;
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  private readScalar(tree: Scalar, schema: Schema, path: KeyPath): unknown {
    const word = tree.text.trim();
    if (schema instanceof z.ZodBoolean) return TRUE.test(word) || (FALSE.test(word) ? false : word);
    if (schema instanceof z.ZodNumber) return DECIMAL.test(word) ? Number(word) : word;
    if (schema instanceof z.ZodEnum) return this.readChoice(tree, schema.options.map(String), path);
    if (schema instanceof z.ZodUnion) {
      const readings = schema.options.map((option) => this.readScalar(tree, option, path));
      return readings.find((reading) => schema.safeParse(reading).success) ?? tree.text;
    }
    return tree.text;
  }

  private readChoice(tree: Scalar, choices: readonly string[], path: KeyPath): string {
    const word = tree.text.trim();
    const choice = choices.find((candidate) => foldSpelling(candidate) === foldSpelling(word));
    const nearest = choice ?? nearestWord(word, choices);
    if (!choice && nearest) {
      this.report(
        tree,
        path,
        `${JSON.stringify(word)} is not one of ${choices.join(', ')}`,
        suggest(word, choices),
      );
    }
    return nearest ?? word;
  }

  private report(origin: Origin, path: KeyPath, message: string, remedy: string): void {
    this.problems.push({ location: locationOf(origin), path, message, remedy });
  }
}

/** A section that takes keys beyond its own judges their names itself. */
function shapeFor({ shape, def: { catchall } }: z.ZodObject, tree: Mapping): Record<string, Schema> {
  if (!catchall || catchall instanceof z.ZodNever) return shape;
  return { ...Object.fromEntries([...tree.entries.keys()].map((key) => [key, catchall])), ...shape };
}
