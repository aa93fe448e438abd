import { redact } from '../../../core/disclosure/redact.js';
import { textAt } from '../../../core/embedded-yaml.js';
import { keyOf, ofKind, type Manifest, type ObjectRef, type Typed } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { qualified } from '../../../core/text.js';
import { NoEvidence, type Check, type Outcome } from '../../engine/check.js';
import type { FoundKnative } from '../../knative/discover.js';
import { ignoring } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import type { Workload } from '../../kube/pods.js';
import { conditionOf, named, type CustomObject } from '../../kube/resources.js';
import { Snapshot } from '../../kube/snapshot.js';

/** What a rule judges: the cluster as it is, or as it would be after an apply. */
export interface Subject {
  readonly snapshot: Snapshot;
  /** The objects that the apply would write. Absent when the live ones are judged. */
  readonly planned?: readonly Manifest[];
  readonly knative: Pick<FoundKnative, 'namespace' | 'version' | 'provider' | 'deployments'> | undefined;
  /** The install's workloads, those of its add-ons too. */
  readonly workloads: readonly Workload[];
  /** The install's objects of a kind in one of its namespaces. */
  within<Kind extends 'ConfigMap' | 'ServiceAccount'>(namespace: string, kind: Kind): Promise<Typed<Kind>[]>;
  /** True for an object that has a check of its own, or that another program will make. */
  isJudgedElsewhere(ref: ObjectRef): boolean;
}

/** A check about objects, which `check` and `doctor` both run. */
export type Rule = Check<Subject>;

/** The check that runs a rule in a command's own context. */
export function checkOf<Context>(
  rule: Rule,
  subjectOf: (context: Context) => Subject | Promise<Subject>,
): Check<Context> {
  return { ...rule, run: async (context): Promise<Outcome> => rule.run(await subjectOf(context)) };
}

/** Skips the rule that asks, when there is none. */
export function knativeOf({ knative }: Subject): NonNullable<Subject['knative']> {
  if (knative) return knative;
  throw new NoEvidence('Knative Serving is not installed');
}

/** The data of one of Serving's ConfigMaps. */
export async function configDataOf(subject: Subject, name: string): Promise<Record<string, string>> {
  return named(await subject.within(knativeOf(subject).namespace, 'ConfigMap'), name)?.data ?? {};
}

export function workloadNamed({ workloads }: Subject, namespace: string, name: string): Workload | undefined {
  return workloads.find(({ metadata }) => metadata.namespace === namespace && metadata.name === name);
}

/** An object as it is, or will be. One of ours that an apply no longer has is pruned. */
export async function find(
  { snapshot, planned }: Subject,
  ref: ObjectRef,
): Promise<CustomObject | undefined> {
  const own = planned?.find((object) => keyOf(object) === keyOf(ref));
  if (own) return own;
  const live = await snapshot.once(`object ${keyOf(ref)}`, () => snapshot.cluster.get<CustomObject>(ref));
  return planned && live && componentOf(live) ? undefined : live;
}

export const MISSING = 'does not exist';

/** What keeps an object from being of use, if anything does. */
export async function faultOf(subject: Subject, ref: ObjectRef): Promise<string | undefined> {
  const { snapshot, planned } = subject;
  if (ref.kind === 'Secret') {
    if (planned?.some((object) => makesSecret(object, ref.metadata))) return undefined;
    const exists = await snapshot.once(`name of ${keyOf(ref)}`, () => hasSecret(snapshot.cluster, ref));
    return exists ? undefined : MISSING;
  }
  const object = await find(subject, ref);
  if (!object) return MISSING;
  const { status, reason = '', message = reason } = conditionOf(object, 'Ready') ?? {};
  return status === 'False' ? `is not Ready: ${redact(message, [object])}` : undefined;
}

/** Whether the cluster serves a kind, or will. */
export async function isServed(
  { snapshot, planned = [] }: Pick<Subject, 'snapshot' | 'planned'>,
  type: Pick<ObjectRef, 'apiVersion' | 'kind'>,
): Promise<boolean> {
  const isBrought = ofKind(planned, 'CustomResourceDefinition').some(
    ({ spec }) =>
      spec.names.kind === type.kind &&
      spec.versions.some(({ name, served }) => served && `${spec.group}/${name}` === type.apiVersion),
  );
  return isBrought || (await snapshot.discover(type.apiVersion)).some(({ kind }) => kind === type.kind);
}

/** The Secret itself, a Certificate for it, or such as an ExternalSecret or a SealedSecret. */
export function makesSecret(
  { kind, metadata, spec }: Manifest,
  { namespace, name }: ObjectRef['metadata'],
): boolean {
  const made =
    textAt(spec, 'secretName') ??
    textAt(spec, 'target', 'name') ??
    (kind.endsWith('Secret') && metadata.name);
  return metadata.namespace === namespace && made === name;
}

/** As a table with no object, so that neither its data nor an annotation that copies it is sent. */
async function hasSecret(cluster: Cluster, ref: ObjectRef): Promise<boolean> {
  const action = `read the name of the Secret ${qualified(ref)}`;
  const table = cluster.getTable<object>(action, (await cluster.locate(ref)).path, { includeObject: 'None' });
  return (await ignoring(['NotFound'], table)) !== undefined;
}
