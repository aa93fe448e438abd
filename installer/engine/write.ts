import type { FieldPath } from '../../core/field-path.js';
import type { Manifest } from '../../core/manifest.js';
import { phaseOf } from '../../core/markers.js';
import { failureOf, type ApiError } from '../kube/api-error.js';
import { applyObject, deleteObject, forEach, patchObject, replaceObject } from '../kube/write.js';
import { withoutFields } from './diff.js';
import { without } from './fields/field-set.js';
import { setOf } from './fields/owners.js';
import type { Session } from './session.js';
import type { ForeignChange, ObjectChange } from './types.js';

/** A change that has not been written, and why. */
export interface Deferred extends ObjectChange {
  readonly failure: ApiError;
}

/** Applies those of the changes that need a write. Only a user's own charts keep their order. */
export async function write(
  session: Session,
  title: string,
  changes: readonly ObjectChange[],
): Promise<void> {
  await writeOrDefer(session, title, changes, () => false);
}

/**
 * Like `write`, but returns the changes that a webhook blocks, instead of waiting or failing: the fix for that
 * webhook, or the release of it that takes them, may be in a later phase.
 */
export async function writeOrDefer(
  session: Session,
  title: string,
  changes: readonly ObjectChange[],
  mayDefer = (failure: ApiError): boolean => failure.isFromWebhook,
): Promise<Deferred[]> {
  const due = new Set(changes.filter(({ needsWrite }) => needsWrite));
  const deferred: Deferred[] = [];
  if (due.size === 0) return deferred;
  const isOrdered = changes.some(({ object }) => phaseOf(object) === 'apps');
  // Without the right to bind, a binding is admitted only once its role exists.
  const isLate = ({ object }: ObjectChange): boolean => !isOrdered && object.kind.endsWith('RoleBinding');

  async function attempt(change: ObjectChange): Promise<void> {
    const failure = await failureOf(send(session, change));
    if (failure && !mayDefer(failure)) throw failure;
    if (failure) deferred.push({ ...change, failure });
    due.delete(change);
  }
  await session.progress.step(title, () =>
    session.withRetry(title.toLowerCase(), async () => {
      await forEach(
        [...due].filter((change) => !isLate(change)),
        attempt,
        isOrdered ? 1 : undefined,
      );
      await forEach([...due], attempt);
    }),
  );
  return deferred;
}

/** Sets and takes back fields on others' objects. A patch, because an apply would create a missing one. */
export function writeForeignFields(session: Session, changes: readonly ForeignChange[]): Promise<void> {
  return session.withRetry("setting fields on others' objects", (cluster) =>
    forEach(changes, async ({ object, action, patch }) => {
      if (action === 'create') await applyObject(cluster, object as Manifest);
      if (patch) await patchObject(cluster, object, patch);
    }),
  );
}

async function send(session: Session, change: ObjectChange): Promise<void> {
  const { cluster } = session;
  const { object, action, adoption, added = [], before } = change;
  if (action === 'replace') await deleteObject(cluster, object);
  const live = adoption || added.length > 0 ? await cluster.get(object) : undefined;
  if (live) await replaceObject(cluster, adoption?.claim(live) ?? withoutAdded(live, added));
  await before?.(session);
  await applyObject(cluster, object);
}

/** Their managers lose them too, or one would go on holding a value that comes back as a default. */
function withoutAdded(live: Manifest, added: readonly FieldPath[]): Manifest {
  const managedFields = live.metadata.managedFields?.map((owner) => ({
    ...owner,
    fieldsV1: added.reduce(without, setOf(owner)),
  }));
  return withoutFields({ ...live, metadata: { ...live.metadata, managedFields } }, added);
}
