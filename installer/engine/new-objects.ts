import pMap from 'p-map';
import { isKind, keyOf, nameOf, ofKind, type Manifest } from '../../core/manifest.js';
import { isUsersOwn } from '../../core/markers.js';
import { schemaFor, schemaProblems } from './crd-schemas.js';
import { asStored } from './diff.js';
import { isMalformed, lacksNewAccount } from './dry-run.js';
import { STATE_NAMESPACE } from './lock.js';
import type { Difference, Found, Lookups, ObjectSet } from './types.js';

/** What may rest on a part of the install that is about to change: a node port, a Job that has run, a webhook's rules. */
const PASSING = /already allocated|immutable|cannot change|denied the request/;

/**
 * Why the API server would refuse the edited objects that `planObjects` cannot try: those that do not exist yet, those
 * whose CRD is about to change, the occasional ones, and fields on others' objects.
 * `changes` are all that the run makes.
 */
export async function tryEditedObjects(
  { objects, occasional = [], foreignFields = [], edited }: ObjectSet,
  changes: readonly Difference[],
  { live }: Found,
  lookups: Lookups,
): Promise<{ rejection?: string }[]> {
  const changing = changes.filter(({ action }) => action !== 'none').map(({ object }) => object as Manifest);
  const crds = ofKind(changing, 'CustomResourceDefinition');
  const actions = new Map(changes.map(({ object, action }) => [keyOf(object), action]));
  const namespaces = new Set(
    ofKind(changing, 'Namespace')
      .filter((namespace) => !live.has(keyOf(namespace)))
      .map(({ metadata }) => metadata.name),
  );

  const changesInstall = changing.some((object) => !isUsersOwn(object));

  async function rejectionOf(object: Manifest): Promise<string | undefined> {
    const schema = schemaFor(object, crds);
    if (schema) {
      const problems = schemaProblems(object, schema);
      return problems.map((problem) => `${nameOf(object)}: ${problem}`).join('\n') || undefined;
    }
    const action = actions.get(keyOf(object));
    const isPartial = foreignFields.includes(object);
    const isUntried = isPartial ? action === 'update' : action === 'create' || occasional.includes(object);
    if (!isUntried) return undefined;
    const rejection = await tryAnywhere(asStored(object), namespaces, lookups);
    if (!rejection || isMalformed(rejection)) return rejection;
    const mayPass = (changesInstall || !isUsersOwn(object)) && PASSING.test(rejection);
    return isPartial || mayPass || lacksNewAccount(rejection, changing) ? undefined : rejection;
  }
  const all = new Map([...occasional, ...objects, ...foreignFields].map((object) => [keyOf(object), object]));
  const keys = edited && new Set(edited);
  const suspects = [...all].filter(([key]) => keys?.has(key) ?? true).map(([, object]) => object);
  return pMap(suspects, async (object) => ({ rejection: await rejectionOf(object) }), { concurrency: 16 });
}

/** The API server validates nothing in a namespace that it lacks, so such an object is tried in one that it has. */
async function tryAnywhere(
  object: Manifest,
  missing: ReadonlySet<string>,
  lookups: Lookups,
): Promise<string | undefined> {
  const { namespace = '', name } = object.metadata;
  if (!missing.has(namespace) || isKind(object, 'Namespace')) return (await lookups.dryRun(object)).rejection;
  const moved = { ...object, metadata: { ...object.metadata, namespace: STATE_NAMESPACE } };
  const { rejection } = await lookups.dryRun(moved);
  return rejection?.replace(`${STATE_NAMESPACE}/${name}`, () => `${namespace}/${name}`);
}
