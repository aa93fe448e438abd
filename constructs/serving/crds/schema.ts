import type { JSONSchemaProps } from 'kubernetes-types/apiextensions/v1.js';

// Every builder returns a new object: patches change the finished CRDs in place, so none may be shared.

export interface Schema extends JSONSchemaProps {
  'x-kubernetes-int-or-string'?: boolean;
  'x-kubernetes-preserve-unknown-fields'?: boolean;
  'x-kubernetes-map-type'?: 'atomic';
  'x-kubernetes-list-type'?: 'atomic' | 'map';
  'x-kubernetes-list-map-keys'?: string[];
}

export type Fields = Record<string, Schema>;

/** Whether the release being built is this one or a later one. */
export type Since = (version: string) => boolean;

const typed = (type: string, description?: string): Schema => ({ ...(description && { description }), type });

export const string = (description?: string): Schema => typed('string', description);
export const boolean = (description?: string): Schema => typed('boolean', description);
export const integer = (description?: string): Schema => typed('integer', description);
export const int32 = (description?: string): Schema => ({ ...integer(description), format: 'int32' });
export const int64 = (description?: string): Schema => ({ ...integer(description), format: 'int64' });

export const intOrString = (): Schema => ({
  anyOf: [integer(), string()],
  'x-kubernetes-int-or-string': true,
});

const DECIMAL = String.raw`(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))`;

export const quantity = (): Schema => ({
  ...intOrString(),
  pattern: `^${DECIMAL}(([KMGTPE]i)|[numkMGTPE]|([eE]${DECIMAL}))?$`,
});

export const strings = (...names: string[]): Fields =>
  Object.fromEntries(names.map((name) => [name, string()]));

export const object = (properties?: Fields, ...required: string[]): Schema => ({
  type: 'object',
  ...(required.length > 0 && { required }),
  ...(properties && { properties }),
});

export const list = (items: Schema): Schema => ({ type: 'array', items });

export const mapOf = (values: Schema): Schema => ({ type: 'object', additionalProperties: values });

export const described = (description: string, schema: Schema): Schema => ({ description, ...schema });

/** The API server keeps fields that the schema does not name. */
export const open = (schema: Schema = object()): Schema => ({
  ...schema,
  'x-kubernetes-preserve-unknown-fields': true,
});

/** Server-side apply replaces the object whole. */
export const atomic = (schema: Schema): Schema => ({ ...schema, 'x-kubernetes-map-type': 'atomic' });

/** How server-side apply merges a list: by these keys of its items, or with none, whole. */
export const mergedBy = (...keys: string[]): Schema =>
  keys.length > 0
    ? { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': keys }
    : { 'x-kubernetes-list-type': 'atomic' };
