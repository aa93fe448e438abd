import type { KnativeConfig } from '../../../config/types.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import type { Problem } from '../../../core/problem.js';

/** Finds combinations of settings that cannot work. */
export type Rule = (config: KnativeConfig, settings: ResolvedSettings) => Iterable<Problem>;
