import { setMaxListeners } from 'node:events';
import { CannotRun } from '../../core/errors.js';
import { runProgram, type RunOptions, type RunResult } from '../../io/program.js';

export interface KubectlOptions {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly signal?: AbortSignal;
  /** How long the next command may take, unless it states a limit of its own. */
  readonly timeoutMs?: () => number;
  /** Told of each command line, which never holds an object's data. */
  readonly onCommand?: (line: string) => void;
}

const NO_ANSWER = 'the cluster did not answer in time';

/** kubectl said no. `reason` is the API server's, such as `NotFound` or `Forbidden`, when it gave one. */
export class KubectlError extends CannotRun {
  readonly reason: string | undefined;

  constructor(readonly stderr: string) {
    super(
      `kubectl failed: ${stderr.trim()}`,
      'Check the connection and your rights with `cdk8s-knative check`.',
    );
    this.reason = /Error from server \((\w+)\)/.exec(stderr)?.[1];
  }

  static of({ timedOut, stderr }: Pick<RunResult, 'timedOut' | 'stderr'>): KubectlError {
    return new KubectlError(timedOut ? NO_ANSWER : stderr);
  }

  get timedOut(): boolean {
    return this.stderr === NO_ANSWER;
  }
}

/** The one way to a cluster. */
export class Cluster {
  constructor(readonly options: KubectlOptions = {}) {}

  get context(): string {
    return this.options.context ?? 'in-cluster';
  }

  /** The same cluster, with other options. */
  with(options: KubectlOptions): Cluster {
    return new Cluster({ ...this.options, ...options });
  }

  /** The same cluster, with one more signal that stops its commands. */
  until(stop: AbortSignal): Cluster {
    const signal = AbortSignal.any([stop, this.options.signal ?? stop]);
    // Every running child process listens.
    setMaxListeners(0, signal);
    return this.with({ signal });
  }

  /** The flags that pick the cluster. istioctl takes the same ones. */
  get connectionFlags(): string[] {
    const { kubeconfig, context } = this.options;
    return [
      ...(kubeconfig ? [`--kubeconfig=${kubeconfig}`] : []),
      ...(context ? [`--context=${context}`] : []),
    ];
  }

  /** Runs kubectl, and returns how it went. */
  attempt(args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    this.options.onCommand?.(['kubectl', ...args].join(' '));
    return runProgram('kubectl', [...this.connectionFlags, ...args], {
      signal: this.options.signal,
      timeoutMs: this.options.timeoutMs?.(),
      ...options,
    });
  }

  /** Runs kubectl, and returns what it printed. */
  async run(args: readonly string[], options: RunOptions = {}): Promise<string> {
    const result = await this.attempt(args, options);
    if (!result.ok) throw KubectlError.of(result);
    return result.stdout;
  }

  /** The JSON at a path of the API, or undefined when nothing is there. It needs no discovery, so it is quick. */
  async getRaw<Answer>(path: string, options: RunOptions = {}): Promise<Answer | undefined> {
    try {
      return JSON.parse(await this.run(['get', '--raw', path], options)) as Answer;
    } catch (error) {
      if (error instanceof KubectlError && error.reason === 'NotFound') return undefined;
      throw error;
    }
  }

  /** Sends `body` to a path of the API, and returns the answer. */
  async sendRaw<Answer>(
    verb: 'create' | 'replace' | 'delete',
    path: string,
    body: object,
    options: RunOptions = {},
  ): Promise<Answer> {
    const input = JSON.stringify(body);
    return JSON.parse(await this.run([verb, '--raw', path, '-f', '-'], { ...options, input })) as Answer;
  }
}
