import pMap from 'p-map';
import { isKind, keyOf, nameOf, ofKind, type Manifest } from '../../core/manifest.js';
import type { Installation } from '../../core/settings.js';
import { STATE_NAMESPACE } from './lock.js';
import { schemaFor, schemaProblems } from './crd-schemas.js';
import { isMalformed } from './dry-run.js';
import type { Difference, Lookups, Survey } from './types.js';

/** What holds of another object than the one to be created: an old Service's node port, a Job that has run. */
const PASSING = /already allocated|immutable|cannot change/;

/**
 * Why the API server would refuse the edited objects that `planObjects` cannot try: those that do not exist yet, those
 * whose CRD is about to change, the Jobs that end an upgrade, and fields on others' objects.
 * `changes` are all the plan's others, istioctl's included.
 */
export async function tryEditedObjects(
  { objects, postInstall, foreignFields, edited }: Installation,
  changes: readonly Difference[],
  { live }: Survey,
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

  async function rejectionOf(object: Manifest): Promise<string | undefined> {
    const schema = schemaFor(object, crds);
    if (schema) {
      const problems = schemaProblems(object, schema);
      return problems.map((problem) => `${nameOf(object)}: ${problem}`).join('\n') || undefined;
    }
    const action = actions.get(keyOf(object));
    const isPartial = foreignFields.includes(object);
    const isUntried = isPartial ? action === 'update' : action === 'create' || postInstall.includes(object);
    if (!isUntried) return undefined;
    const rejection = await tryAnywhere(object, namespaces, lookups);
    if (!rejection || isMalformed(rejection)) return rejection;
    // A webhook's denial may rest on what this apply has yet to change.
    return isPartial || PASSING.test(rejection) || rejection.includes('denied the request')
      ? undefined
      : rejection;
  }
  const all = new Map(
    [...postInstall, ...objects, ...foreignFields].map((object) => [keyOf(object), object]),
  );
  const suspects = [...all].filter(([key]) => edited?.includes(key) ?? true).map(([, object]) => object);
  return pMap(suspects, async (object) => ({ rejection: await rejectionOf(object) }), { concurrency: 16 });
}

/** The API server validates nothing in a namespace that it lacks, so such an object is tried in one that it has. */
export async function tryAnywhere(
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
