import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { groupOf, type Manifest } from '../../core/manifest.js';
import { isPartOfKnative } from '../../core/markers.js';

const APP_GROUPS = ['serving.knative.dev', 'eventing.knative.dev'];

/** True for something to run on Knative, with no sign that an install was ever part of the folder. */
export function holdsOnlyApps(folder: string, objects: readonly Manifest[]): boolean {
  return (
    objects.some((object) => APP_GROUPS.includes(groupOf(object))) &&
    !objects.some(isPartOfKnative) &&
    !lacksChart(folder)
  );
}

/**
 * cdk8s numbers the files of charts that depend on each other from 0000, so a gap is a lost chart. So is an empty
 * file, but for a later one of those: a chart that only groups others has no objects.
 */
function lacksChart(folder: string): boolean {
  const names = readdirSync(folder).filter((name) => name.endsWith('.k8s.yaml'));
  const numberOf = (name: string): number => Number(/^\d{4}(?=-)/.exec(name) ?? 0);
  const numbers = new Set(names.map(numberOf));
  return names.some((name) =>
    numberOf(name) === 0 ? statSync(join(folder, name)).size === 0 : !numbers.has(numberOf(name) - 1),
  );
}
