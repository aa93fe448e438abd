import { CannotRun } from '../../../core/errors.js';
import {
  EVENTING,
  EVENTING_CONTROLLER,
  EVENTING_NAMESPACE,
} from '../../../releases/third-parties/eventing.js';
import { named } from '../../kube/resources.js';
import { ifReadable, type Snapshot } from '../../kube/snapshot.js';
import { releaseOf } from '../../state/discover.js';
import type { Draft } from './draft.js';

/** Adds Eventing where the cluster has it, and where its release files can be read to compare it with. */
export async function describeEventing(draft: Draft, snapshot: Snapshot, source?: string): Promise<void> {
  const deployments = (await ifReadable(snapshot.within(EVENTING_NAMESPACE, 'Deployment'))) ?? [];
  const controller = named(deployments, EVENTING_CONTROLLER);
  if (!controller) return;
  const leaveOut = (reason: string): void =>
    void draft.notes.push(`Knative Eventing is left out, and stays as it is: ${reason}`);
  const version = releaseOf(controller);
  if (!version) return leaveOut('its labels name no release');

  const hasBroker = EVENTING.knativeProject.optionalPart.workloads.some((name) => named(deployments, name));
  try {
    const [problem] = await draft.addWhole({
      eventing: { version, broker: hasBroker ? undefined : 'none', manifest: { source } },
    });
    if (problem) leaveOut(problem.message);
  } catch (error) {
    if (!(error instanceof CannotRun) || source !== undefined) throw error;
    leaveOut(`${error.message}; give its release files with --eventing-manifest`);
  }
}
