import { beforeAll, expect, test } from '@jest/globals';
import { eventually, noControlPlane, type Cluster } from '../../../support/cluster/index.js';
import { commandsFor, inventoryOf, KOURIER, NS } from '../../../support/installs.js';
import { useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';

const CONFIGURATION = 'config.webhook.serving.knative.dev';
const WEBHOOK_PODS = { namespace: NS, labels: { app: 'webhook' } };
const SUSPENDED = 'a webhook crashes at start';

describeUnless(noControlPlane())('apply on a webhook that blocks its own repair', () => {
  let cluster: Cluster;
  const { run, apply, applied, diff } = commandsFor(() => cluster);
  const withConfig = (config: object) => ({ ...KOURIER, config });
  const base = withConfig({ autoscaler: { 'max-scale': 9 } });
  // The stand-in denies this, as the real one does what our own checks do not know.
  const denied = (config: object, name: string, data: object) => ({
    ...config,
    patches: [{ target: { kind: 'ConfigMap', name }, merge: { data } }],
  });
  const kubectl = (line: string) => cluster.kubectl([...line.split(' '), '-n', NS]);
  const data = async (name: string) => (await cluster.api.get('configmaps', `${NS}/${name}`))?.data;
  const rules = async () =>
    (await cluster.api.get('validatingwebhookconfigurations', CONFIGURATION)).webhooks[0].rules;
  const isDown = () =>
    eventually('the webhook is down', async () => {
      const { status } = await cluster.api.get('deployments', `${NS}/webhook`);
      return !status.readyReplicas && !cluster.network.hasReadyPod(`${NS}/webhook`);
    });
  const restart = async () => {
    await kubectl('delete pods -l app=webhook');
    await isDown();
  };

  const bed = useCluster();
  beforeAll(() => void (cluster = bed.cluster));
  const installed = bed.state(bed.empty, () => applied(base, '--skip-image-proof'));

  test('replaces a certificate that the CA beside it did not sign', async () => {
    await installed();
    const secret = () => cluster.api.get('secrets', `${NS}/webhook-certs`);
    const before = (await secret()).data;
    await cluster.api.patch('secrets', `${NS}/webhook-certs`, { data: { 'ca-cert.pem': btoa('cut') } });
    await eventually('the API server distrusts the webhook', async () => {
      const { stderr } = await cluster.tryKubectl([
        'label',
        '-n',
        NS,
        'cm/config-defaults',
        'a=b',
        '--dry-run=server',
      ]);
      return stderr.includes('failed calling webhook');
    });
    await applied(withConfig({ autoscaler: { 'max-scale': 8 } }), '--timeout=30s');
    expect((await secret()).data).toEqual(before);
  });

  test('puts back a ConfigMap without which it cannot start, and lets past it only what is missing', async () => {
    await installed();
    // Its RBAC, Service and Secret are gone too.
    await kubectl(
      'delete configmap/config-defaults service/webhook secret/webhook-certs clusterrolebinding/knative-serving-controller-admin',
    );
    await restart();
    expect((await applied(base, '--timeout=30s')).stderr).toContain(SUSPENDED);
    expect(await rules()).toHaveLength(1);
    expect((await diff(base)).changes).toEqual([]);

    // Once it runs again, it denies an invalid change.
    await kubectl('delete configmap config-defaults');
    await restart();
    const result = await apply(denied(base, 'config-autoscaler', { 'min-scale': '-1' }), '--timeout=30s');
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('denied the request') });
    expect(await data('config-autoscaler')).toEqual({ 'max-scale': '9' });
    expect(await rules()).toHaveLength(1);
  });

  test('overwrites a value that crashes it', async () => {
    await installed();
    cluster.webhooks.pause();
    const off = { webhooks: [{ name: CONFIGURATION, rules: null }] };
    const on = { webhooks: [{ name: CONFIGURATION, rules: await rules() }] };
    const patch = (change: object) =>
      kubectl(`patch validatingwebhookconfiguration ${CONFIGURATION} -p ${JSON.stringify(change)}`);
    await patch(off);
    await kubectl('patch configmap config-autoscaler -p {"data":{"max-scale":"-1"}}');
    await patch(on);
    await restart();
    cluster.resetStandIns();
    await applied(base, '--force-conflicts', '--timeout=30s');
    expect(await data('config-autoscaler')).toEqual({ 'max-scale': '9' });
  });

  test('after a run that ended with validation suspended, what it stored is judged before "ready"', async () => {
    await installed();
    const invalid = denied(base, 'config-deployment', { 'queue-sidecar-image': '' });
    const recover = cluster.kubelet.setOutcome(WEBHOOK_PODS, 'CrashLoopBackOff');
    await isDown();
    const first = await apply(withConfig({ autoscaler: { 'max-scale': 8 } }), '--timeout=6s');
    expect(first).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(SUSPENDED) });
    expect(await rules()).toBeUndefined();
    expect((await inventoryOf(cluster)).state).toBe('applying');

    const next = apply(invalid, '--timeout=30s');
    await eventually(
      'it is stored',
      async () => (await data('config-deployment'))['queue-sidecar-image'] === '',
    );
    recover();
    expect(await next).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('cannot be empty') });
    expect(await rules()).toHaveLength(1);
  });

  test('starts one that was scaled to zero, which then judges the change itself; an upgrade repairs it too', async () => {
    await installed();
    await kubectl('scale deployment webhook --replicas=0');
    await isDown();
    const result = await apply(denied(base, 'config-autoscaler', { 'min-scale': '-1' }), '--timeout=30s');
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('denied the request') });
    expect(result.stderr).not.toContain(SUSPENDED);
    expect(await data('config-autoscaler')).toEqual({ 'max-scale': '9' });
    await applied(base);
    expect((await diff(base)).changes).toEqual([]);

    // The webhook needs the first of these, and the new controller the second.
    await kubectl('delete configmap config-defaults config-deployment');
    await restart();
    const upgrade = await run(
      'upgrade',
      { ...base, version: '1.23.0' },
      '--yes',
      '--skip-image-proof',
      '--timeout=30s',
    );
    expect(upgrade).toMatchObject({ exitCode: 0, stderr: expect.stringContaining(SUSPENDED) });
    expect(await rules()).toHaveLength(1);
  });
});
