import { join } from 'node:path';
import { cli } from './cli.js';
import type { Cluster } from './cluster/index.js';
import { folderWith } from './files.js';
import { upstreamPath } from './upstream.js';

export const NS = 'knative-serving';

export const KOURIER = { version: '1.22.0', ingress: { provider: 'kourier' } };

/** Istio from the official manifest of a net-istio release. */
export const istioManifest = (release: string, more: object = {}) => ({
  version: release,
  istio: {
    install: 'manifest',
    manifest: { source: upstreamPath('net-istio', release, 'istio.yaml') },
    ...more,
  },
});

export const configFile = (config: object) =>
  join(folderWith({ 'knative.yaml': JSON.stringify(config) }), 'knative.yaml');

/** The commands, for the cluster that a test file starts later. */
export function commandsFor(cluster: () => Cluster, env: () => object = () => ({})) {
  const run = (command: string, config: object, ...flags: string[]): any =>
    cli([command, '--config', configFile(config), ...flags], { env: { ...cluster().env, ...env() } });
  const apply = (config: object, ...flags: string[]) => run('apply', config, '--yes', ...flags);
  return {
    run,
    apply,
    /** Applies, and fails the test unless that succeeds. */
    async applied(config: object, ...flags: string[]) {
      const result = await apply(config, ...flags);
      if (result.exitCode !== 0) throw new Error(`apply exited ${result.exitCode}:\n${result.stderr}`);
      return result;
    },
    async diff(config: object) {
      const { stdout, stderr, exitCode } = await run('diff', config, '-o', 'json');
      if (exitCode === 2) throw new Error(stderr);
      return { ...JSON.parse(stdout), exitCode };
    },
  };
}

export async function readyDeployments(cluster: Cluster) {
  const deployments = await cluster.api.list('deployments');
  return deployments
    .filter(({ spec, status }: any) => status.availableReplicas >= spec.replicas)
    .map(({ metadata }: any) => metadata.name)
    .sort();
}

export async function inventoryOf(cluster: Cluster) {
  const configMap = await cluster.api.get('configmaps', 'kube-system/cdk8s-knative-inventory');
  return configMap && JSON.parse(configMap.data['inventory.json']);
}

export const replicaSets = async (cluster: Cluster) =>
  (await cluster.api.list('replicasets')).map(({ metadata }: any) => metadata.name).sort();
