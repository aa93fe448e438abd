import { isRecord } from '../manifest.js';

/** A test of YAML that stands inside a value. */
export type Shape = (value: unknown) => boolean;

export const scalar: Shape = (value) =>
  ['string', 'number', 'boolean'].includes(typeof value) && value !== '';
export const text: Shape = (value) => typeof value === 'string' && value !== '';
export const count: Shape = (value) => Number.isInteger(value) && Number(value) >= 0;
export const boolean: Shape = (value) => typeof value === 'boolean';

export const matching =
  (pattern: RegExp): Shape =>
  (value) =>
    scalar(value) && pattern.test(String(value));

/** Nothing, or else the shape. */
export const optional =
  (shape: Shape): Shape =>
  (value) =>
    value === undefined || value === null || value === '' || shape(value);

export const listOf =
  (item: Shape, holds: (items: unknown[]) => boolean = () => true): Shape =>
  (value) =>
    Array.isArray(value) && value.every(item) && holds(value);

export const mapOf =
  (item: Shape, key: Shape = scalar): Shape =>
  (value) =>
    isRecord(value) && Object.entries(value).every(([name, each]) => key(name) && item(each));

/** Knative would ignore any other field, so a misspelt one is refused. */
export const fields =
  (shapes: Readonly<Record<string, Shape>>): Shape =>
  (value) =>
    isRecord(value) &&
    Object.keys(value).every((name) => Object.hasOwn(shapes, name)) &&
    Object.entries(shapes).every(([name, shape]) => shape(value[name]));
