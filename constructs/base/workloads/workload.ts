import type { Container, PodSpec, PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import { isKind, type Manifest, type Typed } from '../../../core/manifest.js';
import type { KeyPath } from '../../../core/problem.js';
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

export function workloadsIn(objects: Manifest[], refuser: (name: string) => Workload['refuse']): Workload[] {
  return objects.flatMap((object) => {
    if (!isKind(object, 'Deployment') && !isKind(object, 'DaemonSet')) return [];
    const template = object.spec?.template;
    const container = mainContainerOf(object);
    if (!template?.spec || !container) return [];
    const { name } = object.metadata;
    const selector = object.spec?.selector.matchLabels ?? {};
    return {
      object,
      name,
      selector,
      template,
      pod: template.spec,
      container,
      siblings: objects,
      refuse: refuser(name),
    };
  });
}

/** Adds an object that belongs with the workload, such as its budget. */
export function addSibling(
  workload: Workload,
  object: Pick<Manifest, 'apiVersion' | 'kind'> & { name: string; spec: object },
): Manifest {
  const { apiVersion, kind, name, spec } = object;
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
