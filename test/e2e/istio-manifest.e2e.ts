import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, configure, folder, installed, kubectl, purge, settings } from './cluster.js';
import {
  describeInstall,
  EARLIER_ISTIO,
  expectSettled,
  expectWorking,
  EXTERNAL_IP,
  imageOf,
  istioctl,
  istioObjects,
  noEarlierIstio,
  podOf,
  proxyOf,
  ISTIO,
  SIDECARS,
} from './istio.js';

const { to, clusterDomain, istioCharts } = settings;
const noCharts = istioCharts ? undefined : 'E2E_ISTIO_CHARTS is not set';
const REVISION = 'blue';
const GATEWAY = { service: 'istio-ingress', selector: { istio: 'ingress' } };

const withIstio = (istio: object, changes: object = {}) => ({
  clusterDomain,
  ingress: { provider: 'istio', service: { externalIPs: [EXTERNAL_IP] }, istio },
  ...changes,
});

function fromManifest(text: string, istio: object = {}, changes: object = {}) {
  const source = join(folder, 'istio.yaml');
  writeFileSync(source, text);
  return withIstio({ install: 'manifest', manifest: { source }, ...SIDECARS, ...istio }, changes);
}

const helm = async (...args: string[]) => (await execa('helm', args, { cwd: istioCharts })).stdout;
const sidecarImage = async () => proxyOf(await podOf('app=activator', 'knative-serving')).image;

describeInstall('manifest', noEarlierIstio)('Istio from the output of istioctl', () => {
  test('it installs, moves up by one minor, and is removed', async () => {
    const generated = async (version?: string) =>
      fromManifest(await istioctl(['manifest', 'generate'], version));
    configure(to, await generated(EARLIER_ISTIO));
    await purge();
    await cli(['apply']);
    expect(await sidecarImage()).toBe(imageOf('proxyv2', EARLIER_ISTIO));
    await expectSettled();

    await installed(to, await generated(ISTIO));
    expect(await sidecarImage()).toBe(imageOf('proxyv2'));
    await expectWorking();
    await purge();
    expect(await istioObjects()).toEqual([]);
  });
});

describeInstall('manifest', noCharts)('Istio from its rendered charts', () => {
  test('a revision and its injected gateway serve, behind our policies', async () => {
    const flags = ['--namespace=istio-system', '--include-crds', `--set=revision=${REVISION}`];
    const rendered = await Promise.all([
      helm('template', 'base', './base', ...flags, `--set=defaultRevision=${REVISION}`),
      helm('template', 'istiod', './istiod', ...flags),
      helm('template', GATEWAY.service, './gateway', ...flags),
    ]);
    const text = rendered.join('\n---\n');
    configure(to, fromManifest(text, { revision: REVISION }));
    expect((await cli(['apply'], 2)).all).toContain(
      'gateway: {service: istio-ingress, selector: {istio: ingress}}',
    );

    configure(
      to,
      fromManifest(text, { revision: REVISION, gateway: GATEWAY }, { networkPolicies: { enabled: true } }),
    );
    await purge();
    await cli(['apply']);
    expect(proxyOf(await podOf('istio=ingress', 'istio-system')).image).toBe(imageOf('proxyv2'));
    await expectWorking();
    await purge();
    expect(await istioObjects()).toEqual([]);
  });
});

describeInstall('existing', noCharts)('an Istio that Helm installed', () => {
  const cluster = settings.clusterFlags.map((flag) => flag.replace('--context', '--kube-context'));
  const releases = [
    ['base', './base', '--namespace=istio-system', `--set=defaultRevision=${REVISION}`],
    [
      'istiod',
      './istiod',
      '--namespace=istio-system',
      `--set=global.hub=${imageOf('pilot').replace(/\/pilot:.*/, '')}`,
      `--set=global.proxy.clusterDomain=${clusterDomain}`,
      '--set=global.proxy.resources.requests.cpu=10m',
    ],
    [GATEWAY.service, './gateway', '--namespace=istio-ingress', '--set=service.type=NodePort'],
  ];

  test('check names its gateway and revision, Knative serves through it, and uninstall leaves it', async () => {
    const { proxy, ...sidecars } = SIDECARS;
    const existing = (istio: object) => withIstio({ install: 'existing', ...sidecars, ...istio });
    configure(to, existing({}));
    await purge();
    try {
      for (const release of releases)
        await helm(
          'install',
          ...release,
          `--set=revision=${REVISION}`,
          '--create-namespace',
          '--wait',
          ...cluster,
        );
      const { all } = await cli(['check'], 1);
      expect(all).toMatch(/namespace:\s+istio-ingress,\s+gateway.service:\s+istio-ingress/);
      expect(all).toContain(REVISION);

      const before = await istioObjects();
      await installed(to, existing({ namespace: 'istio-ingress', gateway: GATEWAY, revision: REVISION }));
      expect(await sidecarImage()).toBe(imageOf('proxyv2'));
      await expectWorking();
      await purge();
      expect(await istioObjects()).toEqual(before);
    } finally {
      for (const [name, , namespace] of releases.toReversed())
        await helm('uninstall', name, namespace, '--ignore-not-found', ...cluster);
      await kubectl(['delete', 'crds', '--selector=app.kubernetes.io/part-of=istio']);
    }
  });
});
