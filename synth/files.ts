import type { KnativeConfig } from '../config/types.js';
import { withOwnChartsFitted } from '../constructs/base/gitops/index.js';
import type { Files, Manifest } from '../core/manifest.js';
import { EXTRAS, type Installation, type ResolvedSettings, type StoredSettings } from '../core/settings.js';
import { edgeFiles } from './extras/edge.js';
import { argoFiles } from './extras/gitops/argocd.js';
import { fluxFiles } from './extras/gitops/flux.js';
import { settingsOf } from './extras/gitops/settings.js';
import { nodeMirrorFiles } from './extras/node-mirrors.js';
import { tuningFiles } from './extras/tuning.js';
import { withEndLine } from './folder/end-line.js';
import { manifestFile, phaseFiles, type Documents } from './folder/phase-files.js';

const GENERATORS = [nodeMirrorFiles, edgeFiles, tuningFiles, gitopsFiles];

/** The whole synthesized folder. */
export function filesOf(config: KnativeConfig, given: Installation, documents?: Documents): Files {
  const engine = config.gitops?.engine;
  const installation = engine ? { ...given, objects: withOwnChartsFitted(given.objects, engine) } : given;
  const { settings, objects, istioOperator, foreignFields, postInstall } = installation;
  const fileUnlessEmpty = (path: string, members: readonly Manifest[]): Files =>
    members.length > 0 ? { [path]: manifestFile(members, documents) } : {};
  const files = {
    ...phaseFiles(objects, documents),
    ...fileUnlessEmpty(EXTRAS.istioOperator, istioOperator ? [istioOperator] : []),
    ...fileUnlessEmpty(EXTRAS.foreignFields, foreignFields),
    ...fileUnlessEmpty(EXTRAS.postInstall, postInstall),
    ...extraFiles(config, installation),
  };
  return withPlanFile(withEndLines(files), settings);
}

/** The files for what lies outside the cluster's API, such as nodes and load balancers. */
export function extraFiles(config: KnativeConfig, installation: Installation): Files {
  return Object.fromEntries(GENERATORS.flatMap((generate) => Object.entries(generate(config, installation))));
}

export function withEndLines(files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, withEndLine(path, text)]));
}

export function withPlanFile(files: Files, settings: ResolvedSettings): Files {
  const stored: StoredSettings = { ...settings, files: Object.keys(files).sort(), endLines: true };
  return { ...files, [EXTRAS.plan]: `${JSON.stringify(stored, null, 2)}\n` };
}

/** What tells Flux or Argo CD to apply the synthesized folder. */
function gitopsFiles({ gitops }: KnativeConfig, installation: Installation): Files {
  if (!gitops) return {};
  const settings = settingsOf(gitops);
  return gitops.engine === 'flux'
    ? fluxFiles(settings, installation.objects)
    : argoFiles(settings, installation);
}
