import type { Container } from 'kubernetes-types/core/v1.js';
import { podTemplateOf, type Manifest } from '../../../core/manifest.js';

/** The container that does a workload's work: the one of its own name, or else the first. */
export function mainContainerOf(workload: Manifest): Container | undefined {
  const containers = podTemplateOf(workload)?.spec?.containers ?? [];
  return containers.find(({ name }) => name === workload.metadata.name) ?? containers[0];
}

/** Sets variables by name. One that is there keeps its place, since later ones may refer to it. */
export function setEnvironment(container: Container, variables: Readonly<Record<string, string>>): void {
  for (const [name, value] of Object.entries(variables)) {
    const env = (container.env ??= []);
    const index = env.findIndex((variable) => variable.name === name);
    env[index < 0 ? env.length : index] = { name, value };
  }
}
