import { isRecord, keyOf } from '../../core/manifest.js';
import { MANAGER } from '../../core/markers.js';
import type { Installation } from '../../core/settings.js';
import { parseJson } from '../../core/text.js';
import { minorDistance } from '../../releases/version.js';
import { deflated, inflated } from '../engine/inventory.js';
import { Session } from '../engine/session.js';
import type { LiveObjects } from '../kube/cluster.js';
import { refTo } from '../kube/resources.js';
import { patchObject } from '../kube/write.js';
import type { Inventory } from './inventory.js';

/** It carries the record of an upgrade, which so outlasts a lost or restored inventory. */
export const SERVICES_CRD = refTo('CustomResourceDefinition', { name: 'services.serving.knative.dev' });

/** The record of an upgrade, as annotations of that CRD. This is a stored format: add, never change. */
const ANNOTATIONS: Readonly<Record<keyof UpgradeProgress, string>> = {
  from: `${MANAGER}/upgrading-from`,
  migration: `${MANAGER}/migration-started`,
  pausedFrom: `${MANAGER}/paused-from`,
  step: `${MANAGER}/upgrade-step`,
};

/** The releases of an install. */
export interface Releases {
  readonly version: string;
  readonly ingressVersion?: string;
  /** Only of an Istio that we install. */
  readonly istioVersion?: string;
  readonly eventingVersion?: string;
}

/** Synthesizes the configuration at other releases. `lenient` leaves out the keys that they lack. */
export type SynthesizeAt = (releases: Releases & { readonly lenient?: boolean }) => Promise<Installation>;

export interface UpgradeProgress {
  /** The release before a step between minors that has not finished. */
  readonly from?: string;
  /** The last release whose migration Job has been created. */
  readonly migration?: string;
  /** The releases before a step that is whole but for its post-install Jobs. */
  readonly pausedFrom?: Releases;
  readonly step?: StepRecord;
}

/** What `upgrade` noted before the step that is under way. */
export interface StepRecord {
  /** What a rollback returns to. */
  readonly from: Releases;
  /** The Knative Services that were Ready, as `namespace/name`. */
  readonly readyServices: readonly string[];
  /** The same of Eventing's objects, as `Kind namespace/name`. */
  readonly readyObjects?: readonly string[];
}

export function progressIn(live: LiveObjects, inventory?: Inventory): UpgradeProgress {
  const annotations = live.get(keyOf(SERVICES_CRD))?.metadata.annotations ?? {};
  const packed = annotations[ANNOTATIONS.step];
  const step = packed ? inflated(packed) : inventory?.upgrade;
  const paused = parseJson(annotations[ANNOTATIONS.pausedFrom] ?? '');
  return {
    from: annotations[ANNOTATIONS.from],
    migration: annotations[ANNOTATIONS.migration] ?? inventory?.migratedVersion,
    pausedFrom:
      isRecord(paused) && typeof paused.version === 'string' ? (paused as unknown as Releases) : undefined,
    step:
      isRecord(step) && isRecord(step.from) && Array.isArray(step.readyServices)
        ? (step as unknown as StepRecord)
        : undefined,
  };
}

/** The record of a step that did not finish. */
export function unfinishedStep(live: LiveObjects, inventory: Inventory): StepRecord | undefined {
  const { step } = progressIn(live, inventory);
  const { state, plan, settledVersion = plan.version } = inventory;
  return state === 'applying' && step?.from.version === settledVersion ? step : undefined;
}

/** Where the step to the minor of `version` came from, while it is paused. */
export function pausedFrom(live: LiveObjects, version: string): Releases | undefined {
  const from = progressIn(live).pausedFrom;
  return from && minorDistance(from.version, version) === 1 ? from : undefined;
}

/** Sets the given facts, and removes those that are null. */
export function recordProgress(
  session: Session,
  {
    step,
    pausedFrom: paused,
    ...releases
  }: { readonly [Fact in keyof UpgradeProgress]?: UpgradeProgress[Fact] | null },
): Promise<void> {
  const facts = Object.entries({
    ...releases,
    pausedFrom: paused && JSON.stringify(paused),
    // Thousands of names would not fit in an object's annotations as they are.
    step: step && deflated(step),
  });
  return session.withRetry('recording the step', async (cluster) => {
    const crd = await cluster.get(SERVICES_CRD);
    const changes = facts
      .map(([fact, value]) => [ANNOTATIONS[fact as keyof UpgradeProgress], value] as const)
      .filter(([key, value]) => value !== undefined && value !== (crd?.metadata.annotations?.[key] ?? null));
    if (crd && changes.length > 0)
      await patchObject(cluster, SERVICES_CRD, { metadata: { annotations: Object.fromEntries(changes) } });
  });
}
