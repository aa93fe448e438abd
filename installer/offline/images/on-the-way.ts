import { CannotRun, ExplainedError, orError } from '../../../core/errors.js';
import type { Progress } from '../../../core/progress.js';
import type { Installation, ResolvedSettings } from '../../../core/settings.js';
import { minorDistance } from '../../../releases/version.js';
import { releasesToStepFrom } from '../../addons/istio/upgrade.js';
import type { SynthesizeAt } from '../../knative/progress.js';
import { releaseOfFlag, stepsBetween, versionsBetween } from '../../operations/upgrade/steps.js';

/**
 * The settings that an upgrade from `from` to `target` can apply. Those of `from` itself are among them:
 * a rollback returns to it, and its migration Job may have to run first.
 */
export async function settingsOfEachStep(
  from: string,
  target: ResolvedSettings,
  at: SynthesizeAt,
  progress: Progress,
): Promise<ResolvedSettings[]> {
  const version = releaseOfFlag('--from', from);
  if (minorDistance(version, target.version) < 0) {
    throw new CannotRun(
      `--from: Knative ${version} is newer than the configuration's ${target.version}`,
      'Name the release that is installed now, and put the new one in the configuration.',
    );
  }
  const found = await orError(ExplainedError, at({ version, lenient: true }));
  if (found instanceof ExplainedError)
    progress.warn(`Knative ${version} itself is left out, though a rollback would need it: ${found.message}`);
  const start = found instanceof ExplainedError ? undefined : found;
  const releases = start && releasesToStepFrom(start, target);
  const steps = await (releases
    ? stepsBetween(releases, target.version, at)
    : stepsOfKnative(version, target, at));
  return [...(start ? [start] : []), ...steps].map(({ settings }) => settings);
}

// Not `stepsBetween`, which stops where a manifest's Istio skips a minor: the later images are needed all the same.
async function stepsOfKnative(
  from: string,
  target: ResolvedSettings,
  at: SynthesizeAt,
): Promise<Installation[]> {
  const steps: Installation[] = [];
  for (const version of versionsBetween(from, target.version)) steps.push(await at({ version }));
  return steps;
}
