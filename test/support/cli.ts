import { join } from 'node:path';
import { execa, type Options } from 'execa';

const scratch = process.env.TEST_SCRATCH ?? '';
export const CLI = join(scratch, 'bin/cdk8s-knative.js');

// A short run never earns back the CPU time of the optimizing compiler, or of frequent garbage collection.
const THRIFTY = [
  '--no-opt',
  '--single-threaded-gc',
  '--min-semi-space-size=32',
  '--initial-old-space-size=256',
];

/** Runs the built command line with no terminal, away from the user's own cluster and cache. */
export function cli(args: string[], options: Options = {}) {
  return execa(process.execPath, [...THRIFTY, CLI, ...args], {
    reject: false,
    stdin: 'ignore',
    cwd: scratch,
    ...(options as object),
    env: {
      KUBECONFIG: join(scratch, 'no-kubeconfig'),
      CDK8S_KNATIVE_CACHE: join(scratch, 'cache'),
      ...options.env,
    },
  });
}
