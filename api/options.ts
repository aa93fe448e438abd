import { silentProgress, type Progress } from '../core/progress.js';

export { ARCHITECTURES, DEFAULT_BASE_URL, SYSTEMS, TOOL_NAMES } from '../installer/offline/tools/names.js';

export const DEFAULT_CONFIG = 'knative.yaml';
export const DEFAULT_TIMEOUT_MS = 300_000;
export const DEFAULT_PARALLEL = 4;

export interface CommonOptions {
  /** Stops the work, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Told of steps, notes and warnings. Default: silence. */
  readonly progress?: Progress;
}

export interface InputOptions extends CommonOptions {
  /** The configuration file. Default: `knative.yaml`, where one is needed. */
  readonly config?: string;
  /** A synthesized folder, used as it is, in place of `config`. */
  readonly dist?: string;
}

export interface ClusterOptions extends CommonOptions {
  /** Default: kubectl's. */
  readonly kubeconfig?: string;
  /** Default: the kubeconfig's current one. */
  readonly context?: string;
  /** How long to wait, in milliseconds. Default: 5 minutes. */
  readonly timeout?: number;
  /** Told what the kubeconfig's credential plugin prints, such as a prompt. Default: nobody is. */
  readonly onLoginOutput?: (text: string) => void;
}

/** The options of an operation, but for those that this layer fills in. */
export type Own<Options> = Omit<Options, 'timeout' | 'progress'>;

export function withDefaults<Options extends ClusterOptions>(
  options: Options,
): Options & { timeout: number; progress: Progress } {
  return {
    ...options,
    timeout: options.timeout ?? DEFAULT_TIMEOUT_MS,
    progress: options.progress ?? silentProgress,
  };
}
