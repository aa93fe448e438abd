import { isActivator } from '../../constructs/base/gitops/order.js';
import { isKind, type Manifest } from '../../core/manifest.js';
import { componentOf, isDependency, PHASES, phaseOf } from '../../core/markers.js';
import { CHARTS, type ChartName } from '../folder/charts.js';

/**
 * The objects of each chart that has any. Helm waits only between releases, and sends no object whose CRD is in the
 * same one. It also cannot move an object to another release, so no other setting may change an object's chart.
 */
export function chartsOf(objects: readonly Manifest[]): [ChartName, Manifest[]][] {
  const early = new Set(
    objects
      .filter((object) => isDependency(componentOf(object)) && phaseOf(object) === 'dependencies')
      .map(({ metadata }) => metadata.namespace),
  );
  return Object.values(CHARTS)
    .map((name): [ChartName, Manifest[]] => [
      name,
      objects.filter((object) => chartOf(object, early) === name),
    ])
    .filter(([, members]) => members.length > 0);
}

function chartOf(object: Manifest, earlyNamespaces: ReadonlySet<string | undefined>): ChartName {
  const phase = PHASES.indexOf(phaseOf(object));
  // With internal TLS the activator is not ready before its Certificate exists.
  if (phase > PHASES.indexOf('workloads') || isActivator(object)) return CHARTS.resources;
  if (phase > PHASES.indexOf('dependencies')) return CHARTS.serving;
  const { name, namespace } = object.metadata;
  // Of the user's own objects, those that a third party's pods may need.
  const isNeededEarly =
    isDependency(componentOf(object)) ||
    (isKind(object, 'Namespace') && earlyNamespaces.has(name)) ||
    (phaseOf(object) === 'dependencies' && (namespace === undefined || earlyNamespaces.has(namespace)));
  return isNeededEarly ? CHARTS.dependencies : CHARTS.serving;
}
