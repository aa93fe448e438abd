import { textAt } from '../../core/embedded-yaml.js';
import { parseJson } from '../../core/text.js';
import { runProgram } from '../../io/program.js';
import { minorDistance } from '../../releases/version.js';
import { pass, warn, type Check } from '../engine/check.js';
import type { Cluster } from '../kube/cluster.js';

export interface Versions {
  readonly client: string;
  readonly server: string;
}

/** The versions of kubectl and the cluster. Rejects when there is no cluster. */
export async function readVersions(cluster: Cluster): Promise<Versions> {
  const [{ stdout }, server] = await Promise.all([
    runProgram('kubectl', ['version', '--client', '--output=json'], {
      signal: cluster.options.signal,
      timeoutMs: 30_000,
    }),
    cluster.version(),
  ]);
  return {
    client: textAt(parseJson(stdout), 'clientVersion', 'gitVersion') ?? 'of an unknown version',
    server,
  };
}

export const kubectlVersion: Check<{ versions: Versions }> = {
  id: 'kubectl',
  about: 'kubectl is installed, and within one minor of the cluster.',
  run({ versions: { client, server } }) {
    return Math.abs(minorDistance(client, server)) <= 1
      ? pass(`kubectl is ${client}`)
      : warn(
          `kubectl ${client} is more than one minor away from the cluster's ${server}`,
          "Install a kubectl of the cluster's minor. This one often works, but Kubernetes does not support it.",
        );
  },
};

export const connection: Check<{ versions: Versions }> = {
  id: 'connection',
  about: 'The API server answers.',
  run: ({ versions }) => pass(`the API server answers, as Kubernetes ${versions.server}`),
};
