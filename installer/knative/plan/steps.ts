import { Refused } from '../../../core/errors.js';
import type { Manifest } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { minorDistance, minorOf } from '../../../releases/version.js';
import type { Survey } from './types.js';
import { releaseIn, type Installed } from '../release.js';

/** Undefined when nothing depends on an earlier release: no controller runs, and no Knative Service is stored. */
export function installedRelease({ inventory, live, controllers, isInUse }: Survey): Installed | undefined {
  return isInUse ? releaseIn(inventory, live, controllers[0]) : undefined;
}

export function unsafeStep(
  { current, settled }: Installed,
  { version }: ResolvedSettings,
): Refused | undefined {
  if (minorDistance(current, version) < 0) {
    return new Refused(
      `the cluster has Knative ${current}, and ${version} would be a downgrade of the minor`,
      `Set version to ${minorOf(current)}. After a failed step, \`cdk8s-knative upgrade --rollback\` goes back.`,
    );
  }
  if (minorDistance(settled, version) > 1) {
    return new Refused(
      `the cluster has Knative ${settled}, and ${version} would skip a minor`,
      'Run `cdk8s-knative upgrade`, which walks there one minor at a time. For a CDK8s app, add --app COMMAND.',
    );
  }
  return undefined;
}

/** A cluster has room for one Knative: its CRDs and webhooks are cluster-wide. */
export function otherNamespace(
  { namespace }: ResolvedSettings,
  { inventory, live }: Survey,
  controllers: readonly Manifest[],
): Refused | undefined {
  const holdsOurs = (name: string): boolean =>
    [...live.values()].some(
      (object) => object.metadata.namespace === name && componentOf(object) === 'serving-core',
    );
  const recorded = inventory && holdsOurs(inventory.plan.namespace) ? [inventory.plan.namespace] : [];
  const other = [...recorded, ...controllers.map(({ metadata }) => metadata.namespace)].find(
    (found) => found !== namespace,
  );
  if (!other) return undefined;
  return new Refused(
    `Knative is installed in namespace ${other}, and the configuration says ${namespace}`,
    `Set namespace to ${other}, or uninstall it there first.`,
  );
}
