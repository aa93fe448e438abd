import { isKind, nameOf, type Manifest } from '../../../core/manifest.js';
import { foreignContents } from '../../state/namespaces.js';
import { readOrReason } from '../../state/served.js';
import type { Lookups, Removal } from './types.js';

export function disown(object: Manifest, reason: string): Removal {
  return { object, action: 'release', reason, fields: [], conflicts: [] };
}

/** Deletes live objects of ours, except a namespace or a CRD that holds anything else, or may: that is released. */
export function planDeletions(
  objects: readonly Manifest[],
  lookups: Lookups,
  going: readonly Manifest[] = objects,
): Promise<Removal[]> {
  return Promise.all(
    objects.map(async (object): Promise<Removal> => {
      const contents = await readOrReason(contentsOf(object, lookups));
      if (typeof contents === 'string')
        return disown(object, `its contents cannot all be listed (${contents})`);
      const foreign = contents.length > 0 ? foreignContents(contents, going) : [];
      const named = foreign.find(({ metadata }) => !metadata.ownerReferences) ?? foreign[0];
      if (named) return disown(object, `it holds ${nameOf(named)}`);
      return { object, action: 'prune', fields: [], conflicts: [] };
    }),
  );
}

async function contentsOf(object: Manifest, lookups: Lookups): Promise<readonly Manifest[]> {
  if (isKind(object, 'CustomResourceDefinition')) return lookups.customObjects(object);
  return isKind(object, 'Namespace') ? lookups.namespaceContents(object.metadata.name) : [];
}
