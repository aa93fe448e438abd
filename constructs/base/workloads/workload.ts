import type { Container, PodSpec, PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import { isKind, type Manifest, type Typed } from '../../../core/manifest.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import { mainContainerOf } from '../edit/containers.js';

/** A Deployment or DaemonSet, with the parts that settings reach. */
export interface Workload {
  readonly object: Typed<'Deployment'> | Typed<'DaemonSet'>;
  readonly name: string;
  readonly selector: Readonly<Record<string, string>>;
  readonly template: PodTemplateSpec;
  readonly pod: PodSpec;
  readonly container: Container;
  /** The objects of its component, among which are its HPA and its budget. */
  readonly siblings: Manifest[];
  /** Notes a setting that cannot work. `path` starts below `workloads.<name>`. */
  readonly refuse: (path: KeyPath, message: string, remedy: string) => void;
}

/** `problems` gets what each of them refuses. */
export function workloadsIn(objects: Manifest[], problems: Problem[] = []): Workload[] {
  return objects.flatMap((object) => {
    if (!isKind(object, 'Deployment') && !isKind(object, 'DaemonSet')) return [];
    const template = object.spec?.template;
    const container = mainContainerOf(object);
    if (!template?.spec || !container) return [];
    const { name } = object.metadata;
    const selector = object.spec?.selector.matchLabels ?? {};
    const refuse: Workload['refuse'] = (path, message, remedy) =>
      problems.push({ path: ['workloads', name, ...path], message, remedy });
    return { object, name, selector, template, pod: template.spec, container, siblings: objects, refuse };
  });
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
