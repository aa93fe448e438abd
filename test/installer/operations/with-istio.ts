import { expect } from '@jest/globals';
import { commandsFor, NS, readyDeployments } from '../../support/installs.js';
import type { useCluster } from '../../support/lifecycle.js';

const SHARED = ['activator', 'autoscaler', 'autoscaler-hpa', 'controller', 'istio-ingressgateway', 'istiod'];
export const NINE = [...SHARED, 'net-istio-controller', 'net-istio-webhook', 'webhook'];

export const BASE = { domain: 'apps.example.com', extensions: { hpa: true } };
export const tlsFrom = (source: string) => ({
  provider: 'cert-manager',
  issuer: 'ours',
  selfSigned: true,
  certManager: { install: 'manifest', manifest: { source } },
});

/** A cluster's commands, and what must hold of an install on any Kubernetes. */
export function withIstioOn(bed: ReturnType<typeof useCluster>) {
  const commands = commandsFor(() => bed.cluster);
  const { applied, diff } = commands;

  async function expectOnlyCreations(config: object) {
    const { result, writes } = await bed.cluster.audit(() => diff(config));
    expect(writes).toEqual([]);
    expect(result.exitCode).toBe(1);
    expect(result.changes).toContainEqual(
      expect.objectContaining({ action: 'create', kind: 'Gateway', name: 'knative-local-gateway' }),
    );
  }

  async function expectReady({ stdout }: any) {
    expect(await readyDeployments(bed.cluster)).toEqual(NINE);
    const [pod] = await bed.cluster.api.list('pods', { namespace: NS, labels: 'app=activator' });
    expect(JSON.stringify(pod.spec)).toContain('istio-proxy');
    expect(stdout).toMatch(/\*\.apps\.example\.com +A +192\.0\.2\.10/);
  }

  async function expectNoSecondWrite(config: object) {
    const { writes, requests } = await bed.cluster.audit(() => applied(config));
    expect(writes.filter(({ resource }) => resource !== 'leases')).toEqual([]);
    expect(
      requests.filter(
        ({ verb, dryRun, name }) => verb === 'patch' && dryRun && name !== 'cdk8s-knative-probe',
      ),
    ).toEqual([]);
    expect(await diff(config)).toMatchObject({ exitCode: 0, changes: [], refusals: [] });
  }
  return { ...commands, expectOnlyCreations, expectReady, expectNoSecondWrite };
}
