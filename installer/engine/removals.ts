import { orError } from '../../core/errors.js';
import { isKind, keyOf, nameOf, type Manifest } from '../../core/manifest.js';
import { ApiError, isAnswer } from '../kube/api-error.js';
import { planConversions } from './conversions.js';
import { findData } from './data.js';
import { foreignContents } from './namespaces.js';
import {
  prunedBy,
  wholeChange,
  type Lookups,
  type Removal,
  type RemovalRules,
  type Removals,
  type RemovalScope,
} from './types.js';
import { findUsed } from './use.js';

/** What becomes of objects of ours that are no longer wanted. Each guard sees only the objects that no earlier one has kept. */
export async function planRemovals(
  unwanted: readonly Manifest[],
  scope: RemovalScope,
  lookups: Lookups,
): Promise<Removals> {
  let going = unwanted;
  const spare = (objects: readonly Manifest[]): void => {
    const keys = new Set(objects.map(keyOf));
    going = going.filter((object) => !keys.has(keyOf(object)));
  };
  const shared = (await scope.rules.findInUse?.(going)) ?? [];
  spare(shared.flatMap(({ objects }) => objects));
  const data = await findData(going, scope, lookups);
  spare(data.map(({ object }) => object));
  const used = await findUsed(going, scope, lookups);
  spare(used.flatMap(({ objects }) => objects));

  const all = [...going, ...(scope.alsoGoing ?? [])];
  const deletions = await Promise.all(going.map((object) => planDeletion(object, all, scope.rules, lookups)));
  return {
    removals: [...deletions, ...data],
    kept: [...shared, ...used],
    ...(await planConversions(prunedBy(deletions), scope, lookups)),
  };
}

/** A namespace or a CRD that holds anything else, or may, is disowned. */
async function planDeletion(
  object: Manifest,
  going: readonly Manifest[],
  rules: RemovalRules,
  lookups: Lookups,
): Promise<Removal> {
  const contents = await orError(ApiError, contentsOf(object, lookups), isAnswer);
  if (contents instanceof ApiError)
    return wholeChange(object, 'release', `its contents cannot all be listed (${contents.message})`);
  const foreign = contents.length > 0 ? foreignContents(contents, going, rules) : [];
  const named = foreign.find(({ metadata }) => !metadata.ownerReferences) ?? foreign[0];
  return named ? wholeChange(object, 'release', `it holds ${nameOf(named)}`) : wholeChange(object, 'prune');
}

async function contentsOf(object: Manifest, lookups: Lookups): Promise<readonly Manifest[]> {
  if (isKind(object, 'CustomResourceDefinition')) return lookups.customObjects(object);
  return isKind(object, 'Namespace') ? lookups.namespaceContents(object.metadata.name) : [];
}
