import type { Container, PodSpec, PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import { valueAt } from '../../../core/field-path.js';
import { isKind, type Manifest, type Typed } from '../../../core/manifest.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import { anyPodTemplateOf, mainContainerOf, settingsKeyOf } from '../edit/containers.js';

/** An object that starts pods, with the parts that settings reach. */
export interface PodOwner {
  readonly object: Manifest;
  /** Its key in `workloads`. */
  readonly name: string;
  readonly selector: Readonly<Record<string, string>>;
  readonly template: PodTemplateSpec;
  readonly pod: PodSpec;
  readonly container: Container;
  /** Notes a setting that cannot work. `path` starts below `workloads.<name>`. */
  readonly refuse: (path: KeyPath, message: string, remedy: string) => void;
}

/** A Deployment or DaemonSet. */
export interface Workload extends PodOwner {
  readonly object: Typed<'Deployment'> | Typed<'DaemonSet'>;
  /** The objects of its component, among which are its HPA and its budget. */
  readonly siblings: Manifest[];
}

/** `problems` gets what each of them refuses. */
export function podOwnersIn(objects: readonly Manifest[], problems: Problem[] = []): PodOwner[] {
  return objects.flatMap((object) => {
    const template = anyPodTemplateOf(object);
    const container = mainContainerOf(object) ?? template?.spec?.containers?.[0];
    if (!template?.spec || !container) return [];
    const name = settingsKeyOf(object);
    const matchLabels = valueAt(object, ['spec', 'selector', 'matchLabels']) as
      PodOwner['selector'] | undefined;
    const selector = matchLabels ?? { ...template.metadata?.labels };
    const refuse: PodOwner['refuse'] = (path, message, remedy) =>
      problems.push({ path: ['workloads', name, ...path], message, remedy });
    return { object, name, selector, template, pod: template.spec, container, refuse };
  });
}

export function asWorkload(owner: PodOwner, siblings: Manifest[]): Workload | undefined {
  const { object } = owner;
  return isKind(object, 'Deployment') || isKind(object, 'DaemonSet')
    ? { ...owner, object, siblings }
    : undefined;
}

/** Adds an object that belongs with the workload, such as its budget. */
export function addSibling(
  workload: Workload,
  { apiVersion, kind, name, spec }: Pick<Manifest, 'apiVersion' | 'kind'> & { name: string; spec: object },
): Manifest {
  const sibling = {
    apiVersion,
    kind,
    metadata: { name, namespace: workload.object.metadata.namespace },
    spec,
  };
  workload.siblings.push(sibling);
  return sibling;
}

export function siblingsOf(workload: Workload): Manifest[] {
  return workload.siblings.filter(
    ({ metadata }) => metadata.namespace === workload.object.metadata.namespace,
  );
}
