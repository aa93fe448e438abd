import pMap from 'p-map';
import { copyField, startsWith, type FieldPath } from '../../core/field-path.js';
import { isKind, keyOf, type Manifest } from '../../core/manifest.js';
import { isCustomResource, OWNER_ANNOTATION } from '../../core/markers.js';
import { isMalformed, lacksNewAccount, passesWebhook, type DryRun } from './dry-run.js';
import { changedFields, digestOf, type FieldChange } from './fields/compare.js';
import { isOurApply, isUs, ownersOf, type Owner } from './fields/owners.js';
import { predictApply } from './fields/predict.js';
import { entryOf, withOwner } from './ownership.js';
import type { Conflict, Found, Lookups, ObjectChange, ObjectSet, Rules } from './types.js';

const OWNER_PATH = ['metadata', 'annotations', OWNER_ANNOTATION];
const AT_ONCE = { concurrency: 16 };

/**
 * What applying each object would change. One that is on record as it is now, and whose fields we still hold, is proven
 * unchanged. The API server judges every other.
 */
export async function planObjects(set: ObjectSet, found: Found, lookups: Lookups): Promise<ObjectChange[]> {
  const drafts = await pMap(set.objects, (object) => draft(object, set, found), AT_ONCE);
  const changesCrds = drafts.some(
    ({ object, needsWrite }) => needsWrite && isKind(object, 'CustomResourceDefinition'),
  );
  const created = drafts.filter(({ live }) => !live).map(({ object }) => object);
  return pMap(
    drafts,
    async (change) => {
      const { live, needsWrite, fields, action } = change;
      if (!live || action === 'replace' || !(needsWrite || fields.length > 0)) return change;
      const answer = await lookups.dryRun(change.object);
      const mayPass = isPremature(change, answer, changesCrds) || lacksNewAccount(answer.rejection, created);
      return withAnswer(
        change,
        live,
        mayPass ? { unanswered: 'a dry run is of no use yet' } : answer,
        set.rules,
      );
    },
    AT_ONCE,
  );
}

/** The fields among `changes` that a manager for whom `isOpposed` is true has set. */
export function conflictsIn(
  live: Manifest,
  changes: readonly FieldChange[],
  isOpposed: (owner: Owner, path: FieldPath) => boolean,
): Conflict[] {
  return changes.flatMap((change) => {
    const managers = (change.isOrder ? [] : ownersOf(live, change.path))
      .filter((owner) => isOpposed(owner, change.path))
      .map(({ manager = 'unknown', subresource }) => (subresource ? `${manager} (${subresource})` : manager));
    return managers.length > 0 ? [{ ...change, managers: [...new Set(managers)] }] : [];
  });
}

/** The server keeps no account of who wrote a Secret's `stringData` into its `data`, so we send it as that. */
export function asStored(object: Manifest): Manifest {
  if (!isKind(object, 'Secret') || !object.stringData) return object;
  const { stringData, ...secret } = object;
  const encoded = Object.entries(stringData).map(([key, text]) => [
    key,
    typeof text === 'string' ? Buffer.from(text).toString('base64') : text,
  ]);
  return { ...secret, data: { ...object.data, ...(Object.fromEntries(encoded) as Record<string, string>) } };
}

export function withoutFields(object: Manifest, paths: readonly FieldPath[]): Manifest {
  return paths.reduce((rest, path) => copyField(undefined, rest, path) as Manifest, object);
}

async function draft(desired: Manifest, { owner, rules }: ObjectSet, found: Found): Promise<ObjectChange> {
  const live = found.live.get(keyOf(desired));
  const recorded = found.entries.get(keyOf(desired));
  const adopted = live && recorded ? recorded.adopted : live !== undefined;
  const entry = {
    ...entryOf(desired),
    digest: digestOf(desired),
    ...(isKind(desired, 'Secret') && { adopted }),
  };
  const isRecorded = recorded?.digest === entry.digest;
  const whole = withOwner(asStored(desired), owner);
  const base = { entry, fields: [], conflicts: [] };
  if (!live) {
    const hasRun = isKind(desired, 'Job') && (rules.hasRun?.(desired, isRecorded) ?? isRecorded);
    const isDone = hasRun || (isRecorded && found.unread?.has(keyOf(desired)));
    return { ...base, object: whole, action: isDone ? 'none' : 'create', needsWrite: !isDone };
  }
  const object = rules.prepare?.(whole, live) ?? whole;
  const adoption = await rules.adoptionOf?.(live, object);
  const reason = rules.reasonToReplace?.(desired, live);
  if (reason) return { ...base, object, live, adoption, action: 'replace', needsWrite: true, reason };

  const added = adoption ? [] : (rules.addedFields?.(object, live) ?? []);
  const isApplied = isRecorded && !found.isRestored;
  const predicted = withoutFields(predictApply(live, object, isOurApply, { isApplied }), added);
  return {
    ...base,
    object,
    live,
    adoption,
    added,
    leftAlone: adoption?.leftAlone,
    fields: changedFields(live, predicted),
    action: 'none',
    needsWrite: adoption !== undefined || !isRecorded,
  };
}

/** True for a rejection that this apply may lift first: by new CRDs and webhooks, or by removing others' fields. */
function isPremature(
  { object, adoption, added = [] }: ObjectChange,
  { rejection }: DryRun,
  changesCrds: boolean,
): boolean {
  if (!rejection || /immutable|cannot change/.test(rejection)) return false;
  if (isMalformed(rejection)) return changesCrds && isCustomResource(object);
  return adoption !== undefined || added.length > 0 || (changesCrds && passesWebhook(object));
}

function withAnswer(change: ObjectChange, live: Manifest, answer: DryRun, rules: Rules): ObjectChange {
  const { object, adoption, added = [] } = change;
  const { result, rejection, unanswered } = answer;
  // With no answer, only what is sure to differ is shown.
  const outcome =
    adoption?.outcome(result) ?? result ?? predictApply(live, object, isOurApply, { isApplied: true });
  const changed = changedFields(live, withoutFields(outcome, added));
  const fields = changed.filter((field) => !isFirstName(field));
  const conflicts = conflictsIn(
    live,
    fields,
    (owner, path) => (adoption?.isOpposed(owner) ?? !isUs(owner)) && !rules.mayOverwrite?.(live, path, owner),
  );
  const settled = { ...change, fields, conflicts };
  if (rejection && isReplaceable(object, rejection))
    return { ...settled, action: 'replace', needsWrite: true, reason: 'it cannot be changed in place' };

  const isInDoubt = !result && fields.length === 0 && !change.fields.every(isFirstName);
  const differs = fields.length > 0 || isInDoubt;
  return {
    ...settled,
    action: differs ? 'update' : 'none',
    reason: isInDoubt ? 'it may differ, which only the API server can tell' : undefined,
    unverified: differs ? unanswered : undefined,
    rejection,
    needsWrite: change.needsWrite || differs || changed.length > 0,
  };
}

/** The owner's name on an object that had none changes nothing that a user wrote. */
function isFirstName({ path, before }: FieldChange): boolean {
  return before === undefined && startsWith(path, ...OWNER_PATH);
}

/** Deleting these interrupts nothing that runs. */
function isReplaceable(object: Manifest, rejection: string): boolean {
  return (
    (isKind(object, 'Job') && rejection.includes('immutable')) || rejection.includes('cannot change roleRef')
  );
}
