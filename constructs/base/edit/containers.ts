import type { Container, EnvVarSource, PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import type { EnvSourceConfig, WorkloadConfig } from '../../../config/types.js';
import { valueAt } from '../../../core/field-path.js';
import { groupOf, isKind, podTemplateOf, type Manifest } from '../../../core/manifest.js';

/** The container that does a workload's work: the one of its own name, or else the first. */
export function mainContainerOf(workload: Manifest): Container | undefined {
  const containers = podTemplateOf(workload)?.spec?.containers ?? [];
  return containers.find(({ name }) => name === workload.metadata.name) ?? containers[0];
}

/** An object's key in `workloads` and `registry.images`. A Job's name changes with each release, and its container's does not. */
export function settingsKeyOf(object: Manifest): string {
  return (isKind(object, 'Job') && mainContainerOf(object)?.name) || object.metadata.name;
}

/** Every Knative program that watches the cluster has this variable; Envoy does not. */
export function isKnativeProgram({ env }: Container): boolean {
  return env?.some(({ name }) => name === 'SYSTEM_NAMESPACE') ?? false;
}

/** Like `podTemplateOf`, and also of the kinds that only users' own objects have. */
export function anyPodTemplateOf(object: Manifest): PodTemplateSpec | undefined {
  if (isKind(object, 'Pod')) return object;
  if (object.kind !== 'CronJob' || groupOf(object) !== 'batch') return podTemplateOf(object);
  return valueAt(object, ['spec', 'jobTemplate', 'spec', 'template']) as PodTemplateSpec | undefined;
}

/** Sets variables by name. One that is there keeps its place, since later ones may refer to it. */
export function setEnvironment(container: Container, variables: NonNullable<WorkloadConfig['env']>): void {
  for (const [name, value] of Object.entries(variables)) {
    const env = (container.env ??= []);
    const index = env.findIndex((variable) => variable.name === name);
    env[index < 0 ? env.length : index] =
      typeof value === 'string' ? { name, value } : { name, valueFrom: sourceOf(value) };
  }
}

function sourceOf({ fieldRef, ...others }: EnvSourceConfig): EnvVarSource {
  // The API server adds the version, and a reference without it would differ from the live one for ever.
  return { ...others, ...(fieldRef && { fieldRef: { apiVersion: 'v1', ...fieldRef } }) };
}
