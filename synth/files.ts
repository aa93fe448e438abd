import type { KnativeConfig } from '../config/types.js';
import type { Files, Manifest } from '../core/manifest.js';
import { EXTRAS, type Installation, type StoredSettings } from '../core/settings.js';
import { edgeFiles } from './extras/edge.js';
import { gitopsFiles } from './extras/gitops/index.js';
import { nodeMirrorFiles } from './extras/node-mirrors.js';
import { tuningFiles } from './extras/tuning.js';
import { withEndLine } from './folder/end-line.js';
import { manifestFile, phaseFiles, type Documents } from './folder/phase-files.js';

const GENERATORS = [nodeMirrorFiles, edgeFiles, tuningFiles, gitopsFiles];

/** The whole synthesized folder. */
export function filesOf(config: KnativeConfig, installation: Installation, documents?: Documents): Files {
  const { settings, objects, istioOperator, foreignFields, postInstall } = installation;
  const fileUnlessEmpty = (path: string, members: readonly Manifest[]): Files =>
    members.length > 0 ? { [path]: manifestFile(members, documents) } : {};
  const files: Record<string, string> = {
    ...phaseFiles(objects, documents),
    ...fileUnlessEmpty(EXTRAS.istioOperator, istioOperator ? [istioOperator] : []),
    ...fileUnlessEmpty(EXTRAS.foreignFields, foreignFields),
    ...fileUnlessEmpty(EXTRAS.postInstall, postInstall),
  };
  for (const generate of GENERATORS) Object.assign(files, generate(config, installation));
  for (const [path, text] of Object.entries(files)) files[path] = withEndLine(path, text);
  const stored: StoredSettings = { ...settings, files: Object.keys(files).sort(), endLines: true };
  return { ...files, [EXTRAS.plan]: `${JSON.stringify(stored, null, 2)}\n` };
}
