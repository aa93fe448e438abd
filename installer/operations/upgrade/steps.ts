import { CannotRun } from '../../../core/errors.js';
import type { Installation } from '../../../core/settings.js';
import { minorsOf, resolveVersion } from '../../../releases/index.js';
import { minorDistance } from '../../../releases/version.js';
import { releasesOf, withIstioSteps } from '../../addons/istio/upgrade.js';
import type { Releases, SynthesizeAt } from '../../knative/progress.js';

/** The release that `text` names, for a flag. */
export function knownRelease(flag: string, text: string): string {
  const version = resolveVersion('serving', text);
  if (version) return version;
  throw new CannotRun(
    `${flag}: Knative ${text} is not a release that we know`,
    '`cdk8s-knative versions` lists them.',
  );
}

/** The newest patch of each minor after `from`, and then `to` itself. */
export function versionsBetween(from: string, to: string): string[] {
  const between = minorsOf('serving').filter(
    (minor) => minorDistance(from, minor) > 0 && minorDistance(minor, to) > 0,
  );
  return [...between.flatMap((minor) => resolveVersion('serving', minor) ?? []), to];
}

/** Each install that an upgrade applies, in order. Neither Knative nor Istio moves more than one minor in a step. */
export async function stepsBetween(start: Releases, to: string, at: SynthesizeAt): Promise<Installation[]> {
  const target = await at({ version: to });
  const steps: Installation[] = [];
  let last = start;
  for (const version of versionsBetween(start.version, to)) {
    const step = version === to ? target : await at({ version });
    steps.push(...(await withIstioSteps(last, step, target, at)));
    last = releasesOf(steps.at(-1) ?? step);
  }
  return steps;
}
