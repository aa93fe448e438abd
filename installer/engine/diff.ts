import pMap from 'p-map';
import { startsWith } from '../../core/field-path.js';
import { isKind, keyOf, podTemplateOf, type Manifest } from '../../core/manifest.js';
import {
  componentOf,
  controlledWorkload,
  isCustomResource,
  isFromManifests,
  isThirdParty,
  phaseOf,
} from '../../core/markers.js';
import { afterAdoption, fieldsLeftAlone, needsAdoption } from '../adopt/fields.js';
import { changedFields, digestOf, isSame, type FieldChange } from './fields/compare.js';
import { isHandEdit, isOurApply, isUs, ownersOf, type Owner } from './fields/owners.js';
import { predictApply } from './fields/predict.js';
import { withKeptFields } from '../adopt/kept-fields.js';
import { entryOf } from './ownership.js';
import { isMalformed, lacksNewAccount, passesWebhook, type DryRun } from './dry-run.js';
import { isFormerAutoscaler, yieldToControllers } from '../knative/live-values.js';
import type { Conflict, Lookups, ObjectChange, Survey } from './types.js';
import { isUnusableCertificate } from '../knative/webhooks/certificates.js';

/** What applying each object would change. Only those that may have changed cost a request. */
export async function planObjects(
  desired: readonly Manifest[],
  survey: Survey,
  lookups: Lookups,
): Promise<ObjectChange[]> {
  const scalers = [...desired, ...survey.autoscalers.filter((scaler) => !survey.entries.has(keyOf(scaler)))];
  const drafts = desired.map((object) => draft(object, desired, survey, scalers));
  const changesCrds = drafts.some(
    ({ object, needsWrite }) => needsWrite && isKind(object, 'CustomResourceDefinition'),
  );
  const created = drafts.filter(({ live }) => !live).map(({ object }) => object);
  return pMap(
    drafts,
    async (change) => {
      if (change.action === 'replace') return change;
      if (!change.live || !(change.needsWrite || change.fields.length > 0)) return change;
      const answer = await lookups.dryRun(change.object);
      const mayPass = isPremature(change, answer, changesCrds) || lacksNewAccount(answer.rejection, created);
      return settle(change, change.live, mayPass ? {} : answer);
    },
    { concurrency: 16 },
  );
}

/** True for a rejection that this apply may lift first: by new CRDs and webhooks, or by inheriting the old fields. */
function isPremature(
  { object, isTakenOver }: ObjectChange,
  { rejection }: DryRun,
  changesCrds: boolean,
): boolean {
  if (!rejection || /immutable|cannot change/.test(rejection)) return false;
  if (isMalformed(rejection)) return changesCrds && isCustomResource(object);
  return isTakenOver || (changesCrds && passesWebhook(object));
}

/** The fields among `changes` that a manager for whom `isOpposed` is true has set. */
export function conflictsIn(
  live: Manifest,
  changes: readonly FieldChange[],
  isOpposed: (owner: Owner) => boolean,
): Conflict[] {
  return changes.flatMap((change) => {
    const managers = ownersOf(live, change.path).filter(isOpposed).map(describeOwner);
    return managers.length > 0 ? [{ ...change, managers: [...new Set(managers)] }] : [];
  });
}

function describeOwner({ manager = 'unknown', subresource }: Owner): string {
  return subresource ? `${manager} (${subresource})` : manager;
}

function draft(
  desired: Manifest,
  all: readonly Manifest[],
  survey: Survey,
  scalers: readonly Manifest[],
): ObjectChange {
  const live = survey.live.get(keyOf(desired));
  const entry = { ...entryOf(desired), digest: digestOf(desired) };
  const isRecorded = survey.entries.get(keyOf(desired))?.digest === entry.digest;
  const base = { entry, fields: [], conflicts: [], isTakenOver: false };
  if (!live) {
    const hasRun =
      isKind(desired, 'Job') && (isRecorded || !survey.inventory) && jobOutputExists(desired, all, survey);
    return { ...base, object: desired, action: hasRun ? 'none' : 'create', needsWrite: !hasRun };
  }
  const object = withPods(yieldToControllers(withKeptFields(desired, live), live, scalers), live);
  const isTakenOver = needsAdoption(live, desired);
  if (isUnusableCertificate(desired, live, all)) {
    const reason = 'its certificate cannot be verified, and the webhook will make another';
    return { ...base, object, live, isTakenOver, action: 'replace', needsWrite: true, reason };
  }
  const fields = changedFields(
    live,
    predictApply(live, isRecorded ? withLiveSchema(object, live) : object, isOurApply),
  );
  return {
    ...base,
    object,
    live,
    fields,
    isTakenOver,
    leftAlone: isTakenOver ? fieldsLeftAlone(live, object) : undefined,
    action: 'none',
    needsWrite: isTakenOver || !isRecorded,
  };
}

