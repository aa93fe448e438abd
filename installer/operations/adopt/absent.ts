import { isKind, nameOf, type Manifest } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { listed } from '../../../core/text.js';
import type { Draft } from './draft.js';
import { targetOf } from './patches.js';

/** An object that the install left out stays out, unless Knative needs it. */
export async function describeAbsent(draft: Draft): Promise<void> {
  const present = new Set(draft.pairs.map(({ modelled }) => componentOf(modelled)));
  // A finished Job may vanish, and a component with no object at all is one that apply adds.
  const mayStayOut = (object: Manifest): boolean =>
    present.has(componentOf(object)) && !isKind(object, 'Job') && !isKind(object, 'Namespace');
  const omitted = draft.dispensable(draft.absent.filter(mayStayOut));
  if (omitted.length > 0) {
    const deletions = omitted.map((object) => ({ target: targetOf(object), delete: true }));
    const [problem] = await draft.addWhole({ patches: [...(draft.config.patches ?? []), ...deletions] });
    const names = listed(omitted.map(nameOf));
    draft.notes.push(
      problem
        ? `${names} cannot be left out: ${problem.message}`
        : `the install lacks ${names}; a patch leaves each out, so take it away to have that object`,
    );
  }
  if (draft.absent.length > 0)
    draft.notes.push(`apply will create what is missing: ${listed(draft.absent.map(nameOf))}`);
}
