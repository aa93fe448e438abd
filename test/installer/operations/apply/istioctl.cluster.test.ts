import { beforeAll, beforeEach, expect, test } from '@jest/globals';
import { noControlPlane, type Cluster } from '../../../support/cluster/index.js';
import { commandsFor, inventoryOf, istioManifest, NS, replicaSets } from '../../../support/installs.js';
import { istioctlStandIn } from '../../../support/istioctl.js';
import { useCluster } from '../../../support/lifecycle.js';
import { reducedIstio } from '../../../support/reduced.js';
import { describeUnless } from '../../../support/skip.js';
import { noUpstream } from '../../../support/upstream.js';

const GATEWAY = 'istio-system/istio-ingressgateway';
const settings = { version: '1.29.2', manifest: reducedIstio() };
const config = (istio: object = {}, service?: object) => ({
  version: '1.22.0',
  ingress: { version: '1.22.0', istio, service },
});

describeUnless(noControlPlane(), noUpstream)('Istio through istioctl, and then as existing', () => {
  let cluster: Cluster;
  let istioctl: ReturnType<typeof istioctlStandIn> | undefined;
  const { run, apply, applied, diff } = commandsFor(
    () => cluster,
    () => istioctl?.env(cluster.env.PATH) ?? {},
  );
  const installs = () => istioctl!.calls().filter(({ args }) => args[0] === 'install');

  async function stopsUnchanged(input: object, exitCode: number, message: string) {
    const { result, writes } = await cluster.audit<any>(() => apply(input, '--adopt'));
    expect(result).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });
    expect(writes).toEqual([]);
  }

  /** The kubeconfig of a user who has the roles that rbac prints for this job. */
  async function granted(job: string) {
    const { KUBECONFIG } = await cluster.restrictedUser();
    const { stdout } = await run('rbac', config(), `--for=${job}`, '--user=restricted');
    await cluster.kubectl(['apply', '--server-side', '-f', '-'], stdout);
    return KUBECONFIG;
  }

  const bed = useCluster();
  beforeAll(() => void (cluster = bed.cluster));
  beforeEach(() => void (istioctl = istioctlStandIn(settings)));
  const installed = bed.state(bed.empty, async () => {
    const kubeconfig = await granted('apply');
    const { stdout } = await applied(config(), '--kubeconfig', kubeconfig, '-o', 'json');
    await cluster.kubectl([
      'delete',
      'clusterrolebindings,rolebindings',
      '-A',
      '--field-selector=metadata.name=cdk8s-knative-apply',
    ]);
    return { kubeconfig, report: JSON.parse(stdout), calls: installs() };
  });
  const changed = config({}, { externalIPs: ['192.0.2.50'] });
  const reinstalled = bed.state(installed, async () => {
    const { changes } = await diff(changed);
    istioctl = istioctlStandIn(settings);
    return { changes, result: await applied(changed), calls: installs() };
  });
  const editedByHand = bed.state(reinstalled, () =>
    cluster.api.patch(
      'services',
      GATEWAY,
      { spec: { externalIPs: ['192.0.2.51'] } },
      { manager: 'kubectl-patch' },
    ),
  );
  const existing = bed.state(installed, () => applied(config({ install: 'existing' })));

  test('a missing or mismatched binary stops the run before any write', async () => {
    await bed.empty();
    istioctl = undefined;
    await stopsUnchanged(config(), 2, 'istioctl was not found');
    istioctl = istioctlStandIn({ ...settings, version: '1.29.1' });
    await stopsUnchanged(config(), 1, 'is version 1.29.1');
  });

  test('so does an Istio that we did not install', async () => {
    await bed.empty();
    await cluster.kubectl(['create', 'deployment', 'istiod', '--image=istio/pilot:1.29.2']);
    await stopsUnchanged(config(), 1, 'an Istio that we did not install: Deployment default/istiod');
  });

  test('leaves istioctl the time to say what was not ready, passes on its failure, and does not take its word for success', async () => {
    await bed.empty();
    const failure =
      'failed to wait for resource: resources not ready after 20s: Deployment/istio-system/istiod';
    istioctl = istioctlStandIn({ ...settings, failure });
    const { exitCode, stdout } = await apply(config(), '--timeout=40s', '-o', 'json');
    const { notReady, checks } = JSON.parse(stdout);
    expect([exitCode, notReady.at(-1)]).toEqual([1, `Error: ${failure}`]);
    expect(checks.length).toBeGreaterThan(0);
    // It waits for istiod, and then as long again for the gateway.
    expect(
      Number(/--readiness-timeout=(\d+)s/.exec(installs()[0].args.join(' '))![1]) * 2,
    ).toBeLessThanOrEqual(40);

    istioctl = istioctlStandIn({ ...settings, failure: 'the chart is broken' });
    expect(await apply(config())).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/istioctl install failed:\s+Error: the chart is broken/),
    });
    istioctl = istioctlStandIn({ ...settings, failure: 'silent' });
    expect((await apply(config(), '--timeout=8s')).exitCode).toBe(1);
    expect(await cluster.api.list('deployments', { namespace: NS })).toEqual([]);
  });

  test('an image that is not found stops istioctl, which would wait until the timeout', async () => {
    await bed.empty();
    istioctl = istioctlStandIn({ ...settings, waits: true });
    cluster.kubelet.setRegistry(() => 'not-found');
    expect(await apply(config(), '--timeout=30s')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/after 3s \(installing istio\).*\n.*: not found\n.*istio-system\//),
    });
  });

  test('installs once, into the chosen cluster, and not again while nothing changes', async () => {
    const { kubeconfig, calls } = await installed();
    istioctl = istioctlStandIn(settings);
    await applied(config());
    expect(installs()).toEqual([]);
    expect(calls).toHaveLength(1);
    expect(calls[0]).toMatchObject({
      args: [
        'install',
        '-f',
        expect.any(String),
        '-y',
        expect.stringMatching(/^--readiness-timeout=\d+s$/),
        `--kubeconfig=${kubeconfig}`,
        '--context=test',
      ],
      operator: { kind: 'IstioOperator', spec: { tag: '1.29.2' } },
    });
  });

  test('the roles that rbac prints for apply and diff cover what istioctl installs', async () => {
    expect((await installed()).report).toMatchObject({ ready: true });
    const { exitCode, stdout } = await run(
      'diff',
      config(),
      '--kubeconfig',
      await granted('diff'),
      '-o',
      'json',
    );
    expect({ exitCode, ...JSON.parse(stdout) }).toMatchObject({ exitCode: 0, changed: false });
  });

  test('diff covers Istio, and a change installs it again', async () => {
    const { changes, result, calls } = await reinstalled();
    expect(changes).toEqual([
      expect.objectContaining({
        name: 'istio-ingressgateway',
        fields: [{ path: 'spec.externalIPs', after: ['192.0.2.50'] }],
      }),
    ]);
    expect(result.stdout).toContain('Gateway: 192.0.2.50');
    expect(calls).toHaveLength(1);
  });

  test('diff names an edit or the loss of what istioctl adds to its manifest', async () => {
    await installed();
    const tag = 'istio-revision-tag-default';
    const actions = async () => (await diff(config())).changes.map(({ action, name }) => `${action} ${name}`);
    const { webhooks } = await cluster.api.get('mutatingwebhookconfigurations', tag);
    webhooks[0].namespaceSelector = { matchLabels: { only: 'here' } };
    await cluster.api.patch('mutatingwebhookconfigurations', tag, { webhooks }, { manager: 'kubectl-edit' });
    await cluster.api.delete('validatingwebhookconfigurations', 'istiod-default-validator');
    await cluster.api.delete('services', 'istio-system/istiod-revision-tag-default');
    const lost = ['create istiod-default-validator', 'create istiod-revision-tag-default'];
    expect((await actions()).sort()).toEqual([...lost, `update ${tag}`]);
    await cluster.api.delete('mutatingwebhookconfigurations', tag);
    expect((await actions()).sort()).toEqual([`create ${tag}`, ...lost]);
  });

  test('status and doctor miss an istiod that is gone, though no inventory lists it', async () => {
    await installed();
    await cluster.api.delete('deployments', 'istio-system/istiod');
    const report = async (command: string) => JSON.parse((await run(command, config(), '-o', 'json')).stdout);
    expect(await report('status')).toMatchObject({
      ready: false,
      workloads: expect.arrayContaining([expect.objectContaining({ name: 'istiod', state: 'missing' })]),
    });
    expect((await report('doctor')).checks).toContainEqual(
      expect.objectContaining({ id: 'istiod', status: 'fail' }),
    );
  });

  test("stops at a person's change of Istio, and at a manifest over it", async () => {
    await editedByHand();
    await stopsUnchanged(changed, 1, 'kubectl-patch set it to ["192.0.2.51"]');
    const ingress = istioManifest('1.22.0', { manifest: { source: settings.manifest } });
    await stopsUnchanged({ version: '1.22.0', ingress }, 1, 'two sidecar injectors');
  });

  test("sets fields on an existing gateway and on a user's namespace, and gives the earlier values back", async () => {
    await editedByHand();
    const team = {
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name: 'team', labels: { 'istio-injection': 'disabled', owner: 'team' } },
    };
    await cluster.kubectl(['apply', '-f', '-'], JSON.stringify(team));
    const state = async () => ({
      gateway: (await cluster.api.get('services', GATEWAY)).spec,
      team: (await cluster.api.get('namespaces', 'team')).metadata.labels,
    });
    const before = await state();

    const lent = config(
      { install: 'existing', injectNamespaces: ['team'] },
      { type: 'NodePort', externalIPs: ['192.0.2.60'], nodePorts: { http: 30080 } },
    );
    await applied(lent);
    expect(await state()).toMatchObject({
      gateway: {
        type: 'NodePort',
        externalIPs: ['192.0.2.60'],
        ports: expect.arrayContaining([expect.objectContaining({ port: 80, nodePort: 30080 })]),
      },
      team: { 'istio-injection': 'enabled', owner: 'team' },
    });
    expect((await diff(lent)).changes).toEqual([]);
    expect((await inventoryOf(cluster)).istioctl).toBeUndefined();

    await applied(config({ install: 'existing' }));
    expect(await state()).toEqual(before);
  });

  test('never creates a gateway that is said to exist', async () => {
    await existing();
    await stopsUnchanged(
      config({ install: 'existing', gateway: { service: 'absent' } }, { type: 'NodePort' }),
      1,
      'istio-system/absent does not exist',
    );
  });

  test('injection turned on restarts the pods that take a sidecar', async () => {
    await existing();
    const injected = config({ install: 'existing', sidecarInjection: true });
    const listed = (await diff(injected)).restarts.map(({ name }: any) => name);
    expect(listed).toContain('activator');
    expect(listed).not.toContain('net-istio-controller');
    const before = await replicaSets(cluster);
    await applied(injected, '--skip-image-proof');
    expect(await replicaSets(cluster)).toHaveLength(before.length + listed.length);
    expect(JSON.stringify(await cluster.api.list('pods', { labels: 'app=activator' }))).toContain(
      'istio-proxy',
    );
  });
});
