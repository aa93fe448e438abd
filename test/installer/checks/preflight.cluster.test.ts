import { beforeAll, beforeEach, expect, test } from '@jest/globals';
import { diagnose } from '../../../installer/checks/doctor/index.js';
import { PREFLIGHT_CHECKS, runPreflight } from '../../../installer/checks/preflight/index.js';
import { detectClusterDomain } from '../../../installer/kube/cluster-domain.js';
import { cli } from '../../support/cli.js';
import {
  byId,
  connectTo,
  corefile,
  deployment,
  Faults,
  idsWith,
  installObjects,
  namespace,
  textOf,
} from '../../support/cluster/faults.js';
import { eventually, noControlPlane, type Cluster } from '../../support/cluster/index.js';
import { useConnection } from '../../support/cluster/shared-connection.js';
import { folderWith } from '../../support/files.js';
import { useCluster } from '../../support/lifecycle.js';
import { describeUnless } from '../../support/skip.js';
import { synthesized } from '../../support/synth.js';
import { standInPath } from '../../support/third-party.js';

const kourier = (more = '', ingress = '', version = '1.22') =>
  `version: "${version}"\ningress: {provider: kourier, ${ingress}}\n${more}`;
const existingIstio = (istio = '') => `version: "1.22"\ningress: {istio: {install: existing, ${istio}}}\n`;

