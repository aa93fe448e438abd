import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { silentProgress } from '../../../core/progress.js';
import { DoctorContext } from '../../../installer/checks/doctor/context.js';
import { diagnose } from '../../../installer/checks/doctor/index.js';
import { smoke } from '../../../installer/operations/smoke/index.js';
import { readStatus } from '../../../installer/operations/status/index.js';
import { Collection } from '../../../installer/operations/support-bundle/collect.js';
import { byId, connectTo } from '../../support/cluster/faults.js';
import { eventually, noControlPlane } from '../../support/cluster/index.js';
import { markReady, startPingAdapter } from '../../support/cluster/stand-ins/eventing.js';
import { folderWith } from '../../support/files.js';
import { useCluster } from '../../support/lifecycle.js';
import { kubernetesPrograms } from '../../support/programs.js';
import { startServer } from '../../support/server.js';
import { describeUnless } from '../../support/skip.js';
import { EVENTING_OFFICIAL } from '../../support/third-party.js';
import { noUpstream } from '../../support/upstream.js';

const BROKERS = 'brokers.eventing.knative.dev';
const TRIGGERS = 'triggers.eventing.knative.dev';
const PATH = ['mt-broker-filter', 'imc-dispatcher', 'mt-broker-ingress'];
const ADAPTER = 'knative-eventing/pingsource-mt-adapter';

const config = (version: string, eventing: object | false = EVENTING_OFFICIAL) =>
  JSON.stringify({ version, ingress: { provider: 'kourier' }, eventing });
const eventingObject = (kind: string, name: string, spec: object = {}) => ({
  apiVersion: 'eventing.knative.dev/v1',
  kind,
  metadata: { name, namespace: 'default' },
  spec,
});

// No kubelet runs here to carry a forwarded port, so this kubectl announces the test's own server instead.
const wrapper = (port: number) => `#!/bin/sh
case " $* " in
  *" port-forward "*) echo "Forwarding from 127.0.0.1:${port} -> 8080"; exec sleep 600 ;;
  *) exec "${join(kubernetesPrograms().path, 'kubectl')}" "$@" ;;
esac
`;

