import type { KnativeConfig } from '../../../config/types.js';
import type { Files } from '../../../core/manifest.js';
import { mirrorRulesOf } from '../../../core/mirror.js';
import type { Installation } from '../../../core/settings.js';
import { SMOKE_IMAGE } from '../../../core/image.js';
import { containerdFiles } from './containerd.js';
import { openShiftFiles } from './openshift.js';

/** The mirrors as settings of the nodes. They are never applied, because that can restart nodes. */
export function nodeMirrorFiles(_config: KnativeConfig, { settings }: Installation): Files {
  if (mirrorRulesOf(settings.registry).length === 0) return {};
  const sources = [...settings.images.map(({ source }) => source), SMOKE_IMAGE];
  return {
    ...containerdFiles(settings.registry, sources),
    ...(settings.platform === 'openshift' && openShiftFiles(settings.registry, sources)),
  };
}
