import { readFileSync } from 'node:fs';
import { CannotRun } from '../../core/errors.js';
import { parseJson } from '../../core/text.js';
import { runProgram } from '../../io/program.js';
import { ApiError } from './api-error.js';
import { Cluster, type ClusterOptions } from './cluster.js';
import { KubectlProxy, noCluster, type ProxyOptions } from './proxy.js';
import { readJson, send } from './request.js';

export interface ConnectOptions
  extends Omit<ProxyOptions, 'flags'>, Pick<ClusterOptions, 'timeout' | 'signal'> {
  readonly kubeconfig?: string;
  readonly context?: string;
}

/** What `kubectl config view --minify` shows, with no credential in it. */
interface ConfigView {
  readonly 'current-context'?: string;
  readonly contexts?: { readonly context: { readonly namespace?: string } }[];
  readonly users?: { readonly user: { readonly exec?: object } }[];
}

// A short --timeout is meant for the waits, and must not make a slow cluster look absent.
const SHORTEST_LOGIN_MS = 10_000;
const LONGEST_LOGIN_MS = 30_000;
const POD_NAMESPACE = '/var/run/secrets/kubernetes.io/serviceaccount/namespace';

/**
 * Opens a run's one connection, which logs in at its first request. The context is pinned,
 * so that a `use-context` elsewhere cannot redirect the run. The caller closes the connection.
 */
export async function connect(options: ConnectOptions): Promise<Cluster> {
  const { kubeconfig, timeout, signal } = options;
  const file = kubeconfig ? [`--kubeconfig=${kubeconfig}`] : [];
  const view = await viewConfig(file, options);
  const context = view?.['current-context'];
  const proxy = new KubectlProxy({
    ...options,
    flags: [...file, ...(context ? [`--context=${context}`] : [])],
  });

  // A credential plugin may wait for a person.
  const longest = view?.users?.[0]?.user.exec ? timeout : Math.min(timeout, LONGEST_LOGIN_MS);
  const limits = { signal, timeoutMs: Math.max(longest, SHORTEST_LOGIN_MS) };
  const request = { action: 'connect', method: 'GET', path: '/version' } as const;
  let login: Promise<string> | undefined;
  const version = (): Promise<string> =>
    (login ??= send(proxy, request, limits, readJson<{ gitVersion?: string }>).then(
      ({ gitVersion }) =>
        gitVersion ?? Promise.reject(noCluster('the server is not a Kubernetes API server')),
      (error: unknown) => {
        throw error instanceof ApiError
          ? noCluster(error.timedOut ? 'it did not answer in time' : error.detail)
          : error;
      },
    ));

  const namespace = (): string =>
    view
      ? (view.contexts?.[0]?.context.namespace ?? 'default')
      : (process.env.POD_NAMESPACE ?? readFileSync(POD_NAMESPACE, 'utf8').trim());
  return new Cluster(
    { proxy, context: context ?? 'in-cluster', namespace, version, discovery: new Map() },
    { timeout, signal },
  );
}

/** Undefined in a pod that has no kubeconfig. With no context there is no cluster: kubectl would try localhost:8080. */
async function viewConfig(
  file: readonly string[],
  { kubeconfig, context, signal, debug }: ConnectOptions,
): Promise<ConfigView | undefined> {
  const args = ['config', 'view', '--minify', '--output=json', ...(context ? [`--context=${context}`] : [])];
  debug?.(['kubectl', ...args].join(' '));
  const { ok, stdout, stderr } = await runProgram('kubectl', [...args, ...file], {
    signal,
    timeoutMs: LONGEST_LOGIN_MS,
  });
  if (ok) return parseJson(stdout) as ConfigView;
  if (context) throw noCluster(stderr);
  if (process.env.KUBERNETES_SERVICE_HOST && !kubeconfig && !process.env.KUBECONFIG) return undefined;
  throw new CannotRun(
    `no cluster: ${kubeconfig ?? 'the kubeconfig'} is missing, unreadable or has no current context`,
    'Name the cluster with --kubeconfig and --context, or with `kubectl config use-context`.',
  );
}
