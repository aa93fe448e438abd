import { setMaxListeners } from 'node:events';
import { createInterface } from 'node:readline/promises';
import type { ApplyOptions, MirrorOptions } from '../../api/index.js';
import { CannotRun, Refused } from '../../core/errors.js';
import type { Progress } from '../../core/progress.js';
import type { ClusterFlags, CommonFlags } from '../flags/common.js';
import type { CopyFlags } from '../flags/offline.js';
import { createProgress } from './progress.js';

interface TerminalOptions {
  readonly progress: Progress;
  readonly signal: AbortSignal;
  readonly onLoginOutput: (text: string) => void;
}

/** The flags as options for api/, with progress on stderr, and a signal that Ctrl-C aborts with `howToGoOn`. */
export function optionsOf(
  flags: CommonFlags,
  howToGoOn = 'Run the same command again to go on.',
): TerminalOptions {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      // A second Ctrl-C ends the process at once.
      if (controller.signal.aborted) process.exit(1);
      controller.abort(new Refused('interrupted', howToGoOn));
    });
  }
  // Each running child process adds an abort listener, so lift the limit at which Node warns.
  setMaxListeners(0, controller.signal);
  const progress = createProgress(flags);
  return { ...flags, progress, signal: controller.signal, onLoginOutput: progress.prompt };
}

export function clusterOptionsOf(
  flags: ClusterFlags,
  howToGoOn?: string,
): TerminalOptions & Pick<ApplyOptions, 'confirm' | 'skipChecks' | 'ignoreServices'> {
  return {
    ...optionsOf(flags, howToGoOn),
    skipChecks: flags.skipCheck,
    ignoreServices: flags.ignoreService,
    confirm: flags.yes ? undefined : ask,
  };
}

export function copyOptionsOf(flags: CopyFlags): MirrorOptions {
  const options = optionsOf(flags, 'Run the same command again: it skips the images that are done.');
  return { ...options, insecureRegistries: flags.insecureRegistry };
}

async function ask(sentence: string): Promise<boolean> {
  if (!process.stdin.isTTY) {
    throw new CannotRun(`${sentence}? There is no terminal to ask on.`, 'Add --yes to go ahead.');
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<void>((resolve) => terminal.once('close', resolve));
  const answer = await Promise.race([
    terminal.question(`${sentence}? [y/N] `).catch(() => undefined),
    closed,
  ]);
  terminal.close();
  // Ctrl-C and Ctrl-D leave the cursor behind the question.
  if (answer === undefined) process.stderr.write('\n');
  return /^y(es)?$/i.test(answer?.trim() ?? '');
}
