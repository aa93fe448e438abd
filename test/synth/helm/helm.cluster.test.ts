import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import fc from 'fast-check';
import { parseManifests } from '../../../core/yaml.js';
import { objectsTemplate } from '../../../synth/helm/templates.js';
import { noControlPlane } from '../../support/cluster/index.js';
import { folderWith } from '../../support/files.js';
import { istioManifest, NS, readyDeployments, replicaSets } from '../../support/installs.js';
import { KNATIVE_SERVICES, useCluster } from '../../support/lifecycle.js';
import { condaProgram } from '../../support/programs.js';
import { reducedIstio } from '../../support/reduced.js';
import { describeUnless } from '../../support/skip.js';
import { noUpstream } from '../../support/upstream.js';
import { writeCharts } from './support.js';

const HELM = condaProgram('helm');
const HELM_3 = condaProgram('helm-3');
const TEMPLATE = '{{.Name}}-{{.Namespace}}.{{.Domain}}';

/** Away from the user's own cluster, plugins and cache. */
const helm = (args: string[], env = {}, program = HELM) => {
  const home = folderWith();
  return execa(program.path, args, {
    extendEnv: false,
    env: { HOME: home, KUBECONFIG: join(home, 'none'), ...env },
  });
};

describeUnless(HELM.missing)('Helm', () => {
  test('renders any text as it was written', async () => {
    const pieces = [
      '{{',
      '}}',
      '{',
      '-',
      '"',
      '`',
      '\\',
      '\n',
      ' ',
      '---',
      '#',
      '.Name',
      '<no value>',
      '/*',
      'é',
    ];
    const text = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((all) => all.join(''));
    const objects = fc.sample(text, { seed: 15, numRuns: 400 }).map((value, index) => ({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: `text-${index}` },
      data: { value },
    }));
    const chart = folderWith({
      'Chart.yaml': 'apiVersion: v2\nname: text\nversion: 1.0.0\n',
      'templates/all.yaml': objectsTemplate(objects),
    });
    expect(parseManifests((await helm(['template', chart])).stdout, 'helm')).toEqual(objects);
  });

  test('lints the charts, and takes no values for them', async () => {
    const dist = await writeCharts({ version: '1.22', ingress: { provider: 'kourier' } });
    const charts = readdirSync(dist).map((name) => join(dist, name));
    await helm(['lint', '--strict', ...charts]);
    const rendered = await Promise.all(charts.map((chart) => helm(['template', chart])));
    expect(rendered.map(({ stdout }) => stdout.includes('type: LoadBalancer'))).toEqual([true, false]);
    await expect(helm(['template', charts[0]!, '--set', 'domain=x'])).rejects.toThrow(/takes no values/);
  });
});

