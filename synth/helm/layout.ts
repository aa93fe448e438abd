import { anyPodTemplateOf } from '../../constructs/base/edit/containers.js';
import { isUsersOwn } from '../../constructs/base/gitops/kept.js';
import { isAfter, isLoadBalancer, isOfCertManager, lateObjects } from '../../constructs/base/gitops/late.js';
import { isActivator } from '../../constructs/base/gitops/order.js';
import { isKind, type Manifest } from '../../core/manifest.js';
import { componentOf, isDependency, phaseOf } from '../../core/markers.js';
import type { ResolvedSettings } from '../../core/settings.js';
import { CHARTS, type ChartName } from '../folder/charts.js';

/**
 * The objects of each chart that has any. Helm waits only between releases, and sends no object whose CRD is in the
 * same one. It also cannot move an object to another release, so no other setting may change an object's chart.
 * But see `deferrable`.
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

/**
 * The objects of the earlier charts that `--wait` might wait for in vain, so that the last chart would never come.
 * That chart holds them too, and the cluster decides: one that exists stays in its release. The value says whether a
 * new one goes to the last chart. Some are listed only because an earlier configuration may have put them there.
 */
export function deferrable(
  objects: readonly Manifest[],
  { ingress: { gateway } }: ResolvedSettings,
): Map<Manifest, boolean> {
  const late = lateObjects(objects, 'workloads');
  const isGateway = (object: Manifest): boolean =>
    isKind(object, 'Service') &&
    object.metadata.name === gateway?.name &&
    object.metadata.namespace === gateway.namespace;
  const isAwaited = (object: Manifest): boolean =>
    isKind(object, 'Service') ||
    object.kind === 'PersistentVolumeClaim' ||
    isOfCertManager(object) ||
    anyPodTemplateOf(object) !== undefined;
  return new Map(
    objects
      .filter((object) => !isInLastChart(object))
      .filter(
        (object) => isLoadBalancer(object) || isGateway(object) || (isUsersOwn(object) && isAwaited(object)),
      )
      .map((object) => [object, late.has(object)]),
  );
}

/** With internal TLS the activator is not ready before its Certificate exists. */
function isInLastChart(object: Manifest): boolean {
  return isAfter('workloads', object) || isActivator(object);
}

function chartOf(object: Manifest, earlyNamespaces: ReadonlySet<string | undefined>): ChartName {
  if (isInLastChart(object)) return CHARTS.resources;
  if (isAfter('dependencies', object)) return CHARTS.serving;
  const { name, namespace } = object.metadata;
  // Of the user's own objects, those that a third party's pods may need.
  const isNeededEarly =
    isDependency(componentOf(object)) ||
    (isKind(object, 'Namespace') && earlyNamespaces.has(name)) ||
    (phaseOf(object) === 'dependencies' && (namespace === undefined || earlyNamespaces.has(namespace)));
  return isNeededEarly ? CHARTS.dependencies : CHARTS.serving;
}