/** Nothing else brings back a Deployment that was scaled to zero and has no count of ours: an HPA rests at zero. */
function withPods(object: Manifest, live: Manifest): Manifest {
  if (!isKind(object, 'Deployment') || !isStopped(live) || phaseOf(object) === 'apps') return object;
  return { ...object, spec: { ...object.spec, replicas: object.spec?.replicas ?? 1 } };
}

function isStopped(live: Manifest): boolean {
  return isKind(live, 'Deployment') && live.spec?.replicas === 0 && !controlledWorkload(live);
}

/** A CRD's versions are one huge atomic field. While it is ours it is what we applied, and needs no comparing. */
function withLiveSchema(object: Manifest, live: Manifest): Manifest {
  if (!isKind(object, 'CustomResourceDefinition') || !isKind(live, 'CustomResourceDefinition')) return object;
  const isUntouched = ownersOf(live, ['spec', 'versions']).some(isOurApply);
  return isUntouched ? { ...object, spec: { ...object.spec, versions: live.spec.versions } } : object;
}

/** A finished Job may vanish. It runs again only when what it prepared, such as Contour, is being put back. */
function jobOutputExists(job: Manifest, all: readonly Manifest[], { live, inventory }: Survey): boolean {
  const component = componentOf(job);
  if (!component || isFromManifests(job)) return inventory !== undefined;
  if (!isThirdParty(component)) return live.size > 0;
  return all
    .filter((object) => componentOf(object) === component && isKind(object, 'Deployment'))
    .every((deployment) => live.has(keyOf(deployment)));
}

function settle(change: ObjectChange, live: Manifest, { result, rejection }: DryRun): ObjectChange {
  const { object, isTakenOver } = change;
  const outcome = isTakenOver
    ? afterAdoption(live, object, result)
    : (result ?? predictApply(live, object, isOurApply));
  const changed = changedFields(live, outcome);
  const fields = isTakenOver && result ? withReordering(changed, live, result) : changed;
  // Zero pods are an outage, not a setting to keep.
  const isRevived = isStopped(live) && phaseOf(object) !== 'apps';
  const takesCount = isRevived || controlledWorkload(object) !== undefined;
  const contested = changed.filter(({ path }) => !(takesCount && startsWith(path, 'spec', 'replicas')));
  const conflicts = conflictsIn(live, contested, (owner) =>
    isTakenOver ? isHandEdit(owner) : !isUs(owner) && !isFormerAutoscaler(owner),
  );
  const settled = { ...change, fields, conflicts };
  if (rejection && isReplaceable(object, rejection))
    return { ...settled, action: 'replace', needsWrite: true, reason: 'it cannot be changed in place' };
  const differs = fields.length > 0;
  return {
    ...settled,
    action: differs ? 'update' : 'none',
    rejection,
    needsWrite: change.needsWrite || differs,
  };
}

/** The items of a list are compared by name, but another order of a pod's variables or volumes replaces it too. */
function withReordering(fields: FieldChange[], live: Manifest, result: Manifest): FieldChange[] {
  const [before, after] = [podTemplateOf(live), podTemplateOf(result)];
  const isTold = isSame(before, after) || fields.some(({ path }) => startsWith(path, 'spec', 'template'));
  return isTold ? fields : [...fields, { path: ['spec', 'template'], before, after }];
}

/** Deleting these interrupts nothing that runs. */
function isReplaceable(object: Manifest, rejection: string): boolean {
  return (
    (isKind(object, 'Job') && rejection.includes('immutable')) || rejection.includes('cannot change roleRef')
  );
}