describeUnless(noControlPlane())('check', () => {
  let cluster: Cluster;
  const connection = useConnection(() => cluster);
  const faults = new Faults(() => cluster);
  const run = async (yaml: string, skip?: string[]) =>
    runPreflight(await connection(), (await synthesized(yaml)).installation, { skip });
  /** Runs only these checks, since all of them take hundreds of requests. */
  const checking = (...ids: string[]) => {
    const others = PREFLIGHT_CHECKS.map(({ id }) => id).filter((id) => !ids.includes(id));
    return async (yaml: string) => byId(await run(yaml, others));
  };
  const service = (id: string, spec: object) => {
    const [namespace, name] = id.split('/');
    return {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { namespace, name },
      spec: { ports: [{ port: 80 }], ...spec },
    };
  };
  const resize = (amounts: object) =>
    cluster.api.patch(
      'nodes',
      'node-1',
      { status: { capacity: amounts, allocatable: amounts } },
      { subresource: 'status' },
    );

  const bed = useCluster({ loadBalancer: '192.0.2.10' });
  beforeAll(() => void (cluster = bed.cluster));
  beforeEach(bed.empty);

  test('passes a bare control plane, skips what it cannot see, and writes nothing', async () => {
    const { result, writes } = await cluster.audit(() =>
      run(kourier('', 'service: {type: NodePort, nodePorts: {http: 30080}}')),
    );
    expect([...idsWith('fail', result), ...idsWith('warn', result)]).toEqual([]);
    expect(idsWith('skip', result)).toEqual(expect.arrayContaining(['cluster-domain', 'pod-cidr']));
    expect(idsWith('pass', result)).toEqual(
      expect.arrayContaining(['rights', 'capacity', 'node-ports', 'ipv6']),
    );
    expect(writes).toEqual([]);
  });

  test('names missing rights, and skips what it may not read', async () => {
    const env = await cluster.restrictedUser([
      { apiGroups: [''], resources: ['nodes', 'services'], verbs: ['*'] },
    ]);
    const { installation } = await synthesized(kourier());
    const checks = byId(await runPreflight(await connectTo(env), installation));
    expect(checks.rights.status).toBe('fail');
    expect(textOf(checks.rights)).toMatch(
      /you may not get, patch, create [\w., ]*customresourcedefinitions.apiextensions.k8s.io/,
    );
    expect(textOf(checks.rights)).not.toMatch(/ services in/);
    expect(checks['node-size'].status).toBe('pass');
    expect(checks['webhook-orphans']).toMatchObject({
      status: 'skip',
      message: expect.stringContaining('forbidden'),
    });
  });

  test('holds clusterDomain against CoreDNS and the kubelet', async () => {
    const check = checking('cluster-domain');
    await faults.configMap('kube-system/kubelet-config', { kubelet: 'clusterDomain: wgs.local\n' });
    expect(await detectClusterDomain(await connection())).toBe('wgs.local');
    await faults.configMap('kube-system/coredns', corefile('wgs.local'));
    expect((await check(kourier()))['cluster-domain']).toMatchObject({
      status: 'fail',
      remedy: expect.stringContaining('clusterDomain: wgs.local'),
    });
    expect((await check(kourier('clusterDomain: wgs.local')))['cluster-domain'].status).toBe('pass');
  });

  test('warns of a small node, and fails only when the requests do not fit', async () => {
    const check = checking('node-size', 'capacity');
    await resize({ cpu: '2', memory: '4Gi' });
    expect(await check(kourier())).toMatchObject({
      'node-size': { status: 'warn' },
      capacity: { status: 'pass' },
    });
    await faults.create(
      deployment('default/hog', {
        containers: [{ name: 'main', image: 'a.example/b', resources: { requests: { cpu: '1500m' } } }],
      }),
    );
    await eventually('the pod has a node', async () => (await cluster.api.list('pods'))[0]?.spec.nodeName);
    expect((await check(kourier())).capacity).toMatchObject({
      status: 'fail',
      message: expect.stringContaining('have 500m CPU'),
    });
    await faults.configMap('kube-system/cluster-autoscaler-status', {});
    expect((await check(kourier())).capacity.status).toBe('warn');
  });

  test('counts the Istio that istioctl will install, and sees a taint', async () => {
    const check = checking('capacity', 'istioctl');
    await resize({ memory: '2Gi' });
    const checks = await check('version: "1.22"');
    expect(textOf(checks.capacity)).toContain('no room');
    expect(checks.istioctl).toMatchObject({
      status: 'fail',
      remedy: expect.stringContaining('tools istioctl'),
    });
    await cluster.api.patch('nodes', 'node-1', {
      spec: { taints: [{ key: 'node-role.kubernetes.io/control-plane', effect: 'NoSchedule' }] },
    });
    expect(textOf((await check(kourier())).capacity)).toContain('tainted');
  });

  test("sees a pod range that covers the nodes, and a node's address in externalIPs", async () => {
    const check = checking('pod-cidr', 'external-ips');
    const yaml = kourier('', 'service: {externalIPs: [192.0.2.101]}');
    await faults.serve('crd.projectcalico.org', 'IPPool');
    await faults.create({
      apiVersion: 'crd.projectcalico.org/v1',
      kind: 'IPPool',
      metadata: { name: 'default' },
      spec: { cidr: '192.0.0.0/16' },
    });
    const checks = await check(yaml);
    expect(checks['pod-cidr'].evidence).toEqual([
      "node node-1 has 192.0.2.101, in 192.0.0.0/16 (Calico's IPPool default)",
    ]);
    expect(checks['external-ips'].status).toBe('warn');

    await faults.configMap('kube-system/kube-proxy', { 'config.conf': 'mode: ipvs' });
    expect((await check(yaml))['external-ips'].status).toBe('fail');
    await cluster.api.patch('configmaps', 'kube-system/kube-proxy', { data: { 'config.conf': 'mode: ""' } });
    expect((await check(yaml))['external-ips'].status).toBe('pass');
  });

  test('sees a node port that is taken, or out of range', async () => {
    const check = checking('node-ports');
    await faults.create(
      service('default/other', { type: 'NodePort', ports: [{ port: 80, nodePort: 30080 }] }),
    );
    const withPort = async (port: number) =>
      (await check(kourier('', `service: {type: NodePort, nodePorts: {http: ${port}}}`)))['node-ports'];
    expect(await withPort(30080)).toMatchObject({
      status: 'fail',
      message: expect.stringContaining('default/other'),
    });
    expect(await withPort(8080)).toMatchObject({
      status: 'warn',
      message: expect.stringContaining('30000-32767'),
    });
  });

  test('warns of IPv6 before 1.23, and of OpenShift without the setting', async () => {
    const check = checking('ipv6', 'platform');
    await cluster.api.patch(
      'nodes',
      'node-1',
      { status: { addresses: [{ type: 'InternalIP', address: '2001:db8::1' }] } },
      { subresource: 'status' },
    );
    await faults.serve('security.openshift.io', 'Thing');
    expect(await check(kourier())).toMatchObject({ ipv6: { status: 'warn' }, platform: { status: 'warn' } });
    expect(await check(kourier('platform: openshift', '', '1.23'))).toMatchObject({
      ipv6: { status: 'pass' },
      platform: { status: 'pass' },
    });
  });

  test('only warns of leftovers that apply removes', async () => {
    await cluster.api.apply(namespace('old'));
    const clientConfig = { service: { namespace: 'old', name: 'webhook' } };
    const name = 'config.webhook.serving.knative.dev';
    await faults.create({
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingWebhookConfiguration',
      metadata: { name },
      webhooks: [{ name, clientConfig, sideEffects: 'None', admissionReviewVersions: ['v1'] }],
    });
    await faults.create({
      apiVersion: 'coordination.k8s.io/v1',
      kind: 'Lease',
      metadata: { namespace: 'old', name: 'webhook.webhookcertificates.00-of-01' },
      spec: { holderIdentity: 'webhook-5d9-x_1234' },
    });
    await faults.create(deployment('old/domain-mapping'));
    const results = await run(kourier('namespace: old'));
    expect(idsWith('warn', results)).toEqual(['webhook-orphans', 'stale-leases', 'stale-workloads']);
    expect(idsWith('fail', results)).toEqual([]);
  });

  test('fails on a stored version that the release drops', async () => {
    const check = checking('stored-versions');
    const crd = structuredClone(
      (await synthesized(kourier('', '', '1.11'))).find(
        'CustomResourceDefinition',
        'domainmappings.serving.knative.dev',
      ),
    );
    for (const version of crd.spec.versions) version.storage = version.name === 'v1alpha1';
    await faults.create(crd);
    await eventually('it is served', () =>
      cluster.api.get('apiservices.apiregistration.k8s.io', 'v1beta1.serving.knative.dev'),
    );
    expect((await check(kourier('', '', '1.12')))['stored-versions']).toMatchObject({
      status: 'fail',
      message: expect.stringContaining('domainmappings.serving.knative.dev v1alpha1'),
    });
  });

  test("judges an existing Istio's version, gateway and domain", async () => {
    const check = checking('istio-version', 'istio-gateway', 'istio-cluster-domain', 'istio-owner');
    expect(idsWith('fail', await run(existingIstio()))).toEqual(['istio-version', 'istio-gateway']);

    await cluster.api.apply(namespace('mesh'));
    await faults.serve('networking.istio.io', 'Gateway', 'Namespaced');
    await faults.configMap('kube-system/coredns', corefile('wgs.local'));
    await faults.create(
      deployment('mesh/istiod', {
        containers: [
          { name: 'discovery', image: 'docker.io/istio/pilot:1.20.3', args: ['--domain', 'cluster.local'] },
        ],
      }),
    );
    await faults.create(deployment('mesh/edge', {}, { istio: 'edge' }));
    await faults.create({
      ...service('mesh/edge', { selector: { istio: 'edge' } }),
      metadata: { namespace: 'mesh', name: 'edge', labels: { istio: 'edge' } },
    });
    await eventually(
      'istiod runs',
      async () => (await cluster.api.get('deployments.apps', 'mesh/istiod')).status.readyReplicas,
    );

    const checks = await check(existingIstio());
    expect(checks['istio-version']).toMatchObject({
      status: 'warn',
      message: expect.stringContaining('1.20.3'),
    });
    expect(checks['istio-gateway'].evidence).toEqual(['Service mesh/edge selects istio=edge']);
    expect(checks['istio-cluster-domain'].status).toBe('fail');
    const named = (selector: string) =>
      check(existingIstio(`namespace: mesh, gateway: {service: edge, selector: {istio: ${selector}}}`));
    expect((await named('edge'))['istio-gateway'].status).toBe('pass');
    expect((await named('other'))['istio-gateway'].status).toBe('fail');
    expect((await check('version: "1.22"'))['istio-owner'].status).toBe('fail');
    const manifest = `version: "1.22"\ningress: {istio: {install: manifest, manifest: {source: ${standInPath('istio')}}}}`;
    expect((await check(manifest))['istio-owner'].status).toBe('warn');
  });

  test('needs the CRDs and objects of cert-manager, Gateway API and Contour', async () => {
    const check = checking('contour', 'gateway-api', 'cluster-issuer');
    const tls = 'domain: apps.example.com\ntls: {provider: cert-manager, issuer: corp}';
    const gatewayApi = `version: "1.22"\ningress: {provider: gateway-api, gatewayApi: {external: default/outer, local: default/inner}}\n${tls}`;
    const contour = 'version: "1.22"\ningress: {provider: contour, contour: {install: existing}}';
    expect(idsWith('fail', await run(gatewayApi))).toEqual(['gateway-api', 'cert-manager']);
    expect(textOf((await check(contour)).contour)).toContain('CRDs');

    await faults.serve('cert-manager.io', 'ClusterIssuer');
    await faults.serve('gateway.networking.k8s.io', 'Gateway', 'Namespaced');
    await faults.serve('projectcontour.io', 'HTTPProxy', 'Namespaced');
    expect(await check(gatewayApi)).toMatchObject({
      'gateway-api': { status: 'warn' },
      'cluster-issuer': { status: 'fail' },
    });
    expect(textOf((await check(contour)).contour)).toContain('contour-external/envoy');

    await faults.create({
      apiVersion: 'cert-manager.io/v1',
      kind: 'ClusterIssuer',
      metadata: { name: 'corp' },
    });
    for (const name of ['outer', 'inner'])
      await faults.create({
        apiVersion: 'gateway.networking.k8s.io/v1',
        kind: 'Gateway',
        metadata: { namespace: 'default', name },
      });
    expect(idsWith('pass', await run(gatewayApi))).toEqual(
      expect.arrayContaining(['gateway-api', 'cert-manager', 'cluster-issuer']),
    );
  });

  test('asks Pod Security about our pods, and warns for workload namespaces', async () => {
    const check = checking('pod-security');
    await cluster.api.apply(namespace('strict', { 'pod-security.kubernetes.io/enforce': 'restricted' }));
    await eventually('pods can be created', () => cluster.api.get('serviceaccounts', 'strict/default'));
    const outcome = async (more: string) => (await check(kourier(more)))['pod-security'];
    expect((await outcome('namespace: strict')).status).toBe('pass');
    expect(await outcome('namespace: strict\nworkloads: {webhook: {hostNetwork: true}}')).toMatchObject({
      status: 'fail',
      evidence: [expect.stringMatching(/^webhook violates PodSecurity.*hostNetwork/)],
    });
    expect((await outcome('registry: {workloadNamespaces: [strict]}')).remedy).toContain(
      'secure-pod-defaults',
    );
    expect(
      (
        await outcome(
          'registry: {workloadNamespaces: [strict]}\nconfig: {features: {secure-pod-defaults: enabled}}',
        )
      ).status,
    ).toBe('pass');
  });

  test('judges the finished objects, whichever key or patch made them', async () => {
    const raw = {
      network: { 'system-internal-tls': true },
      certmanager: { systemInternalIssuerRef: 'kind: ClusterIssuer\nname: gone' },
    };
    const patches = [
      {
        target: { kind: 'ServiceAccount', name: 'activator' },
        merge: { imagePullSecrets: [{ name: 'mine' }] },
      },
    ];
    const results = byId(
      await run(kourier(`config: ${JSON.stringify(raw)}\npatches: ${JSON.stringify(patches)}`)),
    );
    expect(results).toMatchObject({
      'cert-manager': { status: 'fail', message: expect.stringContaining('system-internal-tls') },
      'cluster-issuer': { status: 'warn', message: expect.stringContaining('gone') },
      'pull-secrets': { status: 'warn', evidence: ['Secret knative-serving/mine does not exist'] },
      contour: { status: 'skip', applies: false },
    });
  });

  test('looks for the pull secret in workload namespaces too', async () => {
    const check = checking('pull-secrets');
    const yaml = kourier(
      'namespace: old\nregistry: {pullSecrets: [regcred], workloadNamespaces: [default]}',
      'kourier: {namespace: old}',
    );
    const secret = (namespace: string) =>
      faults.create({
        apiVersion: 'v1',
        kind: 'Secret',
        type: 'kubernetes.io/dockerconfigjson',
        metadata: { namespace, name: 'regcred' },
        stringData: { '.dockerconfigjson': '{}' },
      });
    await cluster.api.apply(namespace('old'));
    await secret('old');
    expect((await check(yaml))['pull-secrets']).toMatchObject({
      status: 'warn',
      evidence: ['Secret default/regcred does not exist'],
    });
    await secret('default');
    expect((await check(yaml))['pull-secrets'].evidence).toEqual([
      'ServiceAccount default/default does not name it',
    ]);
    await cluster.api.patch('serviceaccounts', 'default/default', {
      imagePullSecrets: [{ name: 'regcred' }],
    });
    expect((await check(yaml))['pull-secrets'].status).toBe('pass');
  });

  test('lists the workloads that the guardrails reject, as the API server then does', async () => {
    const check = checking('guardrail-workloads', 'guardrail-quota');
    const yaml = kourier('guardrails: {namespaces: [team], quota: {limits: {cpu: 8, memory: 8Gi}}}');
    const sized = (resources: object) => ({
      containers: [{ name: 'main', image: 'a.example/b', resources }],
    });
    const pods = {
      plain: sized({}),
      greedy: sized({ requests: { memory: '1Gi' } }),
      huge: sized({ limits: { cpu: '9' } }),
    };
    await cluster.api.apply(namespace('team'));
    for (const [name, pod] of Object.entries(pods)) {
      const object = deployment(`team/${name}`, pod);
      await faults.create({ ...object, spec: { ...object.spec, replicas: 0 } });
    }
    const checks = await check(yaml);
    expect(checks['guardrail-workloads'].evidence).toEqual([
      'Deployment team/greedy: container main requests memory 1Gi, above the default limit 256Mi',
      "Deployment team/huge: one pod needs limits.cpu 9, above the quota's 8",
    ]);
    expect(checks['guardrail-quota'].message).toContain('team: 8 default pods (by limits.cpu), or 6 as');

    const teams = ['team', ...'abcdefghi'];
    const many = await cluster.audit(async () =>
      byId(await run(kourier(`guardrails: {namespaces: [${teams}]}`))),
    );
    expect(many.result['guardrail-workloads'].evidence).toEqual([checks['guardrail-workloads'].evidence[0]]);
    expect(many.requests.filter(({ resource }) => resource === 'cronjobs')).toHaveLength(1);

    for (const object of (await synthesized(yaml)).objects.filter(
      ({ metadata }) => metadata.namespace === 'team',
    ))
      await faults.create(object);
    const isAdmitted = (spec: object) =>
      cluster.api
        .request('POST', '/api/v1/namespaces/team/pods?dryRun=All', { metadata: { name: 'p' }, spec })
        .then(
          () => true,
          () => false,
        );
    await eventually(
      'the rules are in force',
      async () => (await isAdmitted(pods.plain)) && !(await isAdmitted(pods.huge)),
    );
    expect(await isAdmitted(pods.greedy)).toBe(false);
  });

  test('exits 1 on a failure, 0 when it is waived, and 2 on an unknown id or with no cluster', async () => {
    await faults.configMap('kube-system/coredns', corefile('wgs.local'));
    const cwd = folderWith({ 'knative.yaml': kourier() });
    const failed = await cli(['check'], { cwd, env: cluster.env });
    expect(failed).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/^FAIL {2}cluster-domain: /) });
    expect(
      Math.max(
        ...String(failed.stdout)
          .split('\n')
          .map((line) => line.length),
      ),
    ).toBeLessThanOrEqual(80);

    const waived = await cli(['check', '--skip-check', 'cluster-domain', '-o', 'json'], {
      cwd,
      env: cluster.env,
    });
    expect(waived.exitCode).toBe(0);
    expect(JSON.parse(String(waived.stdout)).checks).toContainEqual({
      id: 'cluster-domain',
      status: 'skip',
      message: 'waived by --skip-check',
      remedy: '',
    });
    expect(await cli(['check', '--skip-check', 'capacty'], { cwd })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('did you mean "capacity"?'),
    });

    for (const [id, PATH] of [
      ['connection', cluster.env.PATH],
      ['kubectl', cwd],
    ]) {
      const { exitCode, stdout } = await cli(['check', '-o', 'json'], { cwd, env: { PATH } });
      expect([exitCode, idsWith('fail', JSON.parse(String(stdout)).checks)]).toEqual([2, [id]]);
    }
  });

  test('doctor says plainly that there is no Knative', async () => {
    expect(await cli(['doctor'], { env: cluster.env })).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('Knative Serving is not installed in this cluster'),
    });
  });

  test('finds no fault over our own install on a full node, in few kubectl runs; nor does doctor', async () => {
    const yaml = kourier(
      'namespace: serverless\nhighAvailability: {replicas: 2}',
      'service: {nodePorts: {http: 30080}}',
    );
    const { installation, objects } = await synthesized(yaml);
    await installObjects(cluster, objects);
    await faults.configMap('kube-system/coredns', corefile('cluster.local'));
    await cluster.api.patch(
      'nodes',
      'node-1',
      { status: { allocatable: { cpu: '2' } } },
      { subresource: 'status' },
    );

    const commands: string[] = [];
    const results = await runPreflight(
      await connectTo(cluster.env, { debug: (line) => commands.push(line) }),
      installation,
    );
    expect([...idsWith('fail', results), ...idsWith('warn', results)]).toEqual([]);
    expect(commands.filter((line) => line.startsWith('GET'))).toEqual(
      [...new Set(commands)].filter((line) => line.startsWith('GET')),
    );
    expect(idsWith('fail', await run(yaml.replace('1.22', '1.23')))).toEqual([]);

    const findings = await eventually('the webhook is registered', async () => {
      const all = await diagnose(await connection());
      return byId(all)['webhook-reachable'].status === 'pass' && all;
    });
    expect(findings.filter(({ status }) => status === 'fail' || status === 'warn')).toEqual([]);
    expect(byId(findings)['knative-installed'].message).toMatch(/1\.22\.\d+ is in serverless, with kourier/);
  });
});
