import { type ChildProcess, fork } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { PassThrough, type Readable } from 'node:stream';
import { ROOT } from './files.js';
import { keptList } from './kept.js';

const END_MARK = '<end of command>';
const END = new RegExp(`${END_MARK}(\\d+)\n$`);
const NODE_FLAGS = ['--single-threaded-gc', '--min-semi-space-size=32', '--initial-old-space-size=256'];

const idle = keptList<ChildProcess>('command hosts');
const busy = new Set<ChildProcess>();

function startHost(program: string) {
  const host = fork(join(ROOT, 'test/support/cli-host.js'), [program, END_MARK], {
    execArgv: NODE_FLAGS,
    env: { PATH: process.env.PATH },
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  for (const stream of [host.stdout!, host.stderr!]) stream.setEncoding('utf8');
  // Neither a waiting host nor its pipes keep Jest from ending.
  for (const handle of [host, host.channel, host.stdout, host.stderr] as any[]) handle.unref();
  return host;
}

/** One command's part of a host's output. `exitCode` comes with its end, unless the host dies first. */
function follow(source: Readable) {
  const stream = new PassThrough();
  let text = '';
  const exitCode = new Promise<number>((resolve) =>
    source.on('data', function read(chunk: string) {
      text += chunk;
      stream.write(chunk.replace(END, ''));
      const end = END.exec(text.slice(-40));
      if (!end) return;
      source.off('data', read);
      resolve(Number(end[1]));
    }),
  );
  return { stream, exitCode, text: () => text.replace(END, '').replace(/\n$/, '') };
}

/** Runs a command in a process that has run others. It gives the members of execa's subprocess that tests use. */
export function runWarm(program: string, args: string[], cwd: string, env: object) {
  const host = idle.pop() ?? startHost(program);
  const [stdout, stderr] = [follow(host.stdout!), follow(host.stderr!)];
  const events = new EventEmitter();
  let isRunning = true;
  busy.add(host);
  host.send({ args, cwd, env });

  const result = new Promise<{ exitCode?: number; signal?: string }>((resolve) => {
    host.once('close', (code, signal) =>
      resolve({ exitCode: code ?? undefined, signal: signal ?? undefined }),
    );
    void Promise.all([stdout.exitCode, stderr.exitCode]).then(([exitCode]) => {
      host.removeAllListeners('close');
      // A signal may still be on its way.
      if (host.killed) host.kill('SIGKILL');
      else idle.push(host);
      resolve({ exitCode });
    });
  }).then((end) => {
    isRunning = false;
    for (const name of ['exit', 'close']) events.emit(name, end.exitCode, end.signal);
    busy.delete(host);
    for (const { stream } of [stdout, stderr]) stream.end();
    return { ...end, failed: end.exitCode !== 0, stdout: stdout.text(), stderr: stderr.text() };
  });
  const subprocess = Object.assign(result, {
    pid: host.pid,
    exitCode: null as number | null,
    on: events.on.bind(events),
    once: events.once.bind(events),
    stdout: stdout.stream,
    stderr: stderr.stream,
    kill: (signal?: NodeJS.Signals) => isRunning && host.kill(signal),
    skipAhead: (milliseconds: number) => isRunning && host.send({ skip: milliseconds }),
    printed: stderr.text,
  });
  events.once('exit', (exitCode = null) => (subprocess.exitCode = exitCode));
  return subprocess;
}

/** Kills the commands that a failed test left running, which would go on writing to the next test's cluster. */
export function killCommands() {
  for (const host of busy) host.kill('SIGKILL');
}
