import { resolve } from 'node:path';
import { minorsOf, resolveVersion } from '../../releases/index.js';

/** The suite's settings. It removes Knative from its cluster, so that cluster has no default. */
export function settingsFrom(env: NodeJS.ProcessEnv) {
  const { E2E_KUBECONFIG, E2E_CONTEXT, E2E_PROVIDER, E2E_MIRROR, E2E_CONFIG, E2E_FROM, E2E_TO } = env;
  if (!E2E_KUBECONFIG || !E2E_CONTEXT) {
    throw new Error(
      'These tests install, break and purge Knative, so they never use the current context. ' +
        'Name a cluster that you can spare, with both E2E_KUBECONFIG and E2E_CONTEXT.',
    );
  }
  const [previous, newest] = minorsOf('serving').slice(-2);
  return {
    clusterFlags: [`--kubeconfig=${resolve(E2E_KUBECONFIG)}`, `--context=${E2E_CONTEXT}`],
    provider: E2E_PROVIDER || 'kourier',
    mirror: E2E_MIRROR || undefined,
    configs: E2E_CONFIG ? [resolve(E2E_CONFIG)] : [],
    eventingSource: env.E2E_EVENTING ? resolve(env.E2E_EVENTING) : undefined,
    releaseFiles: env.E2E_RELEASE_FILES ? { source: resolve(env.E2E_RELEASE_FILES) } : undefined,
    clusterDomain: env.E2E_CLUSTER_DOMAIN || 'cluster.local',
    istioInstalls: env.E2E_ISTIO ? env.E2E_ISTIO.split(',') : [],
    istioCharts: env.E2E_ISTIO_CHARTS ? resolve(env.E2E_ISTIO_CHARTS) : undefined,
    enforcesPolicies: env.E2E_POLICIES === 'true',
    engine: engineNamed(env.E2E_ENGINE),
    gitAddress: env.E2E_GIT_ADDRESS || '127.0.0.1',
    certificates: env.E2E_CERT_MANAGER
      ? {
          source: env.E2E_CERT_MANAGER === 'true' ? undefined : resolve(env.E2E_CERT_MANAGER),
          gateway: (env.E2E_GATEWAY || 'kourier-system/kourier').split('/'),
          pebbleImage: env.E2E_PEBBLE_IMAGE || 'ghcr.io/letsencrypt/pebble:2.8.0',
        }
      : undefined,
    from: release(E2E_FROM || previous),
    to: release(E2E_TO || newest),
  };
}

function release(given: string) {
  const version = resolveVersion('serving', given);
  if (!version) throw new Error(`${given} is not a release of Knative Serving. Correct E2E_FROM or E2E_TO.`);
  return version;
}

function engineNamed(given: string | undefined) {
  const engine = (['helm', 'flux', 'argocd'] as const).find((name) => name === given);
  if (given && !engine) throw new Error(`${given} is not helm, flux or argocd. Correct E2E_ENGINE.`);
  return engine;
}
