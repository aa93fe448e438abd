import { join } from 'node:path';
import { execa, type Options } from 'execa';
import { runWarm } from './warm-cli.js';

const scratch = process.env.TEST_SCRATCH ?? '';
export const CLI = join(scratch, 'bin/cdk8s-knative.js');

// A short run never earns back the CPU time of the optimizing compiler, or of frequent garbage collection.
const THRIFTY = [
  '--no-opt',
  '--single-threaded-gc',
  '--min-semi-space-size=32',
  '--initial-old-space-size=256',
];

// Keeps a command away from the user's own cluster and cache.
const APART = { KUBECONFIG: join(scratch, 'no-kubeconfig'), CDK8S_KNATIVE_CACHE: join(scratch, 'cache') };

/** Runs the built command line with no terminal, in a new process. */
export function freshCli(args: string[], options: Options = {}) {
  return execa(process.execPath, [...THRIFTY, CLI, ...args], {
    reject: false,
    stdin: 'ignore',
    cwd: scratch,
    ...(options as object),
    env: { ...APART, ...options.env },
  });
}

/** The same, but a command for a cluster reuses a process: there are hundreds, and start-up is most of each. */
export function cli(args: string[], options: Options = {}): ReturnType<typeof freshCli> {
  const { cwd = scratch, env = {}, ...others } = options;
  // Node reads its own variables only as it starts.
  const needsStart =
    Object.keys(others).length > 0 || Object.keys(env).some((name) => name.startsWith('NODE_'));
  if (!env.KUBECONFIG || needsStart) return freshCli(args, options);
  return runWarm(CLI, args, String(cwd), { ...process.env, ...APART, ...env }) as any;
}