describeUnless(noControlPlane(), noUpstream)('Eventing, from the official files', () => {
  const bed = useCluster();
  const installed = bed.state(bed.empty, async () => {
    const { api, kubelet } = bed.cluster;
    const proven = new Set<string>();
    kubelet.setRegistry(
      (image, { metadata }) => void (metadata.name.includes('image-proof') && proven.add(image)),
    );
    await bed.succeed(['apply'], config('1.21'));
    const status = await readStatus(await connectTo(bed.cluster.env));
    const broker = await api.create(eventingObject('Broker', 'events'));
    await markReady(api, broker);
    await startPingAdapter(api);
    return { broker, status, proven: [...proven].map((image) => /([\w-]+)[@:]/.exec(image)?.[1]) };
  });

  test('an install proves the images that no pod pulls and is ready, and doctor explains what then goes wrong', async () => {
    const { status, proven, broker } = await installed();
    expect(proven).toEqual(expect.arrayContaining(['mtping', 'apiserver_receive_adapter', 'timer-source']));
    expect(status).toMatchObject({ ready: true, eventing: { version: '1.21.4', resources: {} } });
    expect(broker.metadata.annotations).toEqual({
      'eventing.knative.dev/broker.class': 'MTChannelBasedBroker',
    });

    const { api, network, env } = bed.cluster;
    const connection = await connectTo(env);
    await api.create(
      eventingObject('Trigger', 'orders', { broker: 'event', subscriber: { uri: 'http://shop' } }),
    );
    expect(byId(await diagnose(connection))).toMatchObject({
      workloads: { status: 'pass' },
      'eventing-release': { status: 'pass' },
      'eventing-webhook': { status: 'pass' },
      'eventing-resources': { evidence: ['Trigger default/orders: its Broker event does not exist'] },
    });
    const files = await new Collection(await DoctorContext.find(connection, {})).files([], () => '');
    expect(files['users/eventing.yaml']).toMatch(/kind: Broker[^]*broker: event\b/);
    expect(files['users/eventing.yaml']).not.toContain('http://shop');
    expect(files['system/eventing-configmaps.yaml']).toContain('brokerClass: MTChannelBasedBroker');
    network.setFault('knative-eventing/inmemorychannel-webhook', 'refused');
    expect(byId(await diagnose(connection))['eventing-webhook']).toMatchObject({
      status: 'fail',
      message: expect.stringContaining('imc-controller is unreachable'),
    });
  });

  test.each([true, false])(
    'smoke believes only the log of its Service; the event arrives: %s',
    async (arrives) => {
      await installed();
      const { api, kubelet, env } = bed.cluster;
      const line = 'helloworld: received a request\n';
      const server = await startServer(async ({ method, headers }, response) => {
        const name = headers.host!.split('.')[0];
        if (method === 'GET') {
          const metadata = { name, namespace: 'default', labels: { 'serving.knative.dev/service': name } };
          await api.create({
            apiVersion: 'v1',
            kind: 'Pod',
            metadata,
            spec: { containers: [{ name, image: 'sample' }] },
          });
          await eventually(
            'it runs',
            async () => (await api.get('pods', `default/${name}`)).status.phase === 'Running',
          );
        }
        kubelet.setLogs({ name: 'smoke-' }, { current: line.repeat(method === 'POST' && arrives ? 2 : 1) });
        response.writeHead(method === 'POST' ? 202 : 200).end();
      });
      try {
        const bin = folderWith({ kubectl: wrapper(server.port) });
        chmodSync(join(bin, 'kubectl'), 0o755);
        const connection = await connectTo({ ...env, PATH: bin + delimiter + env.PATH });
        const timeout = arrives ? 60_000 : 10_000;
        const running = smoke(connection, { timeout, progress: silentProgress }).catch((error) => error);
        const trigger = await eventually('there is a Trigger', async () => (await api.list(TRIGGERS))[0]);
        const { name } = trigger.metadata;
        await markReady(api, await api.get(BROKERS, `default/${name}`));
        await markReady(api, await api.get(TRIGGERS, `default/${name}`));

        expect(await running).toMatchObject(
          arrives
            ? { event: { broker: `default/${name}`, fromZero: false } }
            : { message: expect.stringMatching(/did not reach the Service.* answered 202/) },
        );
        expect(server.requests[1]).toMatchObject({
          url: `/default/${name}`,
          headers: { 'ce-type': trigger.spec.filter.attributes.type },
        });
        expect([await bed.names(BROKERS), await bed.names(TRIGGERS)]).toEqual([['events'], []]);
      } finally {
        await server.stop();
      }
    },
  );

  // Last, since a restore after it is costly.
  test('it is upgraded with a Broker intact, rolled back, dropped with an EventType listable, and purged', async () => {
    const { broker } = await installed();
    const { api } = bed.cluster;
    const before = await api.get('deployments', ADAPTER);
    const { writes } = await bed.cluster.audit(async () => {
      const running = bed.run(['upgrade', '--skip-image-proof'], config('1.22'));
      let said = '';
      running.stderr?.on('data', (chunk) => (said += chunk));
      const until = (text: string) =>
        eventually(text, () => running.exitCode !== null || said.includes(text), 240_000);
      // The step must not go on to its Jobs over a Broker that it broke.
      await until('Applying the CRDs');
      const conditions = [{ type: 'Ready', status: 'False', reason: 'ChannelFailure' }];
      await api.patch(BROKERS, 'default/events', { status: { conditions } }, { subresource: 'status' });
      await until('Broker default/events: ChannelFailure');
      expect(await bed.names('jobs', { namespace: 'knative-eventing' })).toEqual([]);
      await markReady(api, broker);
      expect((await running).exitCode === 0 ? '' : said).toBe('');
      expect(said).toContain('Broker default/events: ChannelFailure');
    });
    const jobs = writes.filter(({ resource, name }) => resource === 'jobs' && name?.includes('eventing'));
    expect([...new Set(jobs.map(({ name }) => name))]).toEqual(['storage-version-migration-eventing-1-22-2']);
    const hops = writes.filter(({ resource, name }) => resource === 'deployments' && PATH.includes(name!));
    expect(hops.map(({ name }) => name)).toEqual(PATH);
    expect((await api.get(BROKERS, 'default/events')).metadata.uid).toBe(broker.metadata.uid);
    const { spec } = await api.get('deployments', ADAPTER);
    const [[old], [now]] = [before.spec, spec].map(({ template }) => template.spec.containers);
    expect([spec.replicas, now.env, now.image === old.image]).toEqual([1, old.env, false]);

    const { stdout } = await bed.succeed(['status']);
    expect(stdout).toMatch(/Eventing +1\.22\.2 in knative-eventing; Ready: Broker 1 of 1/);
    expect(stdout).toMatch(/request-reply +1\.22\.2 +1\/1 +ready/);

    const back = await bed.succeed(['upgrade', '--rollback', '--skip-image-proof'], config('1.21'));
    expect(back.stderr).toMatch(/EVENTING\n.*now .* 1\.22\.2\n.*1 .* 1\.21\.4\n/);
    expect(await bed.status()).toMatchObject({ ready: true, eventing: { version: '1.21.4' } });
    expect(await bed.names('jobs')).toEqual([]);

    const noBroker = config('1.21', { ...EVENTING_OFFICIAL, broker: 'none' });
    await bed.succeed(['apply', '--stop-traffic'], noBroker);
    expect(await bed.names('deployments', { namespace: 'knative-eventing' })).not.toContain('imc-dispatcher');

    expect(await bed.refuse(['uninstall'])).toContain('the traffic of 1 Broker would stop: default/events');

    // Its CRD converts through Eventing's webhook, and a kind that cannot be listed keeps namespaces from going.
    const type = eventingObject('EventType', 'order', { type: 'com.example.order' });
    await api.create({ ...type, apiVersion: 'eventing.knative.dev/v1beta2' });
    await bed.succeed(['apply', '--stop-traffic'], config('1.21', false));
    await eventually('its namespace is gone', async () => !(await api.get('namespaces', 'knative-eventing')));
    const listed = await bed.cluster.kubectl([
      'get',
      '--raw',
      '/apis/eventing.knative.dev/v1beta2/eventtypes',
    ]);
    expect(listed).toContain('com.example.order');
    const { spec: crd } = await api.get('customresourcedefinitions', 'eventtypes.eventing.knative.dev');
    expect(crd.versions.filter(({ served }: any) => served)).toHaveLength(1);

    // A team still sees the Broker that stayed.
    const { KUBECONFIG } = await bed.cluster.restrictedUser();
    await bed.cluster.kubectl(['create', 'rolebinding', 'team', '--clusterrole=admin', '--user=restricted']);
    const team = await bed.run(['status', '--namespace=default', `--kubeconfig=${KUBECONFIG}`]);
    expect(team.stdout).toMatch(/Broker +events/);

    const { lost } = JSON.parse((await bed.succeed(['uninstall', '--purge', '-o', 'json'])).stdout as string);
    expect(lost.map(({ kind }: any) => kind).sort()).toEqual(['Broker', 'EventType']);
    expect(await bed.names('customresourcedefinitions')).toEqual([]);
    for (const resource of ['namespaces', 'clusterroles', 'mutatingwebhookconfigurations'])
      expect((await bed.names(resource)).filter((name) => /knative|eventing|imc-/.test(name))).toEqual([]);
  }, 600_000);
});
