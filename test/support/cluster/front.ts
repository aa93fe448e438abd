import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { createServer, request } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { folderWith } from '../files.js';
import { Authority } from './authority.js';
import type { Cluster } from './index.js';

/** The administrator's kubeconfig, as data. */
export const kubeconfigOf = (cluster: Cluster) => JSON.parse(readFileSync(cluster.kubeconfig, 'utf8'));

/** The `env` for a changed copy of the administrator's kubeconfig. */
export function envWith(cluster: Cluster, change: { cluster?: object; user?: object; context?: object }) {
  const config = kubeconfigOf(cluster);
  Object.assign(config.clusters[0].cluster, change.cluster);
  Object.assign(config.contexts[0].context, change.context);
  config.users[0].user = change.user ?? config.users[0].user;
  return { ...cluster.env, KUBECONFIG: join(folderWith({ config: JSON.stringify(config) }), 'config') };
}

/** The `env` of an administrator whose credential plugin runs `script` first, and how often that has run. */
export function withPlugin(cluster: Cluster, script = '', status: object = {}) {
  const apiVersion = 'client.authentication.k8s.io/v1';
  const { token } = kubeconfigOf(cluster).users[0].user;
  const folder = folderWith({
    runs: '',
    answer: JSON.stringify({ apiVersion, kind: 'ExecCredential', status: { token, ...status } }),
  });
  const args = ['-c', `cd "$0"; printf . >> runs; ${script}\ncat answer`, folder];
  return {
    env: envWith(cluster, {
      user: { exec: { apiVersion, command: 'sh', args, interactiveMode: 'IfAvailable' } },
    }),
    runs: () => readFileSync(join(folder, 'runs'), 'utf8').length,
  };
}

/**
 * A gateway before the API server, as Rancher has: under a path, and with a certificate for the name `api.test` alone.
 * It never answers a request for which `hangs` is true.
 */
export async function startFront(
  cluster: Cluster,
  hangs: (request: IncomingMessage) => boolean = () => false,
) {
  const real = kubeconfigOf(cluster).clusters[0].cluster;
  const ca = readFileSync(real['certificate-authority']);
  const authority = new Authority(folderWith());
  const server = createServer(authority.issue('api.test'), (incoming, response) => {
    if (hangs(incoming)) return;
    if (!incoming.url!.startsWith('/k8s/')) return void response.writeHead(500).end('wrong path');
    const { host, ...headers } = incoming.headers;
    const onward = request(
      real.server + incoming.url!.slice(4),
      { ca, method: incoming.method, headers },
      (answer) => {
        response.writeHead(answer.statusCode!, answer.headers).flushHeaders();
        answer.on('error', () => response.destroy()).pipe(response);
      },
    );
    response.on('close', () => onward.destroy());
    incoming.pipe(onward.on('error', () => response.destroy()));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    cluster: {
      server: `https://127.0.0.1:${(server.address() as AddressInfo).port}/k8s`,
      'certificate-authority': authority.root.certFile,
      'tls-server-name': 'api.test',
    },
    close: () => server.close().closeAllConnections(),
  };
}
