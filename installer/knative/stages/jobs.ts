import { redact } from '../../../core/disclosure/redact.js';
import { Refused } from '../../../core/errors.js';
import { isKind, keyOf, nameOf, ofKind, type Manifest, type ObjectRef } from '../../../core/manifest.js';
import { conditionOf } from '../../kube/resources.js';
import { applyObject, deleteObjects, forEach } from '../../kube/write.js';
import type { Session } from '../../engine/session.js';
import { waitForObjects } from '../../engine/wait/workloads.js';

/** Runs Jobs to their end. One that has succeeded is not run again; one that has failed is. */
export async function runJobs(session: Session, objects: readonly Manifest[]): Promise<void> {
  const jobs = ofKind(objects, 'Job');
  await session.withRetry('starting the post-install Jobs', async (cluster) => {
    const live = await cluster.getAll(jobs);
    const isKept = (object: Manifest): boolean =>
      outcomeOf(live.get(keyOf(object)), 'Complete') !== undefined;
    // A Job's pod template is immutable, and the configuration may have been mended since it began.
    await deleteObjects(
      cluster,
      [...live.values()].filter((job) => !isKept(job)),
    );
    await forEach(
      objects.filter((object) => !isKept(object)),
      (object) => applyObject(cluster, object),
    );
  });
  await waitForObjects(session, 'Waiting for the post-install Jobs', jobs, jobProblem);
}

function jobProblem(live: Manifest | undefined, ref: ObjectRef): string | undefined {
  const failure = outcomeOf(live, 'Failed');
  if (failure !== undefined) {
    throw new Refused(
      `${nameOf(ref)} failed: ${redact(failure, live && [live])}`,
      `See \`kubectl logs -n ${ref.metadata.namespace} job/${ref.metadata.name}\`. The same command runs it again.`,
    );
  }
  return outcomeOf(live, 'Complete') === undefined ? 'has not finished' : undefined;
}

/** Why the Job ended that way, if it did. */
function outcomeOf(live: Manifest | undefined, wanted: 'Complete' | 'Failed'): string | undefined {
  const condition = live && isKind(live, 'Job') ? conditionOf(live, wanted) : undefined;
  return condition?.status === 'True' ? (condition.message ?? condition.reason ?? wanted) : undefined;
}
