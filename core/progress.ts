/** How long work tells what it is doing. Someone else decides how that looks. */
export interface Progress {
  /** Runs `work` under a title. Steps may run at the same time; `detail` replaces a step's status line. */
  step<Result>(title: string, work: (detail: (text: string) => void) => Promise<Result>): Promise<Result>;
  info(message: string): void;
  warn(message: string): void;
  /** Shown only with `--verbose`. */
  debug(message: string): void;
}

/** The options of all work that waits for a cluster. */
export interface WaitOptions {
  /** In milliseconds. */
  readonly timeout: number;
  readonly progress: Progress;
}

export const silentProgress: Progress = {
  step: (_title, work) => work(() => undefined),
  info: () => undefined,
  warn: () => undefined,
  debug: () => undefined,
};
