import type { Files, Manifest } from '../../core/manifest.js';
import { phaseOf, PHASES, type Phase } from '../../core/markers.js';
import { toYamlStream } from '../../core/yaml.js';

export const GENERATED_HEADER =
  '# Written by cdk8s-knative. Change the configuration and synthesize again.\n';

/** True when the text starts with our header, whatever its line ends. */
export function hasGeneratedHeader(text: string): boolean {
  return text.trimStart().startsWith(GENERATED_HEADER.trimEnd());
}

/** `10-crds.yaml`: applied by name, the files come in the order of their phases. */
export function phaseFileName(phase: Phase): string {
  return `${(PHASES.indexOf(phase) + 1) * 10}-${phase}.yaml`;
}

export const PHASE_FILES = PHASES.map(phaseFileName);

/** YAML by an object's whole content. Writing it is most of a synth, and a fleet repeats most objects. */
export type Documents = Map<string, string>;
const MOST_DOCUMENTS = 2000;

export function manifestFile(objects: readonly Manifest[], documents?: Documents): string {
  if (!documents) return GENERATED_HEADER + toYamlStream(objects);
  if (documents.size >= MOST_DOCUMENTS) documents.clear();
  const written = objects.map((object) => {
    const content = JSON.stringify(object);
    const document = documents.get(content) ?? toYamlStream([object]);
    documents.set(content, document);
    return document;
  });
  return GENERATED_HEADER + written.join('---\n');
}

/** Each phase that has objects, with those. */
export function byPhase(all: readonly Manifest[]): { phase: Phase; objects: Manifest[] }[] {
  const phases = PHASES.map((phase) => ({ phase, objects: all.filter((one) => phaseOf(one) === phase) }));
  return phases.filter(({ objects }) => objects.length > 0);
}

export function phaseFiles(all: readonly Manifest[], documents?: Documents): Files {
  return Object.fromEntries(
    byPhase(all).map(({ phase, objects }) => [phaseFileName(phase), manifestFile(objects, documents)]),
  );
}
