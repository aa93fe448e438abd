import { Refused } from '../../../core/errors.js';
import type { Manifest } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import type { Installation, ResolvedSettings } from '../../../core/settings.js';
import { minorDistance, minorOf, previousMinor } from '../../../releases/version.js';
import type { ApplyPlan, StepOptions, Survey } from './types.js';
import { pausedFrom } from '../progress.js';
import { releaseIn, type Installed } from '../release.js';

/** Undefined when nothing depends on an earlier release: no controller runs, and no Knative Service is stored. */
export function installedRelease({ inventory, live, controllers, isInUse }: Survey): Installed | undefined {
  return isInUse ? releaseIn(inventory, live, controllers[0]) : undefined;
}

export function unsafeStep(
  { current, settled }: Installed,
  { version }: ResolvedSettings,
  { controllers, live }: Survey,
): Refused | undefined {
  // After an uninstall only what is stored counts, and `lostByGoingBack` judges that.
  const mayGoBack = controllers.length === 0 ? 1 : 0;
  if (minorDistance(version, current) > mayGoBack) return downgrade(current, version, controllers.length > 0);
  if (minorDistance(current, version) > 0 && pausedFrom(live, current)) {
    return new Refused(
      `the upgrade to Knative ${current} is paused, and its migration must run before ${version}`,
      `Run \`cdk8s-knative upgrade\`, which does both. After an uninstall, apply ${current} first.`,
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

export function downgrade(current: string, wanted: string, isRunning = true): Refused {
  const before = previousMinor(current);
  return new Refused(
    `the cluster has Knative ${current}, and ${wanted} would be a downgrade of the minor`,
    `Knative goes back one minor at a time: with a version of ${before}, run \`cdk8s-knative ${isRunning ? 'upgrade --rollback' : 'apply'}\`. To stay, name ${minorOf(current)} or a later release.`,
  );
}

/** The post-install Jobs that a plan runs, or the pause that holds them back. `others` are those of the add-ons. */
export function planJobs(
  { settings: { version }, postInstall }: Installation,
  survey: Survey,
  { pauseFrom, resume }: StepOptions,
  others: readonly Manifest[],
): Pick<ApplyPlan, 'jobs' | 'pausedFrom'> {
  const installed = installedRelease(survey);
  if (installed && minorDistance(installed.settled, version) > 0)
    return pauseFrom ? { jobs: [], pausedFrom: pauseFrom } : { jobs: postInstall };
  const paused = pausedFrom(survey.live, version);
  if (!paused) return { jobs: others };
  return resume ? { jobs: postInstall } : { jobs: [], pausedFrom: paused };
}

/** A cluster can hold only one Knative: its CRDs and webhooks are cluster-wide. */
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
