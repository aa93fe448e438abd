import { CannotRun } from '../../../core/errors.js';
import type { Installation } from '../../../core/settings.js';
import { defaultRelease, releaseNamed } from '../../../releases/index.js';
import { minorDistance, nextMinor } from '../../../releases/version.js';
import { releasesOf, withIstioSteps } from '../../addons/istio/upgrade.js';
import type { Releases, SynthesizeAt } from '../../knative/progress.js';

/** The release that `text` names, for a flag. */
export function releaseOfFlag(flag: string, text: string): string {
  const version = releaseNamed('serving', text);
  if (version) return version;
  throw new CannotRun(
    `${flag}: Knative ${text} is not a release that we know`,
    '`cdk8s-knative versions` lists them. Write a later one in full, with its patch.',
  );
}

/** The newest known patch of each minor after `from`, or else its first, and then `to` itself. */
export function versionsBetween(from: string, to: string): string[] {
  const between: string[] = [];
  for (let minor = nextMinor(from); minorDistance(minor, to) > 0; minor = nextMinor(minor))
    between.push(defaultRelease('serving', minor));
  return [...between, to];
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
