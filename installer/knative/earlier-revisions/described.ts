import { isEmpty, valueAt } from '../../../core/field-path.js';
import { isRecord, type Manifest } from '../../../core/manifest.js';
import type { KeyPath } from '../../../core/problem.js';
import { parseQuantity } from '../../../core/quantity.js';
import { REVISIONS_ANNOTATION, type NamedTemplate } from '../../../core/revisions.js';
import { parseJson } from '../../../core/text.js';
import { isKnativeService } from '../discover.js';

/** The templates that a Service describes. Undefined where its annotation is no list of them. */
export function describedBy({ metadata }: Manifest): NamedTemplate[] | undefined {
  const list = parseJson(metadata.annotations?.[REVISIONS_ANNOTATION] ?? '[]');
  const isTemplate = (each: unknown): each is NamedTemplate =>
    typeof valueAt(each, ['metadata', 'name']) === 'string' && isRecord(valueAt(each, ['spec']));
  return Array.isArray(list) && list.every(isTemplate) ? list : undefined;
}

/** The object as it is sent. Knative would copy the descriptions to the Service's Configuration and Route. */
export function withoutDescriptions(object: Manifest): Manifest {
  const { [REVISIONS_ANNOTATION]: described, ...annotations } = object.metadata.annotations ?? {};
  if (described === undefined || !isKnativeService(object)) return object;
  const metadata = { ...object.metadata, annotations: isEmpty(annotations) ? undefined : annotations };
  return { ...object, metadata };
}

/** The first field of a template that its Revision has otherwise. What only the Revision has may be a default. */
export function firstDifference(wanted: unknown, live: unknown, path: KeyPath = []): KeyPath | undefined {
  if (typeof wanted === 'object' && wanted !== null) {
    const isList = Array.isArray(wanted);
    if (isList && wanted.length !== (Array.isArray(live) ? live.length : 0)) return path;
    return Object.entries(wanted)
      .map(([key, value]) => {
        const step = isList ? Number(key) : key;
        return firstDifference(value, valueAt(live, [step]), [...path, step]);
      })
      .find(Boolean);
  }
  // Knative stores no zero value, and each quantity in its shortest form.
  if (wanted === live || (!wanted && live === undefined)) return undefined;
  const isQuantity = path.at(-3) === 'resources' || path.at(-1) === 'sizeLimit';
  return isQuantity && parseQuantity(String(wanted)) === parseQuantity(String(live)) ? undefined : path;
}
