import { expect, test } from '@jest/globals';
import { namespace, settled } from '../../../support/cluster/faults.js';
import { eventually, knativeService, noControlPlane } from '../../../support/cluster/index.js';
import { inventoryOf } from '../../../support/installs.js';
import { useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';

const kourier = (version = '1.21', more = '') => `version: ${version}\ningress: {provider: kourier}\n${more}`;
const QUEUE = 'mirror.example.com/queue:2';
const NEW_QUEUE = kourier('1.21', `registry: {images: {queue-proxy: "${QUEUE}"}}`);
// A lasting cause is borne for a tenth of this.
const SHORT = '--timeout=15s';
const PROOFS = { labels: 'cdk8s-knative/image-proof' };

describeUnless(noControlPlane())('images', () => {
  const bed = useCluster();
  const lack = (isLacking: (image: string) => boolean) =>
    bed.cluster.kubelet.setRegistry((image) => isLacking(image) && 'not-found');
  const nothingIsLeft = () =>
    eventually('the proofs are gone', async () => {
      const left = await Promise.all(['jobs', 'pods'].map((resource) => bed.names(resource, PROOFS)));
      return left.flat().length === 0;
    });
  const queueProxiesOf = async (service: string) =>
    (await bed.cluster.api.list('pods', { labels: `serving.knative.dev/service=${service}` }))
      .filter(({ metadata }) => !metadata.deletionTimestamp)
      .map(({ spec }) => spec.containers[1].image);

  /** A first install, tried with no image, with all but one, and with all. */
  const installed = bed.state(bed.empty, async () => {
    lack(() => true);
    const empty = await bed.run(['apply', SHORT], NEW_QUEUE);
    await nothingIsLeft();
    lack((image) => image === QUEUE);
    const again = await bed.run(['apply', SHORT], NEW_QUEUE);
    const { state } = await inventoryOf(bed.cluster);
    lack(() => false);
    await bed.succeed(['apply'], NEW_QUEUE);
    return { empty, again, state };
  });

  /** `default/shop` has a pod. `team/idle` is at zero, in a namespace with every restriction and its own login. */
  const serving = bed.state(installed, async () => {
    const { api, knative } = bed.cluster;
    await bed.succeed(['apply', '--skip-image-proof'], kourier());
    await api.create(namespace('team', { 'pod-security.kubernetes.io/enforce': 'restricted' }));
    const create = (kind: string, fields: object) =>
      api.create({ apiVersion: 'v1', kind, metadata: { namespace: 'team', name: 'team' }, ...fields });
    await create('ServiceAccount', { imagePullSecrets: [{ name: 'login' }] });
    await create('ResourceQuota', {
      spec: { hard: { 'limits.cpu': '1', 'requests.memory': '1Gi', pods: '5' } },
    });
    await create('LimitRange', {
      spec: { limits: [{ type: 'Container', min: { memory: '64Mi' }, maxLimitRequestRatio: { cpu: '2' } }] },
    });
    knative.setReplicas({ name: 'shop' }, 1);
    knative.setReplicas({ name: 'idle' }, 0);
    const idle = knativeService('idle', 'team');
    Object.assign(idle.spec.template.spec, { serviceAccountName: 'team' });
    await api.create(idle);
    await bed.deployService('shop');
    await eventually('shop has a pod', async () => (await queueProxiesOf('shop')).length > 0);
    await settled(bed.cluster);
  });

  /** Runs a command that must fail, having written only the lock and its proofs. */
  async function failsUntouched(args: string[], yaml: string) {
    const { result, writes } = await bed.cluster.audit(() => bed.run([...args, SHORT], yaml));
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('install is untouched') });
    expect(writes.filter(({ resource }) => resource !== 'leases' && resource !== 'jobs')).toEqual([]);
    await nothingIsLeft();
    return result.stderr as string;
  }

  test('a first install says why it cannot pull, and is not ready when repeated until every image is there', async () => {
    const { empty, again, state } = await installed();
    expect(empty).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/warning: .*gcr.io: not found/),
    });
    expect((empty.stderr as string).split('\n').length).toBeLessThan(30);
    expect(again).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(`not found\n    ${QUEUE}`) });
    expect(state).toBe('applying');
  });

  test('a queue-proxy that the mirror lacks stops apply before any write, and a dry run names it', async () => {
    await serving();
    lack((image) => image === QUEUE);
    expect((await bed.succeed(['apply', '--dry-run'], NEW_QUEUE)).stdout).toContain(
      `not proven:\n  ${QUEUE}`,
    );
    expect(await failsUntouched(['apply'], NEW_QUEUE)).toMatch(
      /cannot pull from mirror.example.com: not found\n +mirror.example.com\/queue:2 \(.*default\/shop[^]*--skip-image-proof/,
    );
  });

  test('an upgrade with nothing mirrored says so once, within a screen, and leaves the old release running', async () => {
    await serving();
    const dryRun = await bed.succeed(['upgrade', '--dry-run', '-o', 'json'], kourier('1.22'));
    const { unprovenImages } = JSON.parse(dryRun.stdout as string);
    expect(String(unprovenImages)).toMatch(/cmd\/activator.*cmd\/migrate.*cmd\/queue/);
    lack((image) => unprovenImages.includes(image));
    const stderr = await failsUntouched(['upgrade'], kourier('1.22'));
    const error = stderr.slice(stderr.indexOf('error:'));
    expect(error.match(/gcr.io: not found/g)).toHaveLength(1);
    expect(error.split('\n').length).toBeLessThan(24);
    expect(error).not.toContain('--rollback');
    expect(await bed.status()).toMatchObject({ ready: true, version: expect.stringMatching(/^1\.21/) });
  });

  test("queue-proxy is pulled with each namespace's own login, and apply returns when users' pods have it", async () => {
    await serving();
    const hasLogin = ({ spec }: any) => spec.imagePullSecrets?.[0].name === 'login';
    const open = bed.cluster.kubelet.setRegistry(
      (image, pod) => image === QUEUE && !hasLogin(pod) && 'unauthorized',
    );
    const stderr = await failsUntouched(['apply'], NEW_QUEUE);
    expect(stderr).toMatch(/401 Unauthorized\n.*\(Knative Service default\/shop\)/);
    expect(stderr).not.toMatch(/\(.*team\/idle/);

    open();
    const applied = await bed.succeed(['apply'], NEW_QUEUE);
    expect(applied.stderr).not.toContain('cannot be proven');
    expect(await queueProxiesOf('shop')).toEqual([QUEUE]);
    await nothingIsLeft();
    const { writes } = await bed.cluster.audit(() => bed.succeed(['apply'], NEW_QUEUE));
    expect(writes.filter(({ resource }) => resource !== 'leases')).toEqual([]);
  });

  test('with the proof waived, neither apply nor status says ready over the outage, and the old image mends it', async () => {
    await serving();
    lack((image) => image === QUEUE);
    const waived = await bed.run(['apply', '--skip-image-proof', SHORT], NEW_QUEUE);
    expect(waived).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/not found\n.*default\/shop/),
    });
    const ignoring = ['--ignore-service=default/shop', '--ignore-service=team/idle'];
    await bed.succeed(['apply', '--skip-image-proof', ...ignoring], NEW_QUEUE);
    expect(await bed.status()).toMatchObject({
      ready: false,
      services: { ready: 0, total: 2 },
      blockedServices: ['default/shop', 'team/idle'].map((service) => ({
        service,
        image: QUEUE,
        cause: 'not found',
      })),
    });
    expect(await bed.run(['apply', SHORT], NEW_QUEUE)).toMatchObject({ exitCode: 1 });

    await bed.succeed(['apply'], kourier());
    expect(await bed.status()).toMatchObject({ ready: true, services: { ready: 2 } });
  });

  test("a user's rollout that stalls is named, and one that was broken before is not waited for", async () => {
    await serving();
    const { api, kubelet } = bed.cluster;
    const isNewShop = ({ spec }: any) => spec.containers[1]?.image === QUEUE;
    kubelet.setOutcome(isNewShop, 'CrashLoopBackOff');
    // A team's full quota holds nothing up.
    await api.patch('resourcequotas', 'team/team', { spec: { hard: { pods: '0' } } });
    const { exitCode, stderr } = await bed.run(['apply', '--timeout=7s'], NEW_QUEUE);
    expect(stderr).toMatch(/cannot be proven in the namespace team: .*exceeded quota/);
    expect(stderr).toMatch(/Knative Service default\/shop: .*\n.*CrashLoopBackOff[^]*--ignore-service/);
    expect(exitCode).toBe(1);

    await bed.succeed(['apply', '--ignore-service=default/shop'], NEW_QUEUE);
    await bed.succeed(['apply'], `${NEW_QUEUE}\nconfig: {logging: {loglevel.queueproxy: debug}}`);
  });

  test('the Jobs of a killed run remove themselves in time, and the next run does so at once', async () => {
    await serving();
    const { api, kubelet } = bed.cluster;
    const release = kubelet.setOutcome({ name: 'cdk8s-knative-image-proof' }, 'ContainerCreating');
    const running = bed.run(['apply'], NEW_QUEUE);
    const { spec } = await eventually('a proof runs', async () => (await api.list('jobs', PROOFS))[0]);
    running.kill('SIGKILL');
    await running;
    expect(spec).toMatchObject({ activeDeadlineSeconds: expect.any(Number), ttlSecondsAfterFinished: 60 });
    release();
    await api.delete('leases', 'kube-system/cdk8s-knative');
    await bed.succeed(['apply'], NEW_QUEUE);
    await nothingIsLeft();
  });
});
