import pMap from 'p-map';
import { keyOf, type Manifest } from '../../../core/manifest.js';
import { KubectlError } from '../../kube/cluster.js';
import {
  applyObjects,
  deleteObjects,
  errorLines,
  getObjects,
  patchObject,
  replaceObjects,
} from '../../kube/objects.js';
import { LAST_APPLIED } from '../../state/fields/compare.js';
import { takenOver, withoutLastApplied } from '../../state/ownership.js';
import type { LoanChange, ObjectChange } from '../plan/types.js';
import type { Session } from '../session.js';

// kubectl sends one request at a time, but starting one costs as much as dozens of requests.
const OBJECTS_PER_PROCESS = 48;
const MOST_PROCESSES = 3;

/** Applies those of the changes that need a write, in no particular order. */
export async function write(
  session: Session,
  title: string,
  changes: readonly ObjectChange[],
): Promise<void> {
  await writeOrDefer(session, title, changes, false);
}

/**
 * Like `write`, but returns the changes that a webhook blocks, instead of waiting or failing: the fix for that
 * webhook, or the release of it that takes them, may be in a later phase.
 */
export async function writeOrDefer(
  session: Session,
  title: string,
  changes: readonly ObjectChange[],
  mayDefer = true,
): Promise<ObjectChange[]> {
  const due = changes.filter(({ needsWrite }) => needsWrite);
  if (due.length === 0) return [];
  session.forget(due.map(({ object }) => object));
  const processes = Math.min(Math.ceil(due.length / OBJECTS_PER_PROCESS), MOST_PROCESSES);
  const batches = Array.from({ length: processes }, (_, batch) =>
    due.filter((_, index) => index % processes === batch),
  );
  const deferred = await session.progress.step(title, () =>
    Promise.all(
      batches.map((batch) =>
        session.persist(title.toLowerCase(), async () => {
          try {
            await send(session, batch);
            return [];
          } catch (error) {
            if (mayDefer && isOnlyByWebhooks(error)) return batch;
            throw error;
          }
        }),
      ),
    ),
  );
  return deferred.flat();
}

function isOnlyByWebhooks(error: unknown): boolean {
  const lines = error instanceof KubectlError ? errorLines(error.stderr) : [];
  return lines.length > 0 && lines.every((line) => /failed calling webhook|denied the request/.test(line));
}

async function send({ cluster }: Session, batch: readonly ObjectChange[]): Promise<void> {
  const objectsOf = (changes: readonly ObjectChange[]): Manifest[] => changes.map(({ object }) => object);
  await deleteObjects(cluster, objectsOf(batch.filter(({ action }) => action === 'replace')));

  const inherited = batch.filter(
    ({ live, isTakenOver }) => isTakenOver || live?.metadata.annotations?.[LAST_APPLIED],
  );
  const fresh = await getObjects(cluster, objectsOf(inherited));
  const prepared = inherited.flatMap(({ object, isTakenOver }) => {
    const live = fresh.get(keyOf(object));
    return live ? [isTakenOver ? takenOver(live, object) : withoutLastApplied(live)] : [];
  });
  await replaceObjects(cluster, prepared);
  await applyObjects(cluster, objectsOf(batch));
}

/** Sets and takes back fields on others' objects. A patch, because an apply would create a missing one. */
export async function writeLoans(session: Session, loans: readonly LoanChange[]): Promise<void> {
  const title = "setting fields on others' objects";
  const missing = loans.filter(({ action }) => action === 'create').map(({ object }) => object as Manifest);
  session.forget(loans.filter(({ action }) => action !== 'none').map(({ object }) => object));
  await session.persist(title, (cluster) => applyObjects(cluster, missing));
  await pMap(
    loans,
    async ({ object, patch }) =>
      patch && session.persist(title, (cluster) => patchObject(cluster, object, patch)),
    { concurrency: MOST_PROCESSES },
  );
}
