import { CannotRun, Refused } from '../../../core/errors.js';
import { ofKind } from '../../../core/manifest.js';
import type { Installation } from '../../../core/settings.js';
import { minorsOf, resolveVersion, testedIstio, versionsOf } from '../../../releases/index.js';
import { atLeast, minorDistance, minorOf, versionParts } from '../../../releases/version.js';
import { istiodVersion } from '../../addons/istio/istiod.js';

/** The releases of an install. */
export interface Releases {
  readonly version: string;
  readonly ingressVersion?: string;
  /** Only of an Istio that we install. */
  readonly istioVersion?: string;
}

/** Synthesizes the configuration at other releases. `lenient` leaves out the keys that they lack. */
export type SynthesizeAt = (releases: Releases & { readonly lenient?: boolean }) => Promise<Installation>;

/** The last patch of each Istio minor that no Knative release is tested with. */
const UNTESTED_ISTIO = ['1.23.6'];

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

export function releasesOf({ settings, objects }: Installation): Releases {
  const istiod = ofKind(objects, 'Deployment').find(({ metadata }) => metadata.labels?.app === 'istiod');
  const byIstioctl = settings.istio?.install === 'istioctl' ? settings.istio.version : undefined;
  return {
    version: settings.version,
    ingressVersion: settings.ingress.version,
    istioVersion: istiod ? istiodVersion(istiod) : byIstioctl,
  };
}

async function withIstioSteps(
  last: Releases,
  step: Installation,
  target: Installation,
  at: SynthesizeAt,
): Promise<Installation[]> {
  const [from, tested] = [last.istioVersion, releasesOf(step).istioVersion];
  if (!from || !tested) return [step];
  if (step.settings.istio?.install !== 'istioctl') {
    if (Math.abs(minorDistance(from, tested)) > 1)
      throw istioJump(last.version, from, step.settings.version, tested);
    return [step];
  }

  // On the way, Istio neither goes back nor passes the target's.
  const final = target.settings.istio?.version ?? tested;
  const capped = atLeast(tested, final) ? final : tested;
  const to = step === target || atLeast(capped, from) ? capped : from;
  if (minorDistance(from, to) < -1) throw istioJump(last.version, from, step.settings.version, to);
  const steps: Installation[] = [];
  for (let ahead = 1; ahead < minorDistance(from, to); ahead++) {
    steps.push(await at({ ...last, istioVersion: istioOfMinor(from, ahead), lenient: true }));
  }
  return [...steps, to === tested ? step : await at({ version: step.settings.version, istioVersion: to })];
}

function istioOfMinor(version: string, ahead: number): string {
  const [major, minor] = versionParts(version);
  const wanted = `${major}.${minor + ahead}`;
  const known = [
    ...versionsOf('net-istio').flatMap((release) => testedIstio(release) ?? []),
    ...UNTESTED_ISTIO,
  ];
  return known.findLast((each) => minorOf(each) === wanted) ?? `${wanted}.0`;
}

function istioJump(reached: string, from: string, next: string, to: string): Refused {
  const between = minorOf(istioOfMinor(from, Math.sign(minorDistance(from, to))));
  return new Refused(
    `Knative ${minorOf(next)} comes with Istio ${to}, which cannot replace ${from} in place: that skips Istio ${between}, and Istio moves one minor at a time`,
    `Go as far as Knative ${minorOf(reached)} (\`cdk8s-knative upgrade --to ${minorOf(reached)}\`). At that version, apply Istio ${between}: name its manifest in ingress.istio.manifest.source (in an app, thirdParty.istio), or with istioctl set ingress.istio.version. Then upgrade again.`,
  );
}
