import pMap from 'p-map';
import { redact } from '../../../core/disclosure/redact.js';
import { isEmpty, valueAt } from '../../../core/field-path.js';
import { isKind, nameOf, typeOf, type Manifest, type ObjectRef, type Typed } from '../../../core/manifest.js';
import { isCustomResource } from '../../../core/markers.js';
import { counted, printable } from '../../../core/text.js';
import { ignoring, NOT_SERVED } from '../../kube/api-error.js';
import { Cluster } from '../../kube/cluster.js';
import { hasRollout, heldPods, replicasOf, rolloutProblem } from '../../kube/pods.js';
import { conditionOf, type CustomObject } from '../../kube/resources.js';

type Columns = { readonly columnDefinitions?: { name: string }[] };

/** Why an object is not ready. Undefined when it is, or when its kind does not tell. */
export type Readiness = (live: Manifest | undefined, ref: ObjectRef) => string | undefined;

/** True for a kind whose objects can be other than ready. */
export function hasReadiness(ref: ObjectRef): boolean {
  const object = { ...ref };
  return (
    hasRollout(object) ||
    isKind(object, 'Job') ||
    isKind(object, 'Pod') ||
    isCustomResource(object) ||
    ref.kind === 'APIService'
  );
}

/** Judges these objects. It asks which of their kinds have a column `Ready`: those are not ready without a status. */
export async function readinessOf(cluster: Cluster, refs: readonly ObjectRef[]): Promise<Readiness> {
  const samples = new Map(
    refs.filter((ref) => isCustomResource({ ...ref })).map((ref) => [typeOf(ref), ref]),
  );
  const reporting = await pMap(
    samples,
    async ([type, ref]) => {
      const reading = cluster
        .locate(ref)
        .then(({ path }) => cluster.getTable<Columns>(`read ${nameOf(ref)}`, path));
      const table = await ignoring(['NotFound', NOT_SERVED], reading);
      return table?.columnDefinitions?.some(({ name }) => /^ready$/i.test(name)) === false ? [] : [type];
    },
    { concurrency: 8 },
  );
  const types = new Set(reporting.flat());
  return (live, ref) => readyProblem(live, ref, types.has(typeOf(ref)));
}

export function readyProblem(
  live: Manifest | undefined,
  ref: ObjectRef,
  reports: boolean,
): string | undefined {
  // A finished Job may vanish.
  if (!live) return ref.kind === 'Job' ? undefined : 'does not exist';
  if (live.metadata.deletionTimestamp) return 'is being deleted';
  if (hasRollout(live)) return rolloutProblem(live);
  if (isKind(live, 'Job')) return jobProblem(live);
  if (isKind(live, 'Pod') && live.status?.phase === 'Succeeded') return undefined;

  const { status, metadata } = live as CustomObject;
  const ready = conditionOf(live as CustomObject, live.kind === 'APIService' ? 'Available' : 'Ready');
  const observed = status?.observedGeneration ?? valueAt(ready, ['observedGeneration']);
  const isBehind = typeof observed === 'number' && observed < (metadata.generation ?? 0);
  const isUnseen = ready ? isBehind : isKind(live, 'Pod') || (reports && (isEmpty(status) || isBehind));
  if (isUnseen) return 'its controller has not seen it yet';
  if (!ready || ready.status === 'True') return undefined;
  return printable(ready.message ? redact(ready.message, [live]) : (ready.reason ?? 'not ready'));
}

function jobProblem(job: Typed<'Job'>): string | undefined {
  const failed = conditionOf(job, 'Failed');
  if (failed?.status === 'True') return `has failed: ${failed.reason}`;
  return job.spec?.suspend || conditionOf(job, 'Complete')?.status === 'True'
    ? undefined
    : 'has not finished';
}

/** The workloads whose strategy keeps old pods, which no wait would change. */
export function describeHeldPods(live: Iterable<Manifest>): string[] {
  return [...live].filter(hasRollout).flatMap((workload) => {
    const { wanted, updated } = replicasOf(workload);
    return heldPods(workload) > 0 && updated < wanted
      ? `${nameOf(workload)} keeps ${counted(wanted - updated, 'pod')} of an earlier template, as its strategy asks`
      : [];
  });
}
