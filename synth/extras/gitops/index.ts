import type { KnativeConfig } from '../../../config/types.js';
import type { Files } from '../../../core/manifest.js';
import type { Installation } from '../../../core/settings.js';
import { argoFiles } from './argocd.js';
import { fluxFiles } from './flux.js';
import { settingsOf } from './settings.js';

/** What tells Flux or Argo CD to apply the synthesized folder. */
export function gitopsFiles({ gitops }: KnativeConfig, installation: Installation): Files {
  if (!gitops) return {};
  const settings = settingsOf(gitops);
  return gitops.engine === 'flux'
    ? fluxFiles(settings, installation.objects)
    : argoFiles(settings, installation);
}
