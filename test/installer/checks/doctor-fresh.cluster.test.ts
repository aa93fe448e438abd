import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { execa } from 'execa';
import { diagnose } from '../../../installer/checks/doctor/index.js';
import { cli } from '../../support/cli.js';
import {
  byId,
  deployment,
  dialFailure,
  Faults,
  idsWith,
  logLine,
  namespace,
  revisionDeployment,
  rootCauses,
  settled,
  textOf,
} from '../../support/cluster/faults.js';
import { type Cluster, eventually, knativeService, noControlPlane } from '../../support/cluster/index.js';
import { useConnection } from '../../support/cluster/shared-connection.js';
import {
  crashing,
  podWarning,
  queueProxyLog,
  REFUSED,
  running,
  userPodStatus,
  waiting,
} from '../../support/cluster/user-pods.js';
import { folderWith } from '../../support/files.js';
import { NS, readyDeployments } from '../../support/installs.js';
import { KNATIVE_SERVICES, useCluster } from '../../support/lifecycle.js';
import { reducedPath } from '../../support/reduced.js';
import { describeUnless } from '../../support/skip.js';
import { timedOut } from '../../support/timed-out.js';
import { noUpstream, upstreamPath } from '../../support/upstream.js';

const RELEASE = '1.22.0';
const AS_STATUS = { subresource: 'status' };

