import { formatFieldPath } from '../../core/field-path.js';
import { isSame } from './fields/compare.js';
import { masked } from './fields/describe.js';
import type { Difference } from './types.js';

export interface ReportedField {
  readonly path: string;
  readonly before?: unknown;
  readonly after?: unknown;
  /** Who set the value that would be overwritten, when that is a conflict. */
  readonly conflictsWith?: readonly string[];
}

export interface ReportedChange {
  readonly action: Exclude<Difference['action'], 'none'>;
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  readonly reason?: string;
  readonly fields: readonly ReportedField[];
  /** In an adoption, the paths of the fields that the configuration does not name, and that stay as they are. */
  readonly leftAlone?: readonly string[];
  /** Why the API server has not judged it, so that `fields` may be too many or too few. */
  readonly unverified?: string;
}

export function changeOf(difference: Difference): ReportedChange {
  const { object, action, reason, fields, conflicts, leftAlone = [], unverified } = difference;
  const { apiVersion, kind, metadata } = object;
  return {
    action: action as ReportedChange['action'],
    apiVersion,
    kind,
    namespace: metadata.namespace,
    name: metadata.name,
    reason,
    unverified,
    fields: fields.map((field) => {
      const { path, before, after } = masked(object, field);
      const conflictsWith = conflicts.find((conflict) => isSame(conflict.path, path))?.managers;
      return { path: formatFieldPath(path), before, after, conflictsWith };
    }),
    ...(leftAlone.length > 0 && { leftAlone: leftAlone.map(formatFieldPath) }),
  };
}
