import { expect, test } from '@jest/globals';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { apply, upgrade } from '../../../api/index.js';
import { eventually, noControlPlane } from '../../support/cluster/index.js';
import { folderWith } from '../../support/files.js';
import { futureFiles } from '../../support/future.js';
import { configFile, inventoryOf, NS } from '../../support/installs.js';
import { KNATIVE_SERVICES, useCluster } from '../../support/lifecycle.js';
import { describeUnless } from '../../support/skip.js';
import { synthesized } from '../../support/synth.js';
import { noUpstream } from '../../support/upstream.js';

const config = (version: string, hpa = false) => ({
  version,
  ingress: { provider: 'kourier' },
  extensions: { hpa },
});
const yaml = (version: string, hpa = false) => JSON.stringify(config(version, hpa));
const INVENTORY = 'kube-system/cdk8s-knative-inventory';
const NO_PROOF = '--skip-image-proof';
const MIGRATION = { name: 'storage-version-migration' };

describeUnless(noControlPlane())('files and records that the cluster contradicts', () => {
  const bed = useCluster();
  const older = bed.state(bed.empty, async () => {
    await bed.succeed(['apply', NO_PROOF], yaml('1.21'));
    return inventoryOf(bed.cluster);
  });
  const newer = bed.state(older, async (before) => {
    expect((await bed.succeed(['upgrade', NO_PROOF], yaml('1.22', true))).stdout).toContain('is ready');
    return { before, after: await inventoryOf(bed.cluster) };
  });
  const restore = (inventory: object) =>
    bed.cluster.api.patch('configmaps', INVENTORY, { data: { 'inventory.json': JSON.stringify(inventory) } });
  const deployments = () => bed.names('deployments', { namespace: NS });

  test('a cut file deletes nothing, even where the cut cannot be seen', async () => {
    await older();
    const dist = folderWith((await synthesized(yaml('1.21'))).files());
    const file = join(dist, '50-workloads.yaml');
    const text = readFileSync(file, 'utf8');
    writeFileSync(file, `${text.split('\n')[0]}\n`);
    const { result, writes } = await bed.cluster.audit(() => bed.run(['apply', '--dist', dist]));
    expect([result.exitCode, result.stderr, writes]).toEqual([2, expect.stringContaining('cut short'), []]);

    writeFileSync(file, text.split('---\n')[0].replace(/^#.*\n/, ''));
    expect(await bed.refuse(['apply', '--dist', dist])).toMatch(/would remove .*Deployment.*Knative needs/);
  });

  test.each([
    ['apply', apply, '1.21'],
    ['upgrade', upgrade, '1.22'],
  ])('%s asks again before it prunes more than was confirmed', async (_name, command, version) => {
    await older();
    const notes = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'notes', namespace: 'default' } };
    let questions = 0;
    async function confirm() {
      if (++questions === 1)
        await bed.succeed(['apply'], JSON.stringify({ ...config('1.21'), manifests: [notes] }));
      return questions === 1;
    }
    const { kubeconfig, env } = bed.cluster;
    const path = process.env.PATH;
    process.env.PATH = env.PATH;
    const running = (command as typeof apply)({ config: configFile(config(version)), kubeconfig, confirm });
    await expect(running.finally(() => (process.env.PATH = path))).rejects.toThrow('cancelled');
    expect(questions).toBe(2);
    expect(await bed.names('configmaps', { namespace: 'default' })).toContain('notes');
  });

  test('an older inventory allows no downgrade, and what it lacks is still removed', async () => {
    const { before, after } = await newer();
    await restore(before);
    expect(await bed.refuse(['upgrade', '--to', '1.21'], yaml('1.22'))).toContain('downgrade');
    expect(await bed.refuse(['apply'], yaml('1.21'))).toContain('downgrade');
    expect(await bed.status()).toMatchObject({ ready: true, version: after.plan.version });
    const removal = JSON.parse(
      (await bed.succeed(['uninstall', '--dry-run', '-o', 'json'])).stdout as string,
    );
    expect(removal.version).toBe(after.plan.version);
    expect(removal.objects.map(({ metadata }: any) => metadata.name)).toContain('autoscaler-hpa');

    await restore({ ...before, state: 'applying', plan: after.plan });
    expect(await bed.refuse(['upgrade', '--rollback'], yaml('1.22'))).toContain('no unfinished step');
  });

  test('with no managed fields, only what both the record and the labels call ours is pruned', async () => {
    const { after } = await newer();
    const { api } = bed.cluster;
    for (const resource of ['deployments', 'services', 'configmaps']) {
      for (const name of await bed.names(resource, { namespace: NS }))
        await api.patch(resource, `${NS}/${name}`, { metadata: { managedFields: [{}] } });
    }
    const isHpaService = ({ kind, metadata }: any) =>
      kind === 'Service' && metadata.name === 'autoscaler-hpa';
    await restore({ ...after, objects: after.objects.filter((entry: any) => !isHpaService(entry)) });
    const { stderr } = await bed.succeed(['apply'], yaml('1.22'));
    expect(stderr).toContain(`they stay: Service ${NS}/autoscaler-hpa`);
    expect(await deployments()).not.toContain('autoscaler-hpa');
    await bed.succeed(['diff'], yaml('1.22'));
  });

  /** Presses Ctrl-C once the command has made such a pod. */
  async function stopAt(args: string[], version: string, isThere: (pod: any) => boolean) {
    const running = bed.run([...args, NO_PROOF], yaml(version));
    await eventually(
      'the pod is there',
      () => running.exitCode !== null || [...bed.cluster.kubelet.pods.values()].some(isThere),
    );
    running.kill('SIGINT');
    expect((await running).stderr).toContain('interrupted');
  }

  test('a finished upgrade is rolled back, and so is the next one in the middle of its migration', async () => {
    const { before, after } = await newer();

    // A rollback whose images are gone leaves the install whole.
    const jobs = await bed.names('jobs');
    const bringBack = bed.cluster.kubelet.setRegistry(() => 'not-found');
    const failed = await bed.run(['upgrade', '--rollback'], yaml('1.21'));
    expect(failed).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('not found') });
    expect(await bed.status()).toMatchObject({ ready: true, version: after.plan.version });
    expect(await bed.names('jobs')).toEqual(expect.arrayContaining(jobs));
    bringBack();

    // One that is cut short goes on.
    const isOld = ({ metadata: { labels } }: any) =>
      labels.app === 'activator' && labels['app.kubernetes.io/version'] === before.plan.version;
    const recover = bed.cluster.kubelet.setOutcome(isOld, 'NeverReady');
    await stopAt(['upgrade', '--rollback'], '1.21', isOld);
    expect(await bed.status()).toMatchObject({ ready: false, unfinished: 'upgrade' });
    recover();
    await bed.succeed(['upgrade', '--rollback', NO_PROOF], yaml('1.21'));
    expect(await bed.status()).toMatchObject({ ready: true, version: before.plan.version });
    expect(await bed.names('jobs')).toEqual([]);
    await bed.succeed(['diff'], yaml('1.21'));
    expect((await bed.run(['diff'], yaml('1.22'))).stdout).toContain(MIGRATION.name);

    // The next upgrade migrates again, though the inventory is the newer one.
    await restore(after);
    bed.cluster.kubelet.setOutcome(MIGRATION, 'NeverReady');
    await stopAt(
      ['upgrade'],
      '1.22',
      (pod) => pod.metadata.name.startsWith(MIGRATION.name) && pod.status.phase === 'Running',
    );

    // The migration is removed before its step is rolled back, even without the inventory.
    await bed.cluster.api.delete('configmaps', INVENTORY);
    const { writes } = await bed.cluster.audit(() =>
      bed.succeed(['upgrade', '--rollback', NO_PROOF], yaml('1.22')),
    );
    expect(writes.find(({ resource }) => resource !== 'leases')).toMatchObject({
      verb: 'delete',
      resource: 'jobs',
    });
    expect(await bed.names('jobs')).toEqual([]);
    expect(await bed.status()).toMatchObject({ ready: true, version: before.plan.version });
  });

  const recordedAnew = bed.state(newer, async () => {
    await bed.cluster.api.delete('configmaps', INVENTORY);
    const withoutIt = {
      status: await bed.status(),
      upgrade: await bed.refuse(['upgrade'], yaml('1.21')),
      uninstall: await bed.refuse(['uninstall']),
    };
    await bed.succeed(['apply'], yaml('1.22'));
    return withoutIt;
  });

  test('a lost inventory is written anew, and what it listed is pruned', async () => {
    const { status, upgrade, uninstall } = await recordedAnew();
    expect(status).toMatchObject({ ready: true, managedBy: 'cdk8s-knative' });
    expect(upgrade).toContain('downgrade');
    expect(uninstall).toContain('its inventory is lost');
    expect(await deployments()).not.toContain('autoscaler-hpa');
    expect(await inventoryOf(bed.cluster)).toMatchObject({ state: 'ready' });
  });

  describeUnless(noUpstream)('with a release that we do not know', () => {
    const SERVICE = 'default/shop';
    const future = () => {
      const files = futureFiles('1.24.0', 'serving', 'net-kourier');
      // Its Services gain a field.
      for (const name of ['serving-crds.yaml', 'serving-core.yaml']) {
        const path = `serving/1.24.0/${name}`;
        files[path] = files[path].replace(
          /(name: services\.serving\.knative\.dev\n[^]*?\n)( +)(traffic:\n)/,
          '$1$2tier: {type: string}\n$2$3',
        );
      }
      const source = join(folderWith(files), '{component}/{version}/{file}');
      return JSON.stringify({ ...config('1.24.0'), releaseFiles: { source } });
    };
    const jobsOfFuture = () => bed.names('jobs', { labels: 'app.kubernetes.io/version=1.24.0' });

    test('an upgrade pauses there until the next one, and goes back once no object needs it', async () => {
      await recordedAnew();
      await bed.deployService('shop');
      const unknown = future();
      const { stdout, stderr } = await bed.succeed(['upgrade', '--pause', NO_PROOF, '-o', 'json'], unknown);
      expect(stderr.match(/has not been compared with our model/g)).toHaveLength(1);
      expect(JSON.parse(stdout as string)).toMatchObject({
        paused: true,
        steps: [{ version: '1.23.0' }, { version: '1.24.0' }],
      });
      await bed.succeed(['apply'], unknown);
      await bed.succeed(['diff'], unknown);
      expect(await bed.status()).toMatchObject({ ready: true, paused: true, version: '1.24.0' });
      expect(await jobsOfFuture()).toEqual([]);
      const { checks } = JSON.parse((await bed.succeed(['doctor', '-o', 'json'])).stdout as string);
      expect(checks).toContainEqual(expect.objectContaining({ id: 'config-keys', status: 'pass' }));
      const { source } = JSON.parse(unknown).releaseFiles;
      const described = await bed.succeed(['init', '--from-cluster', '--stdout', '--release-files', source]);
      expect(described.stdout).toContain('version: 1.24.0');
      await bed.succeed(['diff'], described.stdout as string);
      const back = await bed.succeed(['upgrade', '--rollback', '--dry-run'], unknown);
      expect(back.stdout).toMatch(/now +1\.24\.0.*\n1 +1\.23\.0/);

      await bed.succeed(['upgrade', NO_PROOF], unknown);
      expect(await jobsOfFuture()).toContainEqual(expect.stringContaining(MIGRATION.name));
      expect(await bed.status()).not.toHaveProperty('paused');

      await bed.cluster.api.patch(KNATIVE_SERVICES, SERVICE, { spec: { tier: 'gold' } });
      expect(await bed.refuse(['upgrade', '--rollback'], yaml('1.23'))).toContain(
        `Service ${SERVICE}: it would lose spec.tier`,
      );
      await bed.cluster.api.patch(KNATIVE_SERVICES, SERVICE, { spec: { tier: null } });
      await bed.succeed(['upgrade', '--rollback', NO_PROOF], yaml('1.23'));
      expect(await bed.status()).toMatchObject({ ready: true, version: '1.23.0', services: { ready: 1 } });
      await bed.succeed(['diff'], yaml('1.23'));
    }, 300_000);
  });
});
