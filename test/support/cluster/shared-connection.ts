import { afterAll } from '@jest/globals';
import type { Cluster as Connection } from '../../../installer/kube/cluster.js';
import { connect } from '../../../installer/kube/connect.js';
import type { Cluster } from './index.js';

/** The administrator's connection for all tests of a `describe`. A new one would start kubectl twice. */
export function useConnection(cluster: () => Cluster) {
  let opening: Promise<Connection> | undefined;
  afterAll(async () => (await opening)?.close());
  return async () => {
    const { PATH, HOME, KUBECONFIG } = cluster().env;
    Object.assign(process.env, { PATH, HOME });
    const opened = await (opening ??= connect({ kubeconfig: KUBECONFIG, timeout: 60_000 }));
    // A restore may have removed a kind.
    opened['connection'].discovery.clear();
    return opened;
  };
}
