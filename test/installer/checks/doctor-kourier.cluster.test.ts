import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, test } from '@jest/globals';
import { execa } from 'execa';
import type { DiagnoseOptions } from '../../../installer/checks/doctor/context.js';
import { diagnose } from '../../../installer/checks/doctor/index.js';
import { runPreflight } from '../../../installer/checks/preflight/index.js';
import { cli } from '../../support/cli.js';
import {
  byId,
  deployment,
  Faults,
  idsWith,
  logLine,
  namespace,
  revisionDeployment,
  rootCauses,
  settled,
  textOf,
} from '../../support/cluster/faults.js';
import {
  eventually,
  installOfficial,
  knativeService,
  noControlPlane,
  OLDEST_KUBERNETES,
  type Cluster,
} from '../../support/cluster/index.js';
import { useConnection } from '../../support/cluster/shared-connection.js';
import { folderWith, readTree } from '../../support/files.js';
import { useCluster } from '../../support/lifecycle.js';
import { withoutSchemas } from '../../support/reduced.js';
import { describeUnless } from '../../support/skip.js';
import { synthesized } from '../../support/synth.js';
import { noUpstream } from '../../support/upstream.js';

const GATEWAY = 'kourier-system/3scale-kourier-gateway';

describeUnless(noControlPlane(OLDEST_KUBERNETES), noUpstream)(
  'doctor, on 1.11 with Kourier installed by hand',
  () => {
    let cluster: Cluster;
    const connection = useConnection(() => cluster);
    const faults = new Faults(() => cluster);
    const doctor = async (options?: DiagnoseOptions) => diagnose(await connection(), options);
    /** For a fault that controllers take a moment to show. */
    const found = (id: string, status = 'fail') =>
      eventually(`${id} is found`, async () =>
        (await doctor()).find((one) => one.id === id && one.status === status),
      );
    const relabel = (name: string, version: string) =>
      cluster.api.patch('deployments.apps', `knative-serving/${name}`, {
        metadata: { labels: { 'app.kubernetes.io/version': version } },
      });

    async function userService(
      name: string,
      outcome?: { status: 'False' | 'Unknown'; reason: string; message: string },
      object: any = knativeService(name),
    ) {
      if (outcome) cluster.knative.setOutcome({ name }, outcome);
      await faults.create(object);
      await eventually(
        'it has a status',
        async () => (await cluster.api.get('services.serving.knative.dev', `default/${name}`)).status,
      );
    }

    const bed = useCluster({
      kubernetes: OLDEST_KUBERNETES,
      loadBalancer: '192.0.2.10',
      apiServerFlags: ['--enable-admission-plugins=DenyServiceExternalIPs'],
    });
    beforeAll(() => void (cluster = bed.cluster));
    beforeEach(
      bed.state(bed.empty, async () => {
        await installOfficial(cluster, { version: '1.11.2', edit: withoutSchemas });
        await settled(cluster);
        await found('webhook-reachable', 'pass');
      }),
    );

    test('finds only the official budgets at fault, and a missing domain once a Service needs one', async () => {
      const results = await doctor();
      expect([idsWith('fail', results), idsWith('warn', results)]).toEqual([[], ['disruption-budgets']]);
      await userService('hello');
      expect(byId(await doctor())).toMatchObject({
        domain: { status: 'warn' },
        services: { status: 'pass' },
        finalizers: { status: 'pass' },
      });
    });

    test('check refuses a release that this Kubernetes is too old for, and a second install', async () => {
      const { installation } = await synthesized(
        'version: "1.22"\nnamespace: other\ningress: {provider: kourier}',
      );
      const results = await runPreflight(await connection(), installation);
      expect(idsWith('fail', results)).toEqual(
        expect.arrayContaining(['kubernetes-version', 'other-install']),
      );
      expect(byId(results)['kubernetes-version'].remedy).toContain('use Knative 1.11');
    });

    test('check sees that the API server bars externalIPs, whether a key or a patch sets them', async () => {
      const patch = {
        target: { kind: 'Service', name: 'kourier' },
        merge: { spec: { externalIPs: ['192.0.2.7'] } },
      };
      for (const keys of [
        { ingress: { provider: 'kourier', service: { externalIPs: ['192.0.2.101'] } } },
        { ingress: { provider: 'kourier' }, patches: [patch] },
      ]) {
        const { installation } = await synthesized(JSON.stringify({ version: '1.22', ...keys }));
        expect(
          byId(await runPreflight(await connection(), installation))['external-ips-allowed'],
        ).toMatchObject({
          status: 'fail',
          remedy: expect.stringContaining('NodePort'),
        });
      }
    });

    test('sees mismatched minors, a Kubernetes that is too old, and a Deployment of an older release', async () => {
      await relabel('controller', '1.12.0');
      await faults.create(deployment('knative-serving/domain-mapping'));
      await faults.breakPods('knative-serving/controller', 'CrashLoopBackOff', {
        previous: logLine('Version check failed', {
          error: 'kubernetes version "1.25.3" is not compatible, need at least "1.26.0-0"',
        }),
      });
      const checks = byId(await doctor());
      expect(checks['release-skew']).toMatchObject({
        status: 'fail',
        message: expect.stringContaining('activator is 1.11.2'),
      });
      expect(checks['kubernetes-version']).toMatchObject({
        status: 'fail',
        evidence: [expect.stringContaining('Version check failed')],
      });
      expect(checks['stale-workloads'].message).toContain('no longer has domain-mapping');
    });

    test('names the mirror rule behind a failed pull', async () => {
      const { settings } = await synthesized(
        'version: 1.11.2\ningress: {provider: kourier}\nregistry: {mirrors: {gcr.io: mirror.example.com}}',
      );
      const { target } = settings.images.find(({ source }) => source.includes('/cmd/controller'))!;
      const { containers } = (await cluster.api.get('deployments.apps', 'knative-serving/controller')).spec
        .template.spec;
      cluster.kubelet.setOutcome((pod) => pod.spec.containers[0].image === target, 'ImagePullBackOff');
      await cluster.api.patch('deployments.apps', 'knative-serving/controller', {
        spec: { template: { spec: { containers: [{ ...containers[0], image: target }] } } },
      });
      expect((await found('image-pull')).message).toContain('from the registry mirror.example.com');
      const results = await doctor({ settings });
      expect(rootCauses(results)).toEqual(['image-pull']);
      expect(results[0].message).toContain('named by the mirror rule "gcr.io: mirror.example.com"');
    });

    test("sees a quota, Pod Security and OpenShift's constraints refuse users' pods, and queue-proxy fail to pull", async () => {
      await cluster.api.apply(namespace('capped'));
      await cluster.api.apply(namespace('strict', { 'pod-security.kubernetes.io/enforce': 'restricted' }));
      await faults.create({
        apiVersion: 'v1',
        kind: 'ResourceQuota',
        metadata: { namespace: 'capped', name: 'all' },
        spec: { hard: { 'limits.cpu': '4' } },
      });
      await eventually(
        'the quota is in force',
        async () => (await cluster.api.get('resourcequotas', 'capped/all')).status.hard,
      );
      await faults.create(revisionDeployment('capped', 'shop', { resources: { limits: { cpu: '1' } } }));
      await faults.create(revisionDeployment('strict', 'blog'));
      await faults.create(deployment('knative-serving/net-other', { serviceAccountName: 'absent' }));
      // No SCC admission runs here, so its event is written by hand.
      const daemons = await faults.create({
        ...deployment('knative-serving/net-envoy', { serviceAccountName: 'absent' }),
        kind: 'DaemonSet',
      });
      await faults.create({
        apiVersion: 'v1',
        kind: 'Event',
        metadata: { namespace: 'knative-serving', name: 'zz-scc' },
        involvedObject: {
          kind: 'DaemonSet',
          namespace: 'knative-serving',
          name: 'net-envoy',
          uid: daemons.metadata.uid,
        },
        reason: 'FailedCreate',
        message:
          'Error creating: pods "net-envoy-" is forbidden: unable to validate against any security context constraint',
      });
      await cluster.api.patch(
        'daemonsets.apps',
        'knative-serving/net-envoy',
        { status: { desiredNumberScheduled: 1 } },
        { subresource: 'status' },
      );

      expect(textOf(await found('quota'))).toMatch(/capped\/shop: .*failed quota.*queue-proxy/);
      expect(textOf(await found('pod-security'))).toMatch(/strict\/blog: .*violates PodSecurity/);
      expect(textOf(await found('pod-creation'))).toContain('serviceaccount "absent" not found');
      expect((await found('openshift-scc')).remedy).toContain('platform: openshift');
      await cluster.api.delete('deployments', 'capped/shop-00001-deployment');
      await found('quota', 'pass');

      cluster.kubelet.setOutcome(
        { name: 'shop' },
        { state: 'ImagePullBackOff', container: 'queue-proxy', message: '401 Unauthorized' },
      );
      await faults.create(revisionDeployment('default', 'shop'));
      expect(textOf(await found('image-pull'))).toMatch(
        /^default\/shop cannot pull gcr.io\/knative-releases\/queue[^]*pull secret in the namespace default/,
      );
    });

    test('puts a Service that waits for its Ingress under the class that nothing serves', async () => {
      await userService('hello', {
        status: 'Unknown',
        reason: 'IngressNotConfigured',
        message: 'Ingress has not yet been reconciled.',
      });
      await cluster.api.patch('configmaps', 'knative-serving/config-network', {
        data: { 'ingress-class': null },
      });
      const checks = byId(await doctor());
      expect(checks['ingress-class']).toMatchObject({
        status: 'fail',
        remedy: expect.stringContaining('kourier.ingress.networking.knative.dev'),
      });
      expect(checks.services.causedBy).toBe('ingress-class');
    });

    test("says why users' Services are not Ready", async () => {
      await userService('private', {
        status: 'False',
        reason: 'RevisionFailed',
        message:
          'Unable to fetch image "r.example/a": failed to resolve image to digest: x509: certificate signed by unknown authority',
      });
      await userService('probed', {
        status: 'Unknown',
        reason: 'Uninitialized',
        message: 'Waiting for load balancer to be ready',
      });
      await userService('broken', {
        status: 'False',
        reason: 'RevisionFailed',
        message: 'Container failed with: no such table',
      });
      cluster.kubelet.setLogs(
        { name: 'net-kourier-controller' },
        {
          current: logLine(
            'Probing of http://probed.default/ failed, IP: 198.18.0.7:8090, ready: false, error: unexpected status code: want 200, got 403 (depth: 0)',
          ),
        },
      );
      const results = await doctor();
      expect(rootCauses(results)).toEqual(['tag-resolution', 'gateway-probe', 'services']);
      expect(textOf(results[0])).toMatch(/default\/private[^]*registry.caBundle/);
      expect(textOf(results[1])).toMatch(/Probing of[^]*authorization policy/);
      expect(results[2].evidence).toContain(
        'default/broken: RevisionFailed: Container failed with: no such table',
      );
    });

    test("sees why Kourier's gateway does not start", async () => {
      await faults.breakPods(GATEWAY, 'CrashLoopBackOff', {
        previous:
          'external/com_github_google_tcmalloc/tcmalloc/system-alloc.cc:625] MmapAligned() failed - unable to allocate with tag\n',
      });
      expect(rootCauses(await doctor())).toEqual(['envoy-address-space']);

      cluster.kubelet.setLogs({ name: '3scale' }, {});
      const { data } = await cluster.api.get('configmaps', 'kourier-system/kourier-bootstrap');
      await cluster.api.patch('configmaps', 'kourier-system/kourier-bootstrap', {
        data: {
          'envoy-bootstrap.yaml': data['envoy-bootstrap.yaml'].replace('.knative-serving', '.elsewhere'),
        },
      });
      expect(rootCauses(await doctor())).toEqual(['kourier-bootstrap']);
    });

    test('sees TLS turned on without cert-manager, and then without its add-on', async () => {
      await cluster.api.patch('configmaps', 'knative-serving/config-network', {
        data: { 'auto-tls': 'Enabled' },
      });
      expect((await found('cert-manager')).message).toContain('CRDs are missing');
      await faults.serve('cert-manager.io', 'ClusterIssuer');
      expect((await found('cert-manager')).message).toContain('needs net-certmanager');
    });

    test('sees a stale Lease behind a webhook that is killed at start', async () => {
      await faults.create({
        apiVersion: 'coordination.k8s.io/v1',
        kind: 'Lease',
        metadata: { namespace: 'knative-serving', name: 'webhook.webhookcertificates.00-of-01' },
        spec: { holderIdentity: 'webhook-5d9-x_1234' },
      });
      expect(rootCauses(await doctor())).toEqual([]);
      await faults.breakPods('knative-serving/webhook', 'CrashLoopBackOff', {
        previous: logLine('server key missing'),
      });
      const results = await doctor();
      expect(rootCauses(results)).toEqual(['stale-leases']);
      expect(textOf(results[0])).toContain('server key missing');
    });

    test('writes a bundle that holds no Secret, token or literal value of a workload', async () => {
      const container = {
        env: [{ name: 'DB', value: 'hush-env "quoted" <x>' }],
        args: ['--key=hush-arg'],
        readinessProbe: {
          httpGet: {
            port: 8080,
            path: '/?k=hush-query',
            httpHeaders: [{ name: 'X-Key', value: 'hush-header' }],
          },
        },
      };
      const service: any = knativeService('shop');
      Object.assign(service.spec.template.spec.containers[0], container);
      service.metadata.annotations = {
        'kubectl.kubernetes.io/last-applied-configuration': '{"value": "hush-applied"}',
      };
      await userService(
        'shop',
        { status: 'False', reason: 'RevisionFailed', message: 'Container failed with: hush-printed' },
        service,
      );
      await faults.create({
        apiVersion: 'serving.knative.dev/v1',
        kind: 'Revision',
        metadata: { namespace: 'default', name: 'shop-00000' },
        spec: { containers: [{ image: 'a.example/b', env: [{ name: 'OLD', value: 'hush-old' }] }] },
      });
      cluster.kubelet.setOutcome({ name: 'shop' }, 'CrashLoopBackOff');
      cluster.kubelet.setLogs({ name: 'shop' }, { current: 'hush-user-log' });
      await faults.create(revisionDeployment('default', 'shop', container));
      await eventually(
        'the pod exists',
        async () => (await cluster.api.list('pods', { namespace: 'default' }))[0],
      );
      await faults.create({
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { namespace: 'knative-serving', name: 'own' },
        stringData: { key: 'hush-secret' },
      });
      await faults.configMap('knative-serving/someone-elses', { key: 'hush-config' });
      await faults.create({
        apiVersion: 'v1',
        kind: 'Event',
        metadata: { namespace: 'default', name: 'echo' },
        involvedObject: { kind: 'Pod', namespace: 'default', name: 'shop-00001-deployment-x' },
        type: 'Warning',
        message: 'an event saw hush-arg and hush-header',
      });
      const echoes = [
        'a controller saw hush-env "quoted" <x> and hush-old',
        'Authorization: Bearer hush-bearer-1',
        'GET https://me:hush-url@r.example/v2',
        'PatchBytes: [{"value":"hush-gone"}]',
      ];
      cluster.kubelet.setLogs(
        { name: 'controller' },
        { current: echoes.map((line) => logLine(line)).join('') },
      );

      const folder = folderWith();
      const file = join(folder, 'report.tar.gz');
      writeFileSync(file, 'older', { mode: 0o644 });
      const { result, requests } = await cluster.audit(() =>
        cli(['doctor', '--bundle', file, '-o', 'json'], { env: cluster.env }),
      );
      expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Wrote') });
      expect(requests.filter(({ resource }) => resource === 'secrets')).toEqual([]);
      expect([readdirSync(folder), statSync(file).mode & 0o777]).toEqual([['report.tar.gz'], 0o600]);

      const unpacked = folderWith();
      await execa('tar', ['-xzf', file, '-C', unpacked]);
      const files = readTree(join(unpacked, 'knative-support'));
      expect(
        Object.values(files)
          .join('\n')
          .match(/.{0,60}hush.*/g),
      ).toBeNull();
      expect(files['users/services.yaml']).toMatch(/name: DB\n\s+value: "\[redacted\]"/);
      expect(files['users/pods.yaml']).toContain('shop-00001-deployment');
      expect(files['events.yaml']).toContain('an event saw [redacted] and [redacted]');
      expect(files['system/configmaps.yaml']).toContain('kourier.ingress.networking.knative.dev');
      expect(
        Object.entries(files).find(([path]) => /^logs\/knative-serving\/controller-/.test(path))?.[1],
      ).toContain('a controller saw [redacted] and [redacted]');
      expect(idsWith('fail', JSON.parse(files['findings.json']).checks)).toEqual(['services']);

      expect(
        await cli(['doctor', '--bundle', join(folder, 'absent', 'a.tgz')], { env: cluster.env }),
      ).toMatchObject({ exitCode: 2, stdout: '' });
    });

    test('names the finalizers and webhook configurations that a careless removal leaves', async () => {
      await cluster.api.create(knativeService('left'));
      const route = () => cluster.api.get('routes.serving.knative.dev', 'default/left');
      await eventually('the Route has its finalizer', async () => (await route())?.metadata.finalizers);
      await cluster.kubectl([
        'delete',
        'deployment',
        'controller',
        '-n',
        'knative-serving',
        '--cascade=foreground',
      ]);
      await eventually('the Route is being deleted', async () => {
        await cluster.api.delete('routes.serving.knative.dev', 'default/left');
        return (await route()).metadata.deletionTimestamp;
      });
      await cluster.kubectl(['delete', 'deployments', '--all', '-n', 'knative-serving']);
      await eventually(
        'the pods are gone',
        async () => (await cluster.api.list('pods', { namespace: 'knative-serving' })).length === 0,
      );
      const results = await doctor();
      expect(rootCauses(results)).toEqual(['knative-installed', 'webhook-orphans', 'finalizers']);
      expect(byId(results).finalizers.evidence).toContain(
        'Route default/left: routes.serving.knative.dev, for controller',
      );
    });
  },
);
