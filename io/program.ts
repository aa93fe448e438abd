import { spawn, type ChildProcess } from 'node:child_process';
import type { Readable } from 'node:stream';
import { CannotRun, codeOf, messageOf } from '../core/errors.js';

// A little under the longest text that Node can hold.
const MOST_BYTES = 500_000_000;
const GRACE_MS = 5000;

export interface RunOptions {
  readonly input?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** Stops the program. The run then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly timeoutMs?: number;
}

export interface RunResult {
  readonly ok: boolean;
  readonly timedOut: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

export class ProgramMissing extends CannotRun {
  constructor(readonly program: string) {
    super(`${program} was not found, or cannot be run`, `Install ${program}, and put its folder on PATH.`);
  }
}

const running = new Set<ChildProcess>();
process.on('exit', () => running.forEach((child) => child.kill()));

/**
 * Runs a program without a shell. A failure is a result, not an exception, since the output may hold a Secret.
 * An apply starts dozens, and execa would double what each costs this process.
 */
export async function runProgram(
  program: string,
  args: readonly string[],
  options: RunOptions = {},
): Promise<RunResult> {
  options.signal?.throwIfAborted();
  const result = await runToEnd(program, args, options).catch((error: unknown) => {
    if (['ENOENT', 'EACCES'].includes(codeOf(error) ?? '')) throw new ProgramMissing(program);
    return { ok: false, timedOut: false, stdout: '', stderr: messageOf(error) };
  });
  options.signal?.throwIfAborted();
  return result;
}

/** Rejects only when the program cannot be started. */
async function runToEnd(
  program: string,
  args: readonly string[],
  { input, env, signal, timeoutMs }: RunOptions,
): Promise<RunResult> {
  const child = spawn(program, args, { env: { ...process.env, ...env }, windowsHide: true });
  const ended = new Promise<number | null>((resolve, reject) =>
    child.on('close', resolve).on('error', reject),
  );
  if (child.pid === undefined) await ended;

  let stoppedBy: 'time' | 'size' | 'signal' | undefined;
  const stop = (cause: typeof stoppedBy): void => {
    stoppedBy ??= cause;
    terminate(child);
  };
  const onAbort = (): void => stop('signal');
  const stdout = collect(child.stdout, () => stop('size'));
  const stderr = collect(child.stderr, () => stop('size'));
  const timer = timeoutMs ? setTimeout(stop, timeoutMs, 'time') : undefined;
  signal?.addEventListener('abort', onAbort);
  running.add(child);
  // A program may end without reading its input. Its exit code tells how it went.
  child.stdin.on('error', () => undefined).end(input);
  try {
    const ok = (await ended) === 0 && !stoppedBy;
    if (stoppedBy === 'size') return { ok, timedOut: false, stdout: '', stderr: 'the answer is too large' };
    return { ok, timedOut: stoppedBy === 'time', stdout: stdout(), stderr: stderr() };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', onAbort);
    running.delete(child);
  }
}

function terminate(child: ChildProcess): void {
  child.kill();
  setTimeout(() => child.kill('SIGKILL'), GRACE_MS).unref();
  // A wrapper script's own child may keep the pipes open.
  for (const pipe of child.stdio) pipe?.destroy();
}

/** Returns a function that gives the text so far, without its last line break. */
function collect(stream: Readable, onTooMuch: () => void): () => string {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > MOST_BYTES) onTooMuch();
    else chunks.push(chunk);
  });
  return () => {
    const text = Buffer.concat(chunks).toString();
    return text.endsWith('\n') ? text.slice(0, text.endsWith('\r\n') ? -2 : -1) : text;
  };
}
