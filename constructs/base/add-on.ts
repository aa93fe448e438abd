import type { KeyPath, Problem } from '../../core/problem.js';
import { isPublished } from '../../releases/files/index.js';
import {
  defaultRelease,
  releaseNamed,
  resolveVersion,
  versionsOf,
  type ReleasedComponent,
} from '../../releases/index.js';
import { minorDistance, minorOf } from '../../releases/version.js';

/** Only Serving and the networking layers can come from their files: the others have ended. */
export function namedRelease(component: ReleasedComponent, text: string): string | undefined {
  return (isPublished(component) ? releaseNamed : resolveVersion)(component, text);
}

/** The release that `text` names, or else the nearest one, so that the rest of a configuration can be checked. */
export function nearestRelease(component: ReleasedComponent, text: string): string {
  const distance = (version: string): number => Math.abs(minorDistance(text, version));
  const newestFirst = versionsOf(component).toReversed();
  return (
    namedRelease(component, text) ?? newestFirst.toSorted((a, b) => distance(a) - distance(b))[0] ?? text
  );
}

/** The release of an add-on: the one that is pinned, or the default one of Serving's minor. */
export function addOnRelease(
  component: ReleasedComponent,
  serving: string,
  pinned: string | undefined,
): string {
  const byDefault = defaultRelease(component, serving);
  const isRightMinor = pinned !== undefined && minorOf(pinned) === minorOf(serving);
  return (isRightMinor && namedRelease(component, pinned)) || nearestRelease(component, byDefault);
}

export function* addOnProblems(
  component: ReleasedComponent,
  serving: string,
  pinned: string | undefined,
  { section, alternative }: { section: string; alternative: string },
): Iterable<Problem> {
  const minor = minorOf(serving);
  const nearest = addOnRelease(component, serving, undefined);
  const path: KeyPath = [section, 'version'];
  const remedy = `use ${nearest}, or remove this key`;
  if (!hasMinor(component, serving)) {
    yield {
      path: [section, 'provider'],
      message: `there is no ${component} for Knative ${minor}`,
      remedy: `use ${alternative}; or "version: ${minorOf(nearest)}", the nearest release that has it`,
    };
  } else if (pinned && minorOf(pinned) !== minor) {
    yield {
      path,
      message: `${component} ${pinned} cannot run with Serving ${serving}: their minors must match`,
      remedy,
    };
  } else if (pinned && pinned !== minor && !namedRelease(component, pinned)) {
    yield { path, message: `${component} ${pinned} is not a release that we know`, remedy };
  }
}

export function hasMinor(component: ReleasedComponent, version: string): boolean {
  return namedRelease(component, defaultRelease(component, version)) !== undefined;
}
