import { CannotRun } from '../../core/errors.js';
import { minorDistance } from '../../releases/version.js';
import type { Snapshot } from '../kube/snapshot.js';
import { pass, warn, type Check } from './check.js';
import { printable } from '../../core/text.js';

const CONNECT_TIMEOUT_MS = 30_000;

export interface Versions {
  readonly client: string;
  readonly server: string;
}

interface VersionReport {
  readonly clientVersion?: { readonly gitVersion: string };
  readonly serverVersion?: { readonly gitVersion: string };
}

/** The versions of kubectl and the cluster. With no cluster nothing else can run, so this comes first. */
export function reach(snapshot: Snapshot, timeoutMs = CONNECT_TIMEOUT_MS): Promise<Versions> {
  return snapshot.once('versions', () => askVersions(snapshot, timeoutMs));
}

async function askVersions(snapshot: Snapshot, timeoutMs: number): Promise<Versions> {
  const { ok, stdout, stderr, timedOut } = await snapshot.attempt(['version', '--output=json'], {
    timeoutMs: Math.min(timeoutMs, CONNECT_TIMEOUT_MS),
  });
  const { clientVersion, serverVersion } = ok ? (JSON.parse(stdout) as VersionReport) : {};
  if (clientVersion && serverVersion) {
    return { client: clientVersion.gitVersion, server: serverVersion.gitVersion };
  }
  throw new CannotRun(
    `no cluster: ${timedOut ? 'it did not answer in time' : printable(stderr)}`,
    'Check --kubeconfig and --context, your login, and the network to the API server.',
  );
}

export const kubectlVersion: Check<{ versions: Versions }> = {
  id: 'kubectl',
  about: 'kubectl is installed, and within one minor of the cluster.',
  run({ versions: { client, server } }) {
    return Promise.resolve(
      Math.abs(minorDistance(client, server)) <= 1
        ? pass(`kubectl is ${client}`)
        : warn(
            `kubectl ${client} is more than one minor away from the cluster's ${server}`,
            "Install a kubectl of the cluster's minor. This one often works, but Kubernetes does not support it.",
          ),
    );
  },
};

export const connection: Check<{ versions: Versions }> = {
  id: 'connection',
  about: 'The API server answers.',
  run: ({ versions }) => Promise.resolve(pass(`the API server answers, as Kubernetes ${versions.server}`)),
};
