import { Scrubber } from '../../../core/disclosure/scrubber.js';
import { isKind, type Manifest, type Typed } from '../../../core/manifest.js';
import { conditionOf } from '../../kube/resources.js';

/** Why an object is not there and rolled out, by the rules of `kubectl rollout status`. */
export function rolloutProblem(live: Manifest | undefined): string | undefined {
  if (!live) return 'does not exist';
  const counts = countsOf(live);
  if (!counts) return undefined;
  const { wanted, all = 0, updated = 0, available = 0, observed = 0 } = counts;
  if (observed < (live.metadata.generation ?? 0)) return 'its controller has not seen the change yet';
  const failure = isKind(live, 'Deployment') ? creationFailure(live) : undefined;
  if (updated < wanted) return `${updated} of ${wanted} pods are up to date${failure ? `: ${failure}` : ''}`;
  if (all > updated) return `${all - updated} of its old pods are not replaced yet`;
  return available < updated ? `${available} of ${updated} pods are available` : undefined;
}

export function hasRollout(object: Manifest): boolean {
  return countsOf(object) !== undefined;
}

interface Counts {
  readonly wanted: number;
  readonly all?: number;
  readonly updated?: number;
  readonly available?: number;
  readonly observed?: number;
}

function countsOf(object: Manifest): Counts | undefined {
  if (isKind(object, 'Deployment') || isKind(object, 'StatefulSet')) {
    const { spec, status } = object;
    return {
      wanted: spec?.replicas ?? 1,
      all: status?.replicas,
      updated: status?.updatedReplicas,
      available: status?.availableReplicas,
      observed: status?.observedGeneration,
    };
  }
  if (!isKind(object, 'DaemonSet')) return undefined;
  const { status } = object;
  return {
    wanted: status?.desiredNumberScheduled ?? 0,
    updated: status?.updatedNumberScheduled,
    available: status?.numberAvailable,
    observed: status?.observedGeneration,
  };
}

function creationFailure(deployment: Typed<'Deployment'>): string | undefined {
  const message = conditionOf(deployment, 'ReplicaFailure')?.message;
  return message && new Scrubber([deployment]).text(message);
}
