import type { Files, Manifest } from '../../core/manifest.js';
import { phaseOf, PHASES, type Phase } from '../../core/markers.js';
import { toYamlStream } from '../../core/yaml.js';

export const GENERATED_HEADER =
  '# Written by cdk8s-knative. Change the configuration and synthesize again.\n';

/** `10-crds.yaml`: applied by name, the files come in the order of their phases. */
export function phaseFileName(phase: Phase): string {
  return `${(PHASES.indexOf(phase) + 1) * 10}-${phase}.yaml`;
}

export function manifestFile(objects: readonly Manifest[]): string {
  return GENERATED_HEADER + toYamlStream(objects);
}

/** A file for each phase that has objects. */
export function phaseFiles(objects: readonly Manifest[]): Files {
  const phases = PHASES.map(
    (phase) => [phase, objects.filter((object) => phaseOf(object) === phase)] as const,
  );
  return Object.fromEntries(
    phases
      .filter(([, members]) => members.length > 0)
      .map(([phase, members]) => [phaseFileName(phase), manifestFile(members)]),
  );
}
