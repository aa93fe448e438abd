import { join } from 'node:path';
import { loadConfig } from '../../config/load.js';
import { InvalidConfiguration, formatProblem } from '../../core/problem.js';
import { synthesize } from '../../synth/synthesize.js';
import { folderWith } from './files.js';

/** Synthesizes the text of a knative.yaml, with `others` as the files beside it. */
export async function synthesized(yaml: string, others: Record<string, string | Uint8Array> = {}) {
  const folder = folderWith({ 'knative.yaml': yaml, ...others });
  const synthesis = await synthesize(loadConfig(join(folder, 'knative.yaml')));
  const { objects, settings } = synthesis.installation;
  const find = (kind: string, name: string, namespace?: string): any =>
    objects.find(
      (object) =>
        object.kind === kind &&
        object.metadata.name === name &&
        (!namespace || object.metadata.namespace === namespace),
    );
  return { ...synthesis, objects: objects as any[], settings, find };
}

/** Each problem of a bad knative.yaml as it is printed, with the file's folder left out. None for a good one. */
export async function problemsOf(yaml: string, others: Record<string, string | Uint8Array> = {}) {
  const folder = folderWith({ 'knative.yaml': yaml, ...others });
  try {
    await synthesize(loadConfig(join(folder, 'knative.yaml')));
    return [];
  } catch (error) {
    if (!(error instanceof InvalidConfiguration)) throw error;
    return error.problems.map((problem) => formatProblem(problem).replaceAll(`${folder}/`, ''));
  }
}
