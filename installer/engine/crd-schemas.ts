import type { JSONSchemaProps } from 'kubernetes-types/apiextensions/v1.js';
import { valueAt } from '../../core/field-path.js';
import { groupOf, isRecord, type Manifest, type Typed } from '../../core/manifest.js';
import { formatPath, type KeyPath } from '../../core/problem.js';
import { nearestWord } from '../../core/suggest.js';

const OPEN_MARKS = ['x-kubernetes-preserve-unknown-fields', 'x-kubernetes-embedded-resource'];
const METADATA_FIELDS = [
  ...['name', 'generateName', 'namespace', 'labels', 'annotations', 'finalizers', 'ownerReferences'],
  ...['uid', 'resourceVersion', 'generation', 'selfLink', 'managedFields'],
  ...['creationTimestamp', 'deletionTimestamp', 'deletionGracePeriodSeconds'],
];
const METADATA = { properties: Object.fromEntries(METADATA_FIELDS.map((field) => [field, {}])) };

/** The schema that one of `crds` has for an object. */
export function schemaFor(
  object: Manifest,
  crds: readonly Typed<'CustomResourceDefinition'>[],
): JSONSchemaProps | undefined {
  return crds
    .find(({ spec }) => spec.group === groupOf(object) && spec.names.kind === object.kind)
    ?.spec.versions.find(({ name }) => object.apiVersion.endsWith(`/${name}`))?.schema?.openAPIV3Schema;
}

/** The fields for which server-side apply would refuse a custom resource: those undeclared, or of another type. */
export function schemaProblems(object: Manifest, schema: JSONSchemaProps): string[] {
  const { apiVersion, kind, metadata, ...rest } = object;
  return [...problemsIn(metadata, METADATA, ['metadata']), ...problemsIn(rest, schema, [])];
}

function problemsIn(value: unknown, schema: JSONSchemaProps, path: KeyPath): string[] {
  if (value === null || value === undefined) return [];
  const { type, items, properties, additionalProperties } = schema;
  const actual = Array.isArray(value) ? 'array' : typeof value;
  if (type && actual !== (type === 'integer' ? 'number' : type))
    return [`${formatPath(path)}: expected ${type}, got ${actual}`];
  if (OPEN_MARKS.some((mark) => valueAt(schema, [mark]))) return [];
  if (Array.isArray(value))
    return isRecord(items) ? value.flatMap((item, index) => problemsIn(item, items, [...path, index])) : [];
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([field, inner]) => {
    const declared =
      properties && Object.hasOwn(properties, field) ? properties[field] : additionalProperties;
    if (isRecord(declared)) return problemsIn(inner, declared, [...path, field]);
    if (declared || !properties || inner === undefined) return [];
    const nearest = nearestWord(field, Object.keys(properties));
    return `${formatPath([...path, field])}: field not declared in schema${nearest ? `; did you mean "${nearest}"?` : ''}`;
  });
}