describeUnless(noControlPlane(), noUpstream)('doctor, after init and apply', () => {
  let cluster: Cluster;
  const connection = useConnection(() => cluster);
  const faults = new Faults(() => cluster);
  const doctor = async () => diagnose(await connection());
  const configure = (name: string, data: object) =>
    cluster.api.patch('configmaps', `${NS}/config-${name}`, { data });

  const bed = useCluster({ loadBalancer: '192.0.2.10' });
  beforeAll(() => void (cluster = bed.cluster));

  /** `section` goes under `ingress`, to take a third party's manifest from a file. */
  async function install(provider: string, section = '', release = RELEASE) {
    const { stdout } = await bed.succeed(['init', '--stdout', '--release', release, '--provider', provider]);
    const yaml = String(stdout).replace(/^ingress:\n/m, (line) => `${line}${section && `  ${section}\n`}`);
    // What the proof leaves behind is the same for every provider.
    await bed.succeed(provider === 'kourier' ? ['apply'] : ['apply', '--skip-image-proof'], yaml);
    await settled(cluster);
  }
  const onKourier = bed.state(bed.empty, () => install('kourier'));

  async function expectNoFinding() {
    const results = await doctor();
    expect(results.filter(({ status }) => status === 'warn' || status === 'fail')).toEqual([]);
    expect(idsWith('pass', results)).toEqual(
      expect.arrayContaining([
        'disruption-budgets',
        'config-maps',
        'config-keys',
        'references',
        'logged-errors',
      ]),
    );
  }

  // These come first, since a return to an install costs more than a return to nothing.
  test('blames a webhook that a removed Eventing left, before an apply and after one that was forced', async () => {
    await bed.empty();
    const name = 'sinkbindings.webhook.sources.knative.dev';
    await cluster.api.create({
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'MutatingWebhookConfiguration',
      metadata: { name },
      webhooks: [
        {
          name,
          admissionReviewVersions: ['v1'],
          sideEffects: 'None',
          clientConfig: { service: { namespace: 'knative-eventing', name: 'eventing-webhook' } },
          rules: [
            {
              apiGroups: ['apps'],
              apiVersions: ['v1'],
              resources: ['deployments/*'],
              operations: ['CREATE', 'UPDATE'],
            },
          ],
        },
      ],
    });
    const yaml = `version: ${RELEASE}\ningress: {provider: kourier}`;
    expect(await bed.refuse(['apply'], yaml)).toContain('--skip-check blocking-webhooks');

    const forced = bed.run(['apply', '--skip-check=blocking-webhooks'], yaml);
    await timedOut(forced, async () => cluster.api.get('services', `${NS}/webhook`));
    const results = await doctor();
    expect(rootCauses(results)).toEqual(['blocking-webhooks']);
    expect(results[0].evidence).toContainEqual(expect.stringContaining(`failed calling webhook "${name}"`));
    expect(JSON.stringify(results).match(/kubectl delete [^"]*/g)).toEqual([
      `kubectl delete mutatingwebhookconfiguration/${name}`,
    ]);
  });

  test("finds nothing with Gateway API and the newest Knative, whose apply prints the chosen Gateway's address", async () => {
    await bed.empty();
    await cluster.kubectl(['apply', '--server-side', '-f', upstreamPath('gateway-api/1.4.1/crds.yaml')]);
    const addGateway = (metadata: object) =>
      faults.create({
        apiVersion: 'gateway.networking.k8s.io/v1',
        kind: 'Gateway',
        metadata,
        spec: { gatewayClassName: 'mine', listeners: [{ name: 'http', port: 80, protocol: 'HTTP' }] },
      });
    await faults.create(namespace('istio-system'));
    await faults.create(deployment('istio-system/gateway'));
    for (const [name, service] of [
      ['knative-gateway', 'istio-ingressgateway'],
      ['knative-local-gateway', 'knative-local-gateway'],
    ]) {
      const metadata = { namespace: 'istio-system', name };
      await addGateway(metadata);
      const spec = { selector: { app: 'gateway' }, ports: [{ port: 80 }] };
      await faults.create({
        apiVersion: 'v1',
        kind: 'Service',
        metadata: { ...metadata, name: service },
        spec,
      });
    }
    // The test's Kubernetes is this release's minimum.
    await install('gateway-api', '', '1.23.0');
    expect(await readyDeployments(cluster)).toContain('net-gateway-api-controller');
    await expectNoFinding();

    await addGateway({ namespace: 'default', name: 'edge' });
    const status = { addresses: [{ type: 'IPAddress', value: '2001:db8::1' }] };
    await cluster.api.patch('gateways.gateway.networking.k8s.io', 'default/edge', { status }, AS_STATUS);
    const gatewayApi = { className: 'mine', external: 'default/edge', local: 'default/edge' };
    const config = {
      version: '1.23.0',
      domain: 'example.com',
      ingress: { provider: 'gateway-api', gatewayApi },
    };
    const { stdout } = await bed.succeed(['apply'], JSON.stringify(config));
    expect(stdout).toMatch(/\*\.example\.com +AAAA +2001:db8::1/);
  });

  test.each(['istio', 'contour'])('finds nothing with %s', async (provider) => {
    await bed.empty();
    const source = reducedPath(`net-${provider}/${RELEASE}/${provider}.yaml`);
    await install(provider, `${provider}: ${JSON.stringify({ install: 'manifest', manifest: { source } })}`);
    await expectNoFinding();
  });

  test('finds nothing with Kourier', async () => {
    await onKourier();
    await expectNoFinding();
  });

  test("a namespace's admin learns what is wrong there, and that the rest could not be seen", async () => {
    await onKourier();
    const env = await cluster.restrictedUser();
    await cluster.kubectl([
      'create',
      'rolebinding',
      'team',
      '--clusterrole=admin',
      '--user=restricted',
      '-n',
      'default',
    ]);
    const run = (...args: string[]) => bed.run(args, undefined, env);
    await bed.deployService('shop');
    await cluster.kubectl(['create', 'namespace', 'other']);
    cluster.knative.setOutcome(
      { name: 'broken' },
      { status: 'False', reason: 'RevisionFailed', message: 'no such image' },
    );
    await cluster.api.create(knativeService('broken', 'other'));

    expect(await run('doctor')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('--namespace'),
    });
    expect(await run('doctor', '-n', 'other')).toMatchObject({ exitCode: 2 });
    expect(await run('status', '-n', 'other')).toMatchObject({ exitCode: 2 });
    expect(await run('doctor', '-n', 'default')).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/^0 failed/),
    });
    expect(await run('status', '-n', 'default')).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/Service +shop +ready +http/),
    });

    await cluster.api.create(knativeService('broken'));
    await eventually(
      'it has failed',
      async () => (await cluster.api.get(KNATIVE_SERVICES, 'default/broken')).status,
    );
    expect(await run('doctor', '-n', 'default')).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/1 of 2 Knative Services not Ready[^]*no such image/),
    });
    const { exitCode, stdout } = await run('status', '-n', 'default', '-o', 'json');
    expect({ exitCode, ...JSON.parse(String(stdout)) }).toMatchObject({
      exitCode: 1,
      ready: false,
      apps: [
        { name: 'broken', cause: expect.stringContaining('no such image') },
        { name: 'shop', ready: true },
      ],
    });
  });

  test("--namespace still names Knative's own, and fails on one that has nothing", async () => {
    await onKourier();
    expect(idsWith('pass', await diagnose(await connection(), { namespace: NS }))).toContain('workloads');
    expect(idsWith('fail', await diagnose(await connection(), { namespace: 'typo' }))).toEqual([
      'knative-installed',
    ]);
    expect((await bed.run(['status', '-n', 'typo'])).exitCode).toBe(1);
  });

  async function userService(name: string, outcome?: object) {
    const missing = {
      status: 'Unknown',
      reason: 'RevisionMissing',
      message: 'waiting for a Revision',
    } as const;
    cluster.knative.setOutcome({ name }, { ...missing, ...outcome });
    await faults.create(knativeService(name));
    await eventually(
      'it has a status',
      async () => (await cluster.api.get(KNATIVE_SERVICES, `default/${name}`)).status,
    );
  }

  async function userPod(service: string, status: object) {
    const { metadata, spec } = revisionDeployment('default', service);
    await faults.create({ apiVersion: 'v1', kind: 'Pod', metadata, spec: spec.template.spec });
    const id = `default/${metadata.name}`;
    await eventually(
      'the pod runs',
      async () => (await cluster.api.get('pods', id)).status.phase === 'Running',
    );
    await cluster.api.patch('pods', id, { status }, AS_STATUS);
  }

  test("names each Service's fault, and keeps what containers printed out of the bundle", async () => {
    await onKourier();
    const creating = waiting('ContainerCreating');
    const pods = {
      crashes: userPodStatus(crashing()),
      secret: userPodStatus(waiting('CreateContainerConfigError', 'secret "db" not found')),
      port: userPodStatus(running),
      volume: userPodStatus(creating, creating),
      'was-ready': userPodStatus(crashing({ reason: 'OOMKilled', exitCode: 137 })),
    };
    await Promise.all([
      ...Object.entries(pods).map(async ([name, status]) => {
        await userService(name, name === 'was-ready' ? { status: 'True' } : {});
        await userPod(name, status);
      }),
      userService('gone', { status: 'False', reason: 'RevisionFailed' }),
    ]);
    cluster.kubelet.setLogs({ name: 'crashes' }, { previous: 'starting\nhush: no such table\n' });
    cluster.kubelet.setLogs({ name: 'port' }, { container: 'queue-proxy', current: queueProxyLog(REFUSED) });
    await faults.create(podWarning('volume-00001-deployment', 'FailedMount', 'configmap "site" not found'));
    const { spec, metadata } = knativeService('gone-00001');
    await faults.create({
      apiVersion: 'serving.knative.dev/v1',
      kind: 'Revision',
      metadata,
      spec: spec.template.spec,
    });
    const failed = { status: 'False', reason: 'ExitCode3', message: 'Container failed with: hush: bad flag' };
    const conditions = ['ContainerHealthy', 'Ready'].map((type) => ({ type, ...failed }));
    await cluster.api.patch(
      'revisions.serving.knative.dev',
      'default/gone-00001',
      { status: { conditions } },
      AS_STATUS,
    );

    const bundle = join(folderWith(), 'bundle.tar.gz');
    const { stdout, exitCode } = await cli(['doctor', '-o', 'json', '--bundle', bundle], {
      env: cluster.env,
    });
    expect(exitCode).toBe(1);
    expect([...byId(JSON.parse(String(stdout)).checks).services.evidence!].sort()).toEqual(
      [
        /^default\/crashes: container user-container crashes with exit code 1, after 3 restarts$/,
        /^default\/crashes: user-container printed: starting \| hush: no such table$/,
        /^default\/gone: Revision gone-00001 .* removed its pods: its container exited with code 3$/,
        /^default\/gone: its container printed: hush: bad flag$/,
        /^default\/port: .* nothing listens on port 8080/,
        /^default\/port: queue-proxy printed: .*connection refused$/,
        /^default\/secret: .* secret "db" not found$/,
        /^default\/volume: a volume does not mount: configmap "site" not found$/,
        /^default\/was-ready: Knative calls it Ready, but .* runs out of memory/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    const { stdout: packed } = await execa('tar', ['-xzO'], { input: readFileSync(bundle) });
    expect(packed).toContain('crashes with exit code 1');
    expect(packed).not.toContain('hush');
  });

  test('explains a DomainMapping, and a Route of no Service', async () => {
    await onKourier();
    const notReady = async (object: any, resource: string, reason: string) => {
      await faults.create(object);
      const status = { conditions: [{ type: 'Ready', status: 'False', reason }] };
      await cluster.api.patch(
        `${resource}.serving.knative.dev`,
        `default/${object.metadata.name}`,
        { status },
        AS_STATUS,
      );
    };
    const metadata = { namespace: 'default', name: 'shop.example.com' };
    const ref = { apiVersion: 'serving.knative.dev/v1', kind: 'Service', name: 'shop' };
    const mapping = {
      apiVersion: 'serving.knative.dev/v1beta1',
      kind: 'DomainMapping',
      metadata,
      spec: { ref },
    };
    await notReady(mapping, 'domainmappings', 'DomainAlreadyClaimed');
    const traffic = [{ revisionName: 'absent', percent: 100 }];
    const route = {
      ...ref,
      name: undefined,
      kind: 'Route',
      metadata: { ...metadata, name: 'own' },
      spec: { traffic },
    };
    await notReady(route, 'routes', 'RevisionMissing');

    const results = await doctor();
    expect(rootCauses(results)).toEqual(['routes', 'domain-mappings']);
    expect(results[0].evidence).toEqual(['default/own: RevisionMissing']);
    expect(textOf(results[1])).toMatch(/no ClusterDomainClaim[^]*autocreate-cluster-domain-claims/);
  });

  test('sees, while every pod is Ready, an ignored key, broken references and an error that goes on', async () => {
    await onKourier();
    await configure('observability', { 'metrics.backend-destination': 'prometheus' });
    await configure('kourier', {
      'cluster-cert-secret': 'absent',
      'certs-secret-name': 'there',
      'certs-secret-namespace': 'default',
    });
    await faults.create({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { namespace: 'default', name: 'there' },
    });
    await faults.serve('cert-manager.io', 'ClusterIssuer');
    await configure('network', { 'external-domain-tls': 'Enabled' });
    await configure('certmanager', { issuerRef: '{kind: ClusterIssuer, name: letsencrypt}' });
    // The last is ahead of the clock, since the pods have only just turned Ready.
    const current = [-40, -10, 20]
      .map((offset) => new Date(Date.now() + offset * 1000).toISOString())
      .map((time) => `${time} ${logLine('Reconcile error', { error: 'denied by policy' })}`)
      .join('');
    cluster.kubelet.setLogs({ name: 'controller' }, { current });

    const results = await doctor();
    expect([idsWith('fail', results), idsWith('warn', results)]).toEqual([
      ['references'],
      ['config-keys', 'logged-errors'],
    ]);
    expect(results[0].evidence).toEqual([
      'config-certmanager, issuerRef: ClusterIssuer letsencrypt does not exist',
      `config-kourier, cluster-cert-secret: Secret ${NS}/absent does not exist`,
    ]);
    expect(textOf(results[1])).toMatch(/metrics.backend-destination: .*removed in 1.19.*metrics-protocol/);
    expect(textOf(results[2])).toMatch(/3 times, controller-\S+ printed: Reconcile error: denied by policy/);
    expect(cluster.kubelet.logRequests).toContainEqual(expect.stringContaining('timestamps=true'));
  });

  test('sees a gateway with no address, and an external IP that is a node under IPVS', async () => {
    await onKourier();
    cluster.loadBalancer.setAddress(undefined);
    await eventually(
      'the address is missed',
      async () => byId(await doctor())['gateway-address'].status === 'warn',
    );
    await faults.configMap('kube-system/kube-proxy', { 'config.conf': 'mode: ipvs' });
    await cluster.api.patch('services', 'kourier-system/kourier', { spec: { externalIPs: ['192.0.2.101'] } });
    expect(byId(await doctor())).toMatchObject({
      'gateway-address': { status: 'pass' },
      'external-ips': { status: 'fail' },
    });
  });

  test('reads the error of a line, and not only its message', async () => {
    await onKourier();
    const error = 'Get "https://10.96.0.1:443/version": dial tcp 10.96.0.1:443: i/o timeout';
    await faults.breakPods(`${NS}/controller`, 'CrashLoopBackOff', {
      previous: logLine('Version check failed', { error }),
    });
    const results = await doctor();
    expect(rootCauses(results)).toEqual(['api-access']);
    expect(textOf(results[0])).toMatch(
      /controller cannot use the API server[^]*i\/o timeout[^]*NetworkPolicies/,
    );

    // This one got through at its second try.
    await faults.breakPods(`${NS}/activator`, 'NeverReady', {
      current: `Failed to get k8s version ${error}\n${dialFailure('dial tcp 203.0.113.9:8080: i/o timeout')}`,
    });
    expect(byId(await doctor())['api-access'].message).not.toContain('activator');
  });

  test('sees a ConfigMap gone, before and after a pod misses it', async () => {
    await onKourier();
    await cluster.api.delete('configmaps', `${NS}/config-gc`);
    expect(rootCauses(await doctor())).toEqual(['config-maps']);
    await faults.breakPods(`${NS}/controller`, 'CrashLoopBackOff', {
      previous: logLine('Failed to start configmap watcher', { error: 'configmap "config-gc" not found' }),
    });
    expect(byId(await doctor()).workloads.causedBy).toBe('config-maps');
  });
});
