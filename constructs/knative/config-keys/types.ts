import type { KnativeConfig } from '../../../config/types.js';

export type Config = NonNullable<KnativeConfig['config']>;
export type Keys = Config[string];
export type Value = Keys[string];

/** A problem that has no path yet. */
export interface Complaint {
  readonly message: string;
  readonly remedy: string;
}
