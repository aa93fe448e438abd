import records from './records.json' with { type: 'json' };
import type { Records, ReleasedComponent } from './types.js';
import { atLeast, bareVersion, minorOf } from './version.js';

/** Written by `npm run add-release`, in ascending order of version. */
export const RECORDS: Records = records;

/** Every known release, oldest first. */
export function versionsOf(component: ReleasedComponent): string[] {
  return Object.keys(RECORDS[component]);
}

export function minorsOf(component: ReleasedComponent): string[] {
  return [...new Set(versionsOf(component).map(minorOf))];
}

/** The known release that `text` names. A minor means its newest patch; `v` and `knative-v` may lead. */
export function resolveVersion(component: ReleasedComponent, text: string): string | undefined {
  const wanted = bareVersion(text);
  return versionsOf(component).findLast((version) => version === wanted || minorOf(version) === wanted);
}

/** Whether we have a record of exactly this release. Any other comes from its files. */
export function isKnown(component: ReleasedComponent, version: string): boolean {
  return Object.hasOwn(RECORDS[component], version);
}

/** Whether we know any release of a version's minor, and so which objects it has. */
export function isKnownMinor(component: ReleasedComponent, version: string): boolean {
  return minorsOf(component).includes(minorOf(version));
}

/** The release that `text` names: a known one, or one written in full that is of no earlier minor than those. */
export function releaseNamed(component: ReleasedComponent, text: string): string | undefined {
  const wanted = bareVersion(text);
  const [oldest = wanted] = minorsOf(component);
  const isPossible = /^1(\.(0|[1-9]\d{0,2})){2}$/.test(wanted) && atLeast(wanted, oldest);
  return resolveVersion(component, text) ?? (isPossible ? wanted : undefined);
}

/** The newest known release of a version's minor, or else that minor's first. */
export function defaultRelease(component: ReleasedComponent, version: string): string {
  return resolveVersion(component, minorOf(version)) ?? `${minorOf(version)}.0`;
}

/** A release's image references, by the last segment of their path. */
export function imagesOf(component: ReleasedComponent, version: string): Readonly<Record<string, string>> {
  return RECORDS[component][version]?.images ?? {};
}

/** The Istio in a net-istio release's own `istio.yaml`, where we know that file. */
export function testedIstio(netIstioVersion: string): string | undefined {
  return RECORDS['net-istio'][netIstioVersion]?.istio?.version;
}

/** The Istio to install with a net-istio release: the tested one, or else the nearest earlier release's. */
export function istioFor(netIstioVersion: string): string {
  return nearestIstio(netIstioVersion).version;
}

/** The nearest net-istio release, at or before this one, whose `istio.yaml` we know. */
export function nearestIstio(netIstioVersion: string): { release: string; version: string; sha256: string } {
  const known = Object.entries(RECORDS['net-istio']).flatMap(([release, { istio }]) =>
    istio ? [{ release, ...istio }] : [],
  );
  const nearest = known.findLast(({ release }) => atLeast(netIstioVersion, release)) ?? known[0];
  if (!nearest) throw new Error('No release of net-istio has an istio.yaml on record.');
  return nearest;
}
