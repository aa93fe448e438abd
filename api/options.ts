import { CannotRun } from '../core/errors.js';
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

export interface AppOptions {
  /**
   * The shell command of a CDK8s app, in place of `config`. It is run once for each release that is needed.
   * Default: where there is no `knative.yaml`, the `app` of `cdk8s.yaml`.
   */
  readonly app?: string;
}

export interface ClusterOptions extends CommonOptions {
  /** Default: kubectl's. */
  readonly kubeconfig?: string;
  /** Default: the kubeconfig's current one. */
  readonly context?: string;
  /** How long to wait, in milliseconds. Default: 5 minutes. */
  readonly timeout?: number;
  /** Told what the kubeconfig's credential plugin prints, such as a prompt. Default: nobody is, and it cannot ask. */
  readonly onLoginOutput?: (text: string) => void;
}

/** The options of an operation, but for those that this layer fills in. */
export type Own<Options> = Omit<Options, 'timeout' | 'progress'>;

/** An unset variable must not fall back to the default cluster or file, and one input must not hide another. */
export function requireValidOptions(options: InputOptions & AppOptions & ClusterOptions): void {
  const inputs = (['config', 'dist', 'app'] as const).filter((name) => options[name] !== undefined);
  if (inputs.length > 1) throw new CannotRun(`${inputs.join(' and ')} are both given`, 'Give one of them.');
  const empty = [...inputs, 'kubeconfig', 'context'].find((name) => options[name as 'context'] === '');
  if (empty) throw new CannotRun(`the option ${empty} is empty`, 'Give it a value, or leave it out.');
  const { timeout = DEFAULT_TIMEOUT_MS } = options;
  if (!(Number.isInteger(timeout) && timeout > 0 && timeout < 2 ** 31))
    throw new CannotRun(
      `the timeout ${timeout} is not valid`,
      'Give whole milliseconds, above zero and under 24 days.',
    );
}

export function withDefaults<Options extends ClusterOptions>(
  options: Options,
): Options & { timeout: number; progress: Progress } {
  return {
    ...options,
    timeout: options.timeout ?? DEFAULT_TIMEOUT_MS,
    progress: options.progress ?? silentProgress,
  };
}
