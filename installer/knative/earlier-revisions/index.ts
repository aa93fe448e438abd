import pMap from 'p-map';
import { orError, Refused } from '../../../core/errors.js';
import { startsWith, valueAt } from '../../../core/field-path.js';
import { groupOf, keyOf, nameOf, type Manifest } from '../../../core/manifest.js';
import { isUsersOwn } from '../../../core/markers.js';
import { formatPath } from '../../../core/problem.js';
import { REVISIONS_ANNOTATION, type NamedTemplate } from '../../../core/revisions.js';
import { listed, printable } from '../../../core/text.js';
import { lacksNewAccount } from '../../engine/dry-run.js';
import { planChanges } from '../../engine/plan.js';
import { rejected } from '../../engine/refusals.js';
import type {
  ChangeFlags,
  Changes,
  Difference,
  Found,
  Lookups,
  ObjectChange,
  ObjectSet,
} from '../../engine/types.js';
import { ApiError, FORBIDDEN, ignoring } from '../../kube/api-error.js';
import { refTo } from '../../kube/resources.js';
import { isKnativeService } from '../discover.js';
import { describedBy, firstDifference, withoutDescriptions } from './described.js';
import { makeRevisions, sharesIn, withSpec } from './make.js';

interface Verdict {
  /** In the order of the traffic. */
  readonly toMake: NamedTemplate[];
  readonly lost: string[];
  readonly warnings: string[];
}

/** The set's changes, with each Knative Service making the described Revisions that its traffic lacks, and refused for any other. */
export async function planWithRevisions(
  set: ObjectSet,
  found: Found,
  lookups: Lookups,
  flags: ChangeFlags,
  external?: readonly Difference[],
): Promise<Changes> {
  const wanted = set.objects;
  const sent = { ...set, objects: wanted.map(withoutDescriptions) };
  const changes = await planChanges(sent, found, lookups, flags, external);
  const described = new Map(wanted.filter(isKnativeService).map((each) => [keyOf(each), describedBy(each)]));
  const coming = new Set(wanted.flatMap((object) => revisionMadeBy(object) ?? []));
  const changing = changes.objects.filter(({ action }) => action !== 'none').map(({ object }) => object);
  const [lost, malformed, warnings] = [[], [], []] as [string[], string[], string[]];
  const tried: { rejection?: string }[] = [];

  async function plan(change: ObjectChange, { toMake }: Verdict): Promise<ObjectChange> {
    const { object, action } = change;
    if (toMake.length === 0) return change;
    // A webhook that is about to change may take what it now refuses.
    for (const template of changing.every(isUsersOwn) ? toMake : []) {
      const { rejection } = await lookups.dryRun(withSpec(object, { template }));
      if (rejection && !lacksNewAccount(rejection, changing))
        tried.push({ rejection: `the template of ${template.metadata.name}: ${rejection}` });
    }
    const names = listed(toMake.map(({ metadata }) => metadata.name));
    return {
      ...change,
      action: action === 'none' ? 'update' : action,
      reason: `it first makes the missing Revision${toMake.length > 1 ? 's' : ''} ${names}`,
      needsWrite: true,
      before: (session) => makeRevisions(session, object, toMake),
    };
  }

  const objects = await pMap(
    changes.objects,
    async (change) => {
      if (!isKnativeService(change.object)) return change;
      const templates = described.get(keyOf(change.object));
      if (!templates) malformed.push(nameOf(change.object));
      const verdict = await judge(change, templates ?? [], coming, lookups);
      lost.push(...verdict.lost.map((name) => `  ${nameOf(change.object)}: ${printable(name)}`));
      warnings.push(...verdict.warnings);
      return plan(change, verdict);
    },
    { concurrency: 16 },
  );
  const refusals = [
    malformed.length > 0 &&
      new Refused(
        `the annotation ${REVISIONS_ANNOTATION} of ${listed(malformed.sort())} is no list of templates`,
        'Write a JSON list, each item with a metadata.name and a spec.',
      ),
    lost.length > 0 &&
      new Refused(
        `traffic would go to a Revision that neither exists nor is described:\n${lost.sort().join('\n')}`,
        "Give that share a `template` with the Revision's props, or move its percentage to another share.",
      ),
    rejected(tried),
  ].filter((refusal) => typeof refusal === 'object');
  return {
    ...changes,
    objects,
    refusals: [...changes.refusals, ...refusals],
    warnings: [...changes.warnings, ...warnings.sort()],
  };
}

async function judge(
  change: ObjectChange,
  templates: readonly NamedTemplate[],
  coming: ReadonlySet<string>,
  lookups: Lookups,
): Promise<Verdict> {
  const { object, live } = change;
  const { name: service, namespace } = object.metadata;
  const verdict: Verdict = { toMake: [], lost: [], warnings: [] };
  for (const name of new Set(sharesIn(object, 'spec').flatMap(({ revisionName }) => revisionName || []))) {
    const ref = refTo('Revision.knative', { name, namespace });
    if (coming.has(keyOf(ref))) continue;
    const template = templates.find(({ metadata }) => metadata.name === name);
    const found = await orError(ApiError, lookups.get(ref));
    if (found instanceof ApiError) {
      if (found.reason !== 'Forbidden') throw found;
      if (sharesIn(live, 'status').some(({ revisionName }) => revisionName === name)) continue;
      // To make one that exists changes nothing.
      if (template) verdict.toMake.push(template);
      else if (live)
        verdict.warnings.push(`you may not read ${nameOf(ref)}, so this cannot tell that it exists`);
      else verdict.lost.push(name);
    } else if (!found || (!live && found.metadata.labels?.['serving.knative.dev/service'] === service)) {
      // The Revisions of a deleted Service are about to follow it.
      if (template) verdict.toMake.push(template);
      else verdict.lost.push(name);
    } else if (template) {
      const path = firstDifference(template, found);
      if (path)
        verdict.warnings.push(
          `${nameOf(ref)} differs from its template in ${formatPath(path)}; it stays as it is, and a recovery would make another`,
        );
    }
  }
  const next = verdict.lost.length > 0 && verdict.toMake.length === 0 && (await nextNumber(change, lookups));
  return { ...verdict, lost: verdict.lost.filter((name) => name !== next) };
}

/** The name that Knative gives to the Revision which this change of an existing Service makes. */
async function nextNumber(
  { object, live, fields }: ObjectChange,
  lookups: Lookups,
): Promise<string | undefined> {
  const changesPods = fields.some(({ path }) => startsWith(path, 'spec', 'template'));
  if (!live || !changesPods || revisionMadeBy(object)) return undefined;
  const configuration = await ignoring(
    FORBIDDEN,
    lookups.get(refTo('Configuration.knative', object.metadata)),
  );
  const latest = /-(\d{5})$/.exec(String(valueAt(live, ['status', 'latestCreatedRevisionName'])))?.[1];
  const number = configuration?.metadata.generation ?? Number(latest);
  return `${object.metadata.name}-${String(number + 1).padStart(5, '0')}`;
}

/** The key of the Revision that a Service or a Configuration names for itself. */
function revisionMadeBy(object: Manifest): string | undefined {
  const name = valueAt(object, ['spec', 'template', 'metadata', 'name']);
  if (groupOf(object) !== 'serving.knative.dev' || typeof name !== 'string') return undefined;
  return keyOf(refTo('Revision.knative', { name, namespace: object.metadata.namespace }));
}
