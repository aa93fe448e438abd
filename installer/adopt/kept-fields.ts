import { copyField, formatFieldPath, valueAt, type FieldPath } from '../../core/field-path.js';
import { isRecord, type Manifest } from '../../core/manifest.js';
import { isSame } from '../engine/fields/compare.js';

/** Lists, one a line, the fields of an object whose values stay as the cluster has them. */
export const KEEP_ANNOTATION = 'cdk8s-knative/keep';

/** The fields of a map, or the items of a list in which each has a name of its own. */
export function stepsIn(value: unknown): FieldPath {
  if (isRecord(value)) return Object.keys(value);
  const names = Array.isArray(value) ? value.map((item) => valueAt(item, ['name'])) : [];
  const areNamed = !names.includes(undefined) && new Set(names).size === names.length;
  return areNamed ? names.map((name) => ({ name })) : [];
}

/** The fields that `desired` asks to keep, of those that `live` has. */
function keptPaths(desired: Manifest, live: Manifest): FieldPath[] {
  const lines = (desired.metadata.annotations?.[KEEP_ANNOTATION]?.split('\n') ?? []).map((line) =>
    line.trim(),
  );
  const within = (parent: FieldPath): FieldPath[] =>
    stepsIn(valueAt(live, parent)).flatMap((step) => {
      const path = [...parent, step];
      const text = formatFieldPath(path);
      if (lines.includes(text)) return [path];
      return lines.some((line) => line.startsWith(text)) ? within(path) : [];
    });
  return lines.length > 0 ? within([]) : [];
}

/** `desired` with the cluster's values in the fields that it asks to keep. */
export function withKeptFields(desired: Manifest, live: Manifest): Manifest {
  return keptPaths(desired, live).reduce(
    (object, path) => copyField(live, object, path) as Manifest,
    desired,
  );
}

/** The kept fields for which `desired` has another value. */
export function overriddenFields(desired: Manifest, live: Manifest | undefined): string[] {
  return (live ? keptPaths(desired, live) : [])
    .filter(
      (path) => valueAt(desired, path) !== undefined && !isSame(valueAt(desired, path), valueAt(live, path)),
    )
    .map(formatFieldPath);
}
