import { execa, type Options, type Result, type ResultPromise } from 'execa';
import { CannotRun } from '../core/errors.js';

export interface RunOptions {
  readonly input?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** Stops the program. The run then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly timeoutMs?: number;
  readonly cwd?: string;
  /** Takes `program` as a command line that the user wrote for a shell. */
  readonly shell?: boolean;
  /** False keeps the output exact, for a digest. */
  readonly stripFinalNewline?: boolean;
}

export interface RunResult {
  readonly ok: boolean;
  readonly timedOut: boolean;
  readonly stdout: string;
  readonly stderr: string;
  /** The signal, error code or exit code of a run that failed. */
  readonly endedBy?: string | number;
}

export class ProgramMissing extends CannotRun {
  constructor(readonly program: string) {
    super(`${program} was not found, or cannot be run`, `Install ${program}, and put its folder on PATH.`);
  }
}

/** Runs a program. A failure is a result, not an exception, since the output may hold a Secret. */
export async function runProgram(
  program: string,
  args: readonly string[],
  options: RunOptions = {},
): Promise<RunResult> {
  const { input = '', env, signal, timeoutMs: timeout, cwd, shell, stripFinalNewline = true } = options;
  signal?.throwIfAborted();
  const child = execa(program, args, {
    input,
    env,
    timeout,
    cwd,
    shell,
    stripFinalNewline,
    cancelSignal: signal,
    reject: false,
  });
  const result = await outcomeOf(program, child);
  signal?.throwIfAborted();
  return result;
}

async function outcomeOf(program: string, child: ResultPromise<Options>): Promise<RunResult> {
  // A wrapper script's own child may keep the pipes open.
  child.once('exit', () => child.killed && child.stdio.forEach((pipe) => pipe?.destroy()));
  const { failed, timedOut, signal, code, exitCode, originalMessage, stdout, stderr }: Result = await child;
  if (code === 'ENOENT' || code === 'EACCES') throw new ProgramMissing(program);
  const text = (output: unknown): string => (typeof output === 'string' ? output : '');
  const reason = code && child.pid === undefined ? originalMessage : stderr;
  const endedBy = failed ? (signal ?? code ?? exitCode) : undefined;
  return { ok: !failed, timedOut, stdout: text(stdout), stderr: text(reason), endedBy };
}

export interface StartOptions {
  /** What the program prints on stdout once it serves. */
  readonly announcement: RegExp;
  /** Removed with the program, should this process be killed. */
  readonly folder?: string;
  /** Told what the program prints on stderr while it serves. */
  readonly onStderr?: (text: string) => void;
  /** Lets it read this process's input. */
  readonly isInteractive?: boolean;
}

export interface RunningProgram {
  /** The announcement's first group, or how the program ended without one. */
  readonly started: Promise<string | RunResult>;
  readonly ended: Promise<unknown>;
  stop(): Promise<void>;
}

// Its stdin closes when this process ends, even by SIGKILL, for which no handler runs.
const WATCHDOG = `
let pid = '';
process.stdin.on('data', (text) => (pid += text)).on('end', () => {
  if (process.argv[1]) require('fs').rmSync(process.argv[1], { recursive: true, force: true });
  if (pid) process.kill(Number(pid));
});`;

/** Starts a program that serves until it is stopped, and that never outlives this process. */
export function startProgram(
  program: string,
  args: readonly string[],
  options: StartOptions,
): RunningProgram {
  const { announcement, folder = '', onStderr, isInteractive } = options;
  const watchdog = execa(process.execPath, ['--eval', WATCHDOG, folder], {
    detached: true,
    extendEnv: false,
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
    reject: false,
  });
  // A credential plugin may ask its questions on the terminal.
  const child = execa(program, args, { stdin: isInteractive ? 'inherit' : 'ignore', reject: false });
  watchdog.stdin.write(String(child.pid ?? ''));

  const ended = outcomeOf(program, child).finally(() => watchdog.kill());
  const announced = new Promise<string>((resolve) => {
    let printed = '';
    child.stdout.on('data', function read(chunk) {
      const found = announcement.exec((printed += String(chunk)))?.[1];
      if (found === undefined) return;
      child.stdout.off('data', read);
      child.stderr.on('data', (text) => onStderr?.(String(text)));
      resolve(found);
    });
  });
  const settled = Promise.allSettled([ended, watchdog]);
  return {
    started: Promise.race([announced, ended]),
    ended: settled,
    async stop() {
      child.kill();
      await settled;
    },
  };
}
