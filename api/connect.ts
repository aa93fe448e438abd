import { setMaxListeners } from 'node:events';
import { CannotRun } from '../core/errors.js';
import { Cluster } from '../installer/kube/cluster.js';
import type { ClusterOptions } from './options.js';

/** Gives the run's one connection. The first call opens it. */
export type Connect = () => Promise<Cluster>;

/**
 * Runs `work`, and then closes its connection. It may call `connect` early without waiting, so that the login
 * runs beside other work: a failure to connect is thrown only where it waits.
 */
export async function withCluster<Result>(
  options: ClusterOptions,
  work: (connect: Connect) => Promise<Result>,
): Promise<Result> {
  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, options.signal ?? ended.signal]);
  setMaxListeners(0, signal);
  let connecting: Promise<Cluster> | undefined;
  try {
    return await work(() => {
      connecting ??= connect({ ...options, signal });
      connecting.catch(() => undefined);
      return connecting;
    });
  } finally {
    ended.abort();
  }
}

/**
 * Picks the cluster, and pins its context so that a `use-context` elsewhere cannot redirect the run.
 * With no context there is no cluster: kubectl would otherwise try localhost:8080.
 */
async function connect({ kubeconfig, context: given, signal, progress }: ClusterOptions): Promise<Cluster> {
  const options = { kubeconfig, signal, onCommand: (line: string) => progress?.debug(line) };
  const context = given ?? (await new Cluster(options).attempt(['config', 'current-context'])).stdout.trim();
  if (context) return new Cluster({ ...options, context });

  const isInPod = process.env.KUBERNETES_SERVICE_HOST && !kubeconfig && !process.env.KUBECONFIG;
  if (isInPod) return new Cluster(options);
  throw new CannotRun(
    `no cluster: ${kubeconfig ?? 'the kubeconfig'} is missing, unreadable or has no current context`,
    'Name the cluster with --kubeconfig and --context, or with `kubectl config use-context`.',
  );
}
