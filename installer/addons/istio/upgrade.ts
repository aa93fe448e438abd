import { Refused } from '../../../core/errors.js';
import { ofKind } from '../../../core/manifest.js';
import type { Installation, ResolvedSettings } from '../../../core/settings.js';
import { listed } from '../../../core/text.js';
import { testedIstio, versionsOf } from '../../../releases/catalog.js';
import { atLeast, minorDistance, minorOf, versionParts } from '../../../releases/version.js';
import type { Releases, SynthesizeAt } from '../../knative/progress.js';
import { Cluster } from '../../kube/cluster.js';
import { findIstioctl } from './istioctl.js';
import { isOurIstiod, istiodVersion, listIstiods, type IstioInventory } from './istiod.js';

/** The last patch of each Istio minor that no Knative release is tested with. */
const UNTESTED_ISTIO = ['1.23.6'];

export function releasesOf({ settings, objects }: Installation): Releases {
  const istiod = ofKind(objects, 'Deployment').find(({ metadata }) => metadata.labels?.app === 'istiod');
  const byIstioctl = settings.istio?.install === 'istioctl' ? settings.istio.version : undefined;
  return {
    version: settings.version,
    ingressVersion: settings.ingress.version,
    istioVersion: istiod ? istiodVersion(istiod) : byIstioctl,
    eventingVersion: settings.eventing?.version,
  };
}

/**
 * Where istioctl makes steps of its own, the releases that a cluster at `start` is taken to run: the Istio tested with
 * its release, or the target's if that is older.
 */
export function releasesToStepFrom(start: Installation, { istio }: ResolvedSettings): Releases | undefined {
  if (istio?.install !== 'istioctl') return undefined;
  const releases = releasesOf(start);
  return atLeast(releases.istioVersion ?? '', istio.version)
    ? { ...releases, istioVersion: istio.version }
    : releases;
}

/** The step, preceded by the steps that bring Istio within one minor of its version. */
export async function withIstioSteps(
  last: Releases,
  step: Installation,
  target: Installation,
  at: SynthesizeAt,
): Promise<Installation[]> {
  const [from, tested] = [last.istioVersion, releasesOf(step).istioVersion];
  if (!from || !tested) return [step];
  if (step.settings.istio?.install !== 'istioctl') {
    if (Math.abs(minorDistance(from, tested)) > 1)
      throw istioSkipsMinor(last.version, from, step.settings.version, tested);
    return [step];
  }

  // On the way, Istio neither goes back nor passes the target's.
  const final = target.settings.istio?.version ?? tested;
  const capped = atLeast(tested, final) ? final : tested;
  const to = step === target || atLeast(capped, from) ? capped : from;
  if (minorDistance(from, to) < -1) throw istioSkipsMinor(last.version, from, step.settings.version, to);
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

function istioSkipsMinor(reached: string, from: string, next: string, to: string): Refused {
  const between = minorOf(istioOfMinor(from, Math.sign(minorDistance(from, to))));
  return new Refused(
    `Knative ${minorOf(next)} comes with Istio ${to}, which cannot replace ${from} in place: that skips Istio ${between}, and Istio moves one minor at a time`,
    `Go as far as Knative ${minorOf(reached)} (\`cdk8s-knative upgrade --to ${minorOf(reached)}\`). At that version, apply Istio ${between}: name its manifest in ingress.istio.manifest.source (in an app, thirdParty.istio), or with istioctl set ingress.istio.version. Then upgrade again.`,
  );
}

export function refuseIstioJumpBack({ istioVersion: from }: Partial<Releases>, step: Installation): void {
  const to = releasesOf(step).istioVersion;
  if (!from || !to || minorDistance(to, from) <= 1) return;
  throw new Refused(
    `Knative ${step.settings.version} comes with Istio ${to}, which cannot replace ${from} in place: Istio moves one minor at a time`,
    `Roll back with Istio ${istioOfMinor(from, -1)}: name its manifest in ingress.istio.manifest.source, or with istioctl set ingress.istio.version. Then take that out, and apply.`,
  );
}

export async function requireIstioPrograms(
  cluster: Cluster,
  steps: readonly Installation[],
  from: string,
): Promise<void> {
  const needed = new Set(
    steps.flatMap(({ settings: { istio } }) => (istio?.install === 'istioctl' ? istio.version : [])),
  );
  const missing: string[] = [];
  for (const version of needed) {
    if ((await findIstioctl(version, cluster.options.signal))?.version !== version) missing.push(version);
  }
  if (missing.length === 0) return;
  throw new Refused(
    `Istio moves one minor at a time, each with its own istioctl, and the route lacks istioctl ${listed(missing)}`,
    `Run \`cdk8s-knative tools istioctl --from ${from}\`, then upgrade again.`,
  );
}

/** The version of the Istio that we installed, as it runs. */
export async function runningIstio(
  cluster: Cluster,
  { istioctl }: IstioInventory,
): Promise<string | undefined> {
  const istiod = (await listIstiods(cluster)).find((each) => isOurIstiod(each, istioctl));
  return istiod && (istiodVersion(istiod) ?? istioctl?.version);
}

/** The version on record of an Istio that istioctl installed. */
export function recordedIstio({ istioctl }: IstioInventory): string | undefined {
  return istioctl?.version;
}
