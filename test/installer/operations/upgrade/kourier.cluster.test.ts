import { expect, test } from '@jest/globals';
import { COMPONENT_LABEL } from '../../../../core/markers.js';
import { eventually, noControlPlane } from '../../../support/cluster/index.js';
import { KNATIVE_SERVICES, useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';
import { synthesized } from '../../../support/synth.js';
import { timedOut } from '../../../support/timed-out.js';

const kourier = (version: string, more = '') => `version: ${version}\ningress: {provider: kourier}\n${more}`;
const NO_PROOF = '--skip-image-proof';
const DOMAIN_MAPPINGS = 'domainmappings.serving.knative.dev';
const isActivatorOf =
  (minor: string) =>
  ({ metadata: { labels } }: any) =>
    labels.app === 'activator' && labels['app.kubernetes.io/version'].startsWith(minor);

describeUnless(noControlPlane())('upgrade with Kourier', () => {
  const bed = useCluster();
  const installed = bed.state(bed.empty, async () => {
    await bed.succeed(['apply', NO_PROOF], kourier('1.11.1'));
    return bed.deployService('shop');
  });
  const rolledBack = bed.state(installed, async (service) => {
    bed.cluster.kubelet.setOutcome(isActivatorOf('1.12'), 'ImagePullBackOff');
    const failed = await timedOut(
      bed.run(['upgrade', NO_PROOF], kourier('1.13')),
      'Waiting for the workloads',
    );
    const between = await bed.status();
    await bed.succeed(['upgrade', '--rollback', NO_PROOF], kourier('1.13'));
    return { service, failed, between, after: await bed.status() };
  });
  const heldUp = bed.state(rolledBack, async ({ service }) => {
    const { api, knative, kubelet } = bed.cluster;
    const status = { storedVersions: ['v1alpha1', 'v1beta1'] };
    await api.patch('customresourcedefinitions', DOMAIN_MAPPINGS, { status }, { subresource: 'status' });
    const recover = kubelet.setOutcome(isActivatorOf('1.12'), 'NeverReady');
    await interruptWhen(() => [...kubelet.pods.values()].some(isActivatorOf('1.12')));
    // The next run has not seen the Service Ready, and waits for it all the same.
    const mend = knative.setOutcome({ name: 'shop' }, { status: 'False', message: 'out of stock' });
    await eventually('the Service is broken', async () => (await bed.status()).services.ready === 0);
    recover();
    await interruptWhen((stderr) => stderr.includes('default/shop: out of stock'));
    mend();
    await eventually('the Service is mended', async () => (await bed.status()).services.ready === 1);
    return service;
  });
  const migrationFailed = bed.state(heldUp, async (service) => {
    const name = 'storage-version-migration';
    bed.cluster.kubelet.setOutcome({ name }, 'NeverReady');
    const running = bed.run(['upgrade', '--to', '1.12', NO_PROOF], kourier('1.22'));
    const job = await eventually('the Job is there', async () =>
      (await bed.names('jobs')).find((each) => each.startsWith(name)),
    );
    await bed.cluster.api.patch('jobs', `knative-serving/${job}`, { spec: { activeDeadlineSeconds: 1 } });
    return { service, job, result: await running };
  });
  const upgraded = bed.state(migrationFailed, async ({ service }) => {
    const { stdout } = await bed.succeed(['upgrade', NO_PROOF, '-o', 'json'], kourier('1.22'));
    return { service, stdout };
  });

  /** Starts the step to 1.12, and presses Ctrl-C once something has happened. */
  async function interruptWhen(hasHappened: (stderr: string) => boolean) {
    const running = bed.run(['upgrade', '--to', '1.12', NO_PROOF], kourier('1.22'));
    let stderr = '';
    running.stderr?.on('data', (chunk) => (stderr += chunk));
    await eventually('the step has got that far', () => running.exitCode !== null || hasHappened(stderr));
    running.kill('SIGINT');
    expect(await running).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('interrupted') });
  }

  test('with nothing installed, it points to apply', async () => {
    await bed.empty();
    expect(await bed.refuse(['upgrade'], kourier('1.12'))).toContain('cdk8s-knative apply');
  });

  test('a route that cannot work is refused before any write', async () => {
    await installed();
    const newKey = 'config: {features: {multi-container-probing: enabled}}';
    expect(await bed.refuse(['upgrade'], kourier('1.22', newKey))).toMatch(
      /Knative 1\.12\.4[^]*knative\.yaml:3.*multi-container-probing/,
    );
    expect(await bed.refuse(['upgrade', '--rollback'], kourier('1.11.1'))).toContain('no unfinished step');
    expect(await bed.run(['upgrade', '--to', '1.99'], kourier('1.22'))).toMatchObject({ exitCode: 2 });
  });

  test('a step that fails can be rolled back to the very releases that ran before', async () => {
    const { failed, between, after } = await rolledBack();
    expect(failed).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('--rollback') });
    expect(between).toMatchObject({ ready: false, unfinished: 'upgrade' });
    expect(after).toMatchObject({ ready: true, version: '1.11.1' });
  });

  test('a stored version that 1.12 drops is migrated first, and a Service that the step breaks holds it up', async () => {
    await heldUp();
    const { api } = bed.cluster;
    expect((await api.get('customresourcedefinitions', DOMAIN_MAPPINGS)).status.storedVersions).toEqual([
      'v1beta1',
    ]);
    expect(await bed.names('jobs')).toEqual([]);
  });

  test('a migration Job that fails is named', async () => {
    const { job, result } = await migrationFailed();
    expect(result).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(`Job knative-serving/${job} failed: Job was active longer`),
    });
  });

  test('one command goes on from 1.11 to 1.22, and leaves the Service intact and nothing stale', async () => {
    const yaml = kourier('1.22');
    const { stdout, service } = await upgraded();
    const { from, steps } = JSON.parse(stdout as string);
    expect(from).toBe('1.11.1');
    expect(steps.map(({ version }: any) => Number(version.split('.')[1]))).toEqual([
      12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22,
    ]);

    const live = await bed.cluster.api.get(KNATIVE_SERVICES, 'default/shop');
    expect(live).toMatchObject({ metadata: { uid: service.metadata.uid }, spec: service.spec });
    expect(await bed.status()).toMatchObject({ ready: true, version: '1.22.1', services: { ready: 1 } });

    const { objects, postInstall } = (await synthesized(yaml)).installation;
    for (const kind of ['ConfigMap', 'Secret', 'Deployment', 'ClusterRole', 'ServiceAccount', 'Job']) {
      const wanted = [...objects, ...postInstall].filter((object) => object.kind === kind);
      const names = await bed.names(`${kind.toLowerCase()}s`, { labels: COMPONENT_LABEL });
      expect(names).toEqual(wanted.map(({ metadata }) => metadata.name).sort());
    }
    await bed.succeed(['diff'], yaml);
  });

  test('it does nothing at the target, and goes back only as a rollback of one minor', async () => {
    await upgraded();
    expect((await bed.succeed(['upgrade'], kourier('1.22'))).stdout).toContain('already');
    expect(await bed.refuse(['upgrade'], kourier('1.21'))).toMatch(/downgrade[^]*--rollback/);
    expect(await bed.refuse(['upgrade', '--rollback'], kourier('1.20'))).toContain('one minor at a time');
  });
});
