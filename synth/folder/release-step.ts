import { readPlanFile } from '../../config/plan-file.js';
import { Refused } from '../../core/errors.js';
import type { ResolvedSettings } from '../../core/settings.js';
import { minorsOf } from '../../releases/index.js';
import { minorDistance, minorOf } from '../../releases/version.js';

/** An engine applies whatever is committed, so synth is the last place that can see a skipped minor. */
export function refuseUnsafeStep(folder: string, settings: ResolvedSettings): void {
  const earlier = settings.gitops && readPlanFile(folder)?.version;
  const distance = earlier ? minorDistance(earlier, settings.version) : 0;
  if (!earlier || distance === 0 || distance === 1) return;
  const escape = 'If no cluster runs the output that is there, add --allow-version-jump.';
  if (distance < 0) {
    throw new Refused(
      `${folder} holds Knative ${earlier}, and Knative cannot go back to ${minorOf(settings.version)}`,
      escape,
    );
  }
  const next = minorsOf('serving').find((minor) => minorDistance(earlier, minor) === 1);
  throw new Refused(
    `${folder} holds Knative ${earlier}; going to ${settings.version} would skip ${next}, and Knative upgrades one minor at a time`,
    `Set "version: ${next}", commit that and let it become ready, then go on. ${escape}`,
  );
}
