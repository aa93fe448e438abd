import { setMaxListeners } from 'node:events';
import type { Cluster } from '../installer/kube/cluster.js';
import { connect } from '../installer/kube/connect.js';
import { requireValidOptions, withDefaults, type ClusterOptions } from './options.js';

/** Gives the run's one connection, logged in. Nothing reaches the cluster before the first call. */
export type Connect = () => Promise<Cluster>;

/**
 * Runs `work`, and then closes its connection. It may call `connect` early without waiting, so that the login
 * runs beside other work: a failure to connect is thrown only where it waits.
 */
export async function withCluster<Result>(
  options: ClusterOptions,
  work: (connect: Connect) => Promise<Result>,
): Promise<Result> {
  requireValidOptions(options);
  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, options.signal ?? ended.signal]);
  // Every request and child process adds an abort listener, so lift the limit at which Node warns.
  setMaxListeners(0, signal);
  const { progress, ...given } = withDefaults(options);
  const opening = connect({ ...given, signal, debug: (line) => progress.debug(line) });
  const opened = opening.catch(() => undefined);
  try {
    return await work(() => {
      const loggedIn = opening.then((cluster) => cluster.version().then(() => cluster));
      loggedIn.catch(() => undefined);
      return loggedIn;
    });
  } finally {
    ended.abort();
    await (await opened)?.close();
  }
}
