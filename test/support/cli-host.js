// Runs the built command line again and again in one process. warm-cli.ts is the other end.
import { performance } from 'node:perf_hooks';
import process from 'node:process';
import { pathToFileURL } from 'node:url';

const [, , cli, endMark] = process.argv;
const emitters = [process, process.stdout, process.stderr];
let runs = 0;

// Deadlines read this clock, which a test can put forward.
const now = performance.now.bind(performance);
let skipped = 0;
performance.now = () => now() + skipped;

const listeners = () =>
  emitters.flatMap((emitter) =>
    emitter
      .eventNames()
      .flatMap((name) => emitter.rawListeners(name).map((call) => ({ emitter, name, call }))),
  );

process.on('disconnect', () => process.exit());
process.on('message', ({ skip, ...command }) => (skip ? (skipped += skip) : run(command)));

function run({ args, cwd, env }) {
  const ours = new Set(listeners().map(({ call }) => call));
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.argv = [process.execPath, cli, ...args];

  // A command is over when a process of its own would end: a timer or a socket that it forgot holds it here too.
  process.channel.unref();
  process.once('beforeExit', () => {
    process.channel.ref();
    for (const { emitter, name, call } of listeners()) if (!ours.has(call)) emitter.off(name, call);
    for (const stream of [process.stdout, process.stderr])
      stream.write(`${endMark}${process.exitCode ?? 0}\n`);
    process.exitCode = undefined;
  });
  // The query makes Node run the entry point again. What that imports stays loaded.
  void import(`${pathToFileURL(cli)}?${runs++}`);
}
