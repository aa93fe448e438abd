import type { LoadedConfig } from '../config/load.js';
import { resolveSettings } from '../constructs/knative/settings/resolve.js';
import type { ResolvedSettings } from '../core/settings.js';
import { checkSettings } from './synthesize.js';

/** A configuration's plan without its images. It makes no object and reads no manifest. */
export function checkedPlanOf(loaded: LoadedConfig): ResolvedSettings {
  checkSettings(loaded);
  return resolveSettings(loaded.config);
}