describeUnless(HELM.missing ?? HELM_3.missing ?? noUpstream ?? noControlPlane())(
  'charts on a cluster',
  () => {
    const bed = useCluster();
    /** The manual's commands, on a cluster with no load balancer. */
    function commandsOf(program) {
      const run = (...args: string[]) =>
        helm(
          [...args, '--namespace', 'kube-system', '--timeout', '2m'],
          { KUBECONFIG: bed.cluster.kubeconfig },
          program,
        );
      const written = new Map<string, string>();
      async function install(config: object, only = /./) {
        const key = JSON.stringify(config);
        const dist = written.get(key) ?? (await writeCharts(config));
        written.set(key, dist);
        const names = readdirSync(dist).filter((name) => only.test(name));
        for (const name of names)
          await run('upgrade', '--install', name, join(dist, name), `--wait=${!name.startsWith('3-')}`);
        return names;
      }
      return { install, uninstall: (names: string[]) => run('uninstall', '--wait', ...names.toReversed()) };
    }
    const serviceUid = async () =>
      (await bed.cluster.api.get(KNATIVE_SERVICES, 'default/hello')).metadata.uid;
    const release = async () =>
      (await bed.cluster.api.get('deployments', `${NS}/activator`)).metadata.labels[
        'app.kubernetes.io/version'
      ];

    test('with Kourier they install, upgrade by one minor only, uninstall and are adopted', async () => {
      await bed.empty();
      const { install, uninstall } = commandsOf(HELM);
      const at = (version: string) => ({
        version,
        ingress: { provider: 'kourier' },
        config: { network: { 'domain-template': TEMPLATE } },
      });
      await install(at('1.21'));
      const { metadata } = await bed.deployService('hello');
      expect((await bed.cluster.api.get('configmaps', `${NS}/config-network`)).data['domain-template']).toBe(
        TEMPLATE,
      );

      await expect(install(at('1.23'))).rejects.toThrow(
        /has Knative 1\.21\.\d+, .* skip a minor. Set "version: 1.22"/,
      );
      await expect(install(at('1.22'), /resources/)).rejects.toThrow(/Upgrade 2-knative-serving first/);
      await bed.cluster.kubectl(['scale', '-n', NS, 'deployment/activator', '--replicas=2']);
      const { result: names, writes } = await bed.cluster.audit(() => install(at('1.22')));
      expect(writes.filter(({ resource }) => resource === 'jobs').map(({ name }) => name)).toEqual(
        expect.arrayContaining([expect.stringMatching(/^storage-version-migration-serving-1-22/)]),
      );
      expect(await release()).toMatch(/^1\.22\./);

      await uninstall(names);
      expect(await bed.names('deployments')).toEqual([]);
      expect(await serviceUid()).toBe(metadata.uid);
      await expect(install(at('1.21'))).rejects.toThrow(/cannot go back to 1.21/);

      await install(at('1.22'));
      const before = await replicaSets(bed.cluster);
      await bed.succeed(['apply', '--adopt-from', 'helm', '--skip-image-proof'], JSON.stringify(at('1.22')));
      expect(await replicaSets(bed.cluster)).toEqual(before);
      expect(await serviceUid()).toBe(metadata.uid);
    }, 600_000);

    test("with Istio and Helm 3 they use a namespace that exists, upgrade and keep a user's Service", async () => {
      await bed.empty();
      const { install, uninstall } = commandsOf(HELM_3);
      const at = (version: string, more = {}) => ({
        version,
        ingress: istioManifest(version, { sidecarInjection: true, injectNamespaces: ['default'], ...more }),
      });
      // Only the upgrade brings the whole CRDs, on which the size of Helm's records depends.
      const first = at('1.21.0', { manifest: { source: reducedIstio('1.28.2') } });
      await expect(install(first)).rejects.toThrow(/Add istio-injection=enabled to its labels/);
      await bed.cluster.kubectl(['label', 'namespace', 'default', 'istio-injection=enabled']);
      await install(first, /^[23]/);
      const { metadata } = await bed.deployService('hello');

      const gateway = () => bed.cluster.api.get('services', 'istio-system/istio-ingressgateway');
      const { uid } = (await gateway()).metadata;

      const runIstio = (version: string) =>
        bed.cluster.kubectl([
          'set',
          'image',
          '-n',
          'istio-system',
          'deployment/istiod',
          `discovery=istio/pilot:${version}`,
        ]);
      await runIstio('1.26.2');
      await expect(install(at('1.22.0'))).rejects.toThrow(/has Istio 1\.26\.2, .* a manifest of 1\.27/);
      await runIstio('1.28.2');

      const names = await install(at('1.22.0'));
      expect(await gateway()).toMatchObject({
        metadata: { uid, annotations: { 'meta.helm.sh/release-name': '3-knative-resources' } },
        spec: { type: 'LoadBalancer' },
      });
      expect(await release()).toBe('1.22.0');
      expect(await readyDeployments(bed.cluster)).toEqual(
        expect.arrayContaining(['istiod', 'net-istio-webhook']),
      );

      const records = await bed.cluster.api.list('secrets', { namespace: 'kube-system' });
      const sizes = records.flatMap(({ data }) =>
        data?.release ? Buffer.from(data.release, 'base64').length : [],
      );
      expect(Math.max(...sizes)).toBeLessThan(2 ** 20 / 4);

      await uninstall(names);
      expect(await bed.names('deployments')).toEqual([]);
      expect(await serviceUid()).toBe(metadata.uid);
    }, 600_000);
  },
);
