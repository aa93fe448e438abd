import type { Refused } from '../../../core/errors.js';
import type { Manifest } from '../../../core/manifest.js';
import type { AdoptionSource } from '../../state/manager.js';
import type { Session } from '../session.js';

/** A step reads the cluster again, is safe to repeat, and leaves Knative serving wherever it is cut off. */
export interface Step {
  readonly description: string;
  run(session: Session): Promise<void>;
}

/** What ends another installer's hold on an install. Its marks go later, as each object is taken over. */
export interface Takeover {
  readonly source: AdoptionSource;
  readonly steps: readonly Step[];
  readonly refusals: readonly Refused[];
  readonly warnings: readonly string[];
}

/** The objects of the installation, but for those of its users. */
export interface Claim {
  readonly wanted: readonly Manifest[];
  /** Those of them that exist, as the cluster has them. */
  readonly live: readonly Manifest[];
}
