import { beforeAll, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { restrictPods } from '../../constructs/base/customize/pod-security.js';
import { podSecurityProblems } from '../../constructs/policy/pod-security.js';
import { componentOf } from '../../core/markers.js';
import { parseManifests, toYamlStream } from '../../core/yaml.js';
import { cli } from '../support/cli.js';
import { type Cluster, eventually, noControlPlane } from '../support/cluster/index.js';
import { folderWith, ROOT } from '../support/files.js';
import { useCluster } from '../support/lifecycle.js';
import { defaultDeny, installWith, MODES } from '../support/network.js';
import { reducedPath } from '../support/reduced.js';
import { describeUnless } from '../support/skip.js';
import { synthesized } from '../support/synth.js';
import { find, standIn } from '../support/third-party.js';
import { noUpstream, upstreamObjects, upstreamPath } from '../support/upstream.js';

const KOURIER = 'version: 1.22\ningress: {provider: kourier}\n';
const CERTIFICATE = readFileSync(join(ROOT, 'test/fixtures/wildcard.crt'), 'utf8');
const KEY = 'stands-for-a-private-key';
const SERVICE = {
  externalTrafficPolicy: 'Local',
  loadBalancerIP: '203.0.113.10',
  loadBalancerClass: 'example.com/nlb',
  loadBalancerSourceRanges: ['203.0.113.0/24'],
  ipFamilyPolicy: 'PreferDualStack',
  labels: { team: 'a' },
};
const EVERY = { tolerations: [{ key: 'dedicated', operator: 'Exists' }], priorityClassName: 'knative' };
const PRIORITY = {
  apiVersion: 'scheduling.k8s.io/v1',
  kind: 'PriorityClass',
  metadata: { name: 'knative' },
  value: 9,
};

const tlsSecret = (namespace: string, name: string) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name, namespace },
  stringData: { 'tls.crt': CERTIFICATE, 'tls.key': KEY },
});

const crdOf = (kind: string) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${kind.toLowerCase()}s.example.com` },
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
  },
});
const custom = (kind: string, name: string) => ({
  apiVersion: 'example.com/v1',
  kind,
  metadata: { name, namespace: 'team' },
});

describeUnless(noControlPlane(), noUpstream)('production settings on a real control plane', () => {
  let cluster: Cluster;
  const bed = useCluster({ nodes: [1, 2, 3].map((n) => ({ name: `node-${n}`, address: `192.0.2.10${n}` })) });
  beforeAll(() => void (cluster = bed.cluster));
  const installed = bed.state(bed.empty, () => apply(KOURIER));

  async function apply(yaml: string) {
    const { exitCode, stderr } = await cli(['apply', '--yes'], {
      env: cluster.env,
      cwd: folderWith({ 'knative.yaml': yaml }),
    });
    expect({ exitCode, stderr }).toMatchObject({ exitCode: 0 });
  }

  /** Asks to evict an activator pod, once the budget has counted `replicas` of them. */
  async function evictActivator(replicas: number) {
    await eventually('the budget counts the pods', async () => {
      const { metadata, status } = await cluster.api.get(
        'poddisruptionbudgets',
        'knative-serving/activator-pdb',
      );
      return (
        status.currentHealthy === replicas &&
        status.expectedPods === replicas &&
        status.observedGeneration === metadata.generation
      );
    });
    const pods = await cluster.api.list('pods', {
      namespace: 'knative-serving',
      labels: 'app=activator',
    });
    const { name } = pods.find(({ metadata }) => !metadata.deletionTimestamp).metadata;
    const eviction = JSON.stringify({ apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } });
    return cluster.tryKubectl(
      ['create', '--raw', `/api/v1/namespaces/knative-serving/pods/${name}/eviction`, '-f', '-'],
      eviction,
    );
  }

  async function findings(command: string, config: object) {
    const { stdout, stderr } = await bed.run([command, '-o', 'json'], JSON.stringify(config));
    for (const secret of [KEY, btoa(KEY)]) expect(`${stdout}${stderr}`).not.toContain(secret);
    const { checks } = JSON.parse(stdout as string);
    return Object.fromEntries(checks.map((check: any) => [check.id, check]));
  }

  test('podSecurity refuses exactly the pods that the API server refuses', async () => {
    await bed.empty();
    const namespace = 'knative-serving';
    const { objects } = await synthesized(`${KOURIER}podSecurity: restricted`);
    const labelled = await cluster.api.create(find(objects, 'Namespace', namespace));
    await eventually('pods can be created', () => cluster.api.get('serviceaccounts', `${namespace}/default`));
    const official = [
      ['eventing', '1.23.0', 'eventing-core.yaml'],
      ['net-istio', '1.20.4', 'istio.yaml'],
      ['net-contour', '1.11.5', 'contour.yaml'],
      ['cert-manager', '1.8.0', 'cert-manager.yaml'],
    ].flatMap(([component, version, file]) =>
      parseManifests(readFileSync(reducedPath(`${component}/${version}/${file}`), 'utf8'), file),
    );
    const pods = official
      .filter(({ kind }) => /^(Deployment|DaemonSet|StatefulSet|Job)$/.test(kind))
      .map(({ spec }) => ({
        ...spec.template.spec,
        serviceAccount: undefined,
        serviceAccountName: undefined,
      }));
    const podOf = (spec: object): any => ({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'a', namespace },
      spec,
    });
    const fitted = structuredClone(pods).map(podOf);
    restrictPods(fitted);
    const edited = (pod: object, container: object = {}, context: object = {}) => {
      const base = podOf({ containers: [{ name: 'a', image: 'example.com/a' }] });
      restrictPods([base]);
      const [first] = base.spec.containers;
      Object.assign(first.securityContext, context);
      Object.assign(first, container);
      return podOf({ ...base.spec, ...pod });
    };
    const withSysctl = (name: string) =>
      edited({
        securityContext: { seccompProfile: { type: 'RuntimeDefault' }, sysctls: [{ name, value: '1' }] },
      });
    const edits = [
      ...['hostNetwork', 'hostPID', 'hostIPC'].map((field) => edited({ [field]: true })),
      ...[{ hostPath: { path: '/a' } }, { nfs: { server: 'a', path: '/a' } }, { emptyDir: {} }].map(
        (source) => edited({ volumes: [{ name: 'a', ...source }] }),
      ),
      ...['net.ipv4.ip_unprivileged_port_start', 'net.core.somaxconn'].map(withSysctl),
      edited({ securityContext: {} }),
      edited({}, { ports: [{ containerPort: 80, hostPort: 80 }] }),
      edited({}, { livenessProbe: { tcpSocket: { port: 80, host: 'localhost' } } }),
      ...[
        { runAsUser: 0 },
        { runAsNonRoot: false },
        { allowPrivilegeEscalation: true },
        { seccompProfile: { type: 'Unconfined' } },
        { appArmorProfile: { type: 'Unconfined' } },
        ...['container_t', 'spc_t'].map((type) => ({ seLinuxOptions: { type } })),
        ...['NET_BIND_SERVICE', 'NET_ADMIN'].map((name) => ({
          capabilities: { drop: ['ALL'], add: [name] },
        })),
      ].map((context) => edited({}, {}, context)),
    ];

    for (const pod of [...pods.map(podOf), ...fitted, ...edits]) {
      const answer = await cluster.api
        .request('POST', `/api/v1/namespaces/${namespace}/pods?dryRun=All`, pod)
        .catch(String);
      const ours = [...podSecurityProblems({ version: '1.22', podSecurity: 'restricted' }, [labelled, pod])];
      const isRefused = JSON.stringify(answer).includes('violates PodSecurity');
      expect([pod, isRefused]).toEqual([pod, ours.length > 0]);
      if (fitted.includes(pod)) expect(ours).toEqual([]);
    }
  });

  test('the API server takes what each key adds, under strict validation with the published CRDs', async () => {
    await bed.empty();
    const kinds = ['Gateway', 'TLSCertificateDelegation', 'ClusterIssuer', 'Certificate'];
    const crds = [
      ...upstreamObjects('net-istio', '1.22.0', 'istio.yaml'),
      ...upstreamObjects('net-contour', '1.22.0', 'contour.yaml'),
      ...upstreamObjects('cert-manager', '1.18.0', 'cert-manager.yaml'),
    ].filter(({ spec }) => kinds.includes(spec?.names?.kind));
    for (const crd of crds) await cluster.api.apply(crd);
    await cluster.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);

    const acme = { email: 'a@example.com' };
    const dns01 = { route53: { region: 'eu-west-1', hostedZoneID: 'Z1' } };
    const env = {
      A: { secretKeyRef: { name: 's', key: 'k', optional: true } },
      B: { resourceFieldRef: { resource: 'limits.memory', divisor: '1Mi' } },
    };
    const objects: any[] = [];
    for (const [ingress, tls] of [
      [{ istio: { install: 'existing' } }, { secret: 'own', redirect: true }],
      [
        { provider: 'contour', contour: { install: 'existing' } },
        { secret: 'own', internal: true },
      ],
      [
        { provider: 'kourier', service: SERVICE },
        { acme: { ...acme, dns01 }, wildcard: true },
      ],
      [{ provider: 'kourier' }, { issuer: 'http', acme }],
    ]) {
      const config = {
        version: '1.22',
        domain: 'example.com',
        ingress,
        tls,
        workloads: { '*': { ...EVERY, env } },
      };
      const { installation } = await synthesized(JSON.stringify(config));
      objects.push(...installation.objects, ...installation.postInstall);
    }
    const tried = objects
      .filter(
        ({ kind, apiVersion }) =>
          [...kinds, 'Deployment', 'Job', 'Service'].includes(kind) && !apiVersion.includes('knative'),
      )
      .map((object) => ({
        ...object,
        metadata: { ...object.metadata, namespace: object.metadata.namespace && 'default' },
      }));
    const distinct = [...new Map(tried.map((object) => [JSON.stringify(object), object])).values()];
    const strictly = (items: any[]) =>
      cluster.tryKubectl(
        ['create', '--dry-run=server', '--validate=strict', '-f', '-'],
        JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
      );
    expect(distinct.map(({ kind }) => kind)).toEqual(expect.arrayContaining(kinds));
    const { exitCode, stderr } = await strictly(distinct);
    expect(exitCode === 0 ? '' : stderr).toBe('');
    const issuer = find(distinct, 'ClusterIssuer', 'http');
    expect((await strictly([{ ...issuer, spec: { ...issuer.spec, misspelt: 1 } }])).stderr).toContain(
      'unknown field',
    );
  });

  test('on tainted nodes an upgrade from 1.14 finishes, keeps the internal CA, and prunes manifests', async () => {
    await bed.empty();
    for (const name of await bed.names('nodes'))
      await cluster.api.patch('nodes', name, {
        spec: { taints: [{ key: 'dedicated', effect: 'NoSchedule' }] },
      });
    const source = reducedPath('cert-manager/1.18.0/cert-manager.yaml');
    const base = {
      version: '1.15',
      ingress: { provider: 'kourier', service: SERVICE },
      tls: { internal: true, certManager: { install: 'manifest', manifest: { source } } },
      workloads: { '*': EVERY, controller: { env: { NODE: { fieldRef: { fieldPath: 'spec.nodeName' } } } } },
      manifests: [PRIORITY],
    };
    const team = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'team' } };
    const own = [custom('Cup', 'ours'), custom('Jar', 'ours'), crdOf('Cup'), crdOf('Jar'), team, PRIORITY];
    await apply(JSON.stringify({ ...base, version: '1.14', manifests: own }));
    await cluster.api.create(custom('Jar', 'theirs'));
    // As cert-manager would.
    await cluster.api.create(tlsSecret('cert-manager', 'knative-selfsigned-ca'));
    const authority = async () =>
      [
        await cluster.api.get('clusterissuers.cert-manager.io', 'knative-selfsigned-issuer'),
        await cluster.api.get('certificates.cert-manager.io', 'cert-manager/knative-selfsigned-ca'),
      ].map(({ metadata }) => metadata.uid);
    const before = await authority();

    const stranded = {
      ...base,
      workloads: { ...base.workloads, migrate: { nodeSelector: { pool: 'none' } } },
    };
    expect(await bed.refuse(['upgrade'], JSON.stringify(stranded))).toMatch(
      /no node takes the pod of the Job\s+knative-serving\/storage-version/,
    );
    await bed.succeed(['upgrade'], JSON.stringify(base));

    const jobs = await cluster.api.list('jobs', {
      namespace: 'knative-serving',
      labels: '!cdk8s-knative/image-proof',
    });
    expect(jobs.map(({ status }) => status.succeeded)).toEqual([1, 1]);
    expect(await authority()).toEqual(before);
    expect((await cluster.api.get('configmaps', 'knative-serving/knative-trust-bundle')).data).toEqual({
      'ca.crt': CERTIFICATE,
    });
    expect(await bed.names('jars.example.com')).toEqual(['theirs']);
    expect((await cluster.api.get('namespaces', 'team')).metadata.deletionTimestamp).toBeUndefined();
    await eventually(
      'the empty CRD is gone',
      async () => !(await bed.names('customresourcedefinitions')).includes('cups.example.com'),
    );
    await bed.succeed(['diff'], JSON.stringify(base));
  });

  test("a revision injects, a gateway whose image is auto waits for it, and the certificate's key is never shown", async () => {
    await bed.empty();
    const istio = standIn('istio');
    const gateway = find(istio, 'Deployment', 'istio-ingressgateway').spec.template;
    gateway.spec.containers[0].image = 'auto';
    gateway.metadata.labels = {
      ...gateway.metadata.labels,
      'istio.io/rev': '1-29',
      'sidecar.istio.io/inject': 'true',
    };
    const injector = find(istio, 'MutatingWebhookConfiguration', 'istio-sidecar-injector');
    const [hook] = injector.webhooks;
    const selector = { matchLabels: { 'istio.io/rev': '1-29' } };
    injector.webhooks = [
      { ...hook, namespaceSelector: selector },
      { ...hook, name: 'object.sidecar-injector.istio.io', namespaceSelector: {}, objectSelector: selector },
    ];
    for (const { metadata } of [injector, find(istio, 'Deployment', 'istiod')])
      metadata.labels = { ...metadata.labels, ...selector.matchLabels };
    const source = join(folderWith({ 'istio.yaml': toYamlStream(istio) }), 'istio.yaml');
    const base = { version: '1.22', domain: 'apps.example.com', tls: { secret: 'own' } };
    const withIstio = (given: object) => ({
      ...base,
      ingress: { istio: { sidecarInjection: true, ...given } },
    });

    await apply(
      JSON.stringify({
        ...withIstio({ install: 'manifest', manifest: { source }, revision: '1-29' }),
        manifests: [tlsSecret('istio-system', 'own')],
      }),
    );
    const imagesOf = async (labels: string) =>
      (await cluster.api.list('pods', { labels })).flatMap(({ spec }) =>
        [...spec.containers, ...(spec.initContainers ?? [])].map(({ image }) => image),
      );
    expect(await imagesOf('istio=ingressgateway')).toEqual(['docker.io/istio/proxyv2']);
    expect(await imagesOf('app=activator')).toContain('docker.io/istio/proxyv2');

    expect(await findings('check', withIstio({ install: 'existing', revision: '1-29' }))).toMatchObject({
      'istio-injection': { status: 'pass' },
      'istio-version': { status: expect.stringMatching(/pass|warn/) },
      'tls-secret': { status: 'pass' },
    });
    const wrong = {
      ...withIstio({ install: 'existing', revision: 'gone' }),
      domain: 'other.example.com',
      manifests: [
        custom('Jar', 'a'),
        { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a', namespace: 'team' } },
      ],
    };
    expect(
      await findings('check', { ...wrong, ingress: { ...wrong.ingress, service: SERVICE } }),
    ).toMatchObject({
      'istio-injection': { status: 'fail', remedy: expect.stringContaining('1-29') },
      'istio-version': { status: 'fail', message: expect.stringContaining('gone') },
      'tls-secret': { status: 'fail', message: expect.stringContaining('shop-default.other.example.com') },
      'load-balancer-class': { status: 'fail' },
      manifests: {
        status: 'fail',
        evidence: [
          expect.stringContaining('team does not exist'),
          expect.stringContaining('does not serve Jar'),
        ],
      },
    });
    await cluster.api.patch('secrets', 'istio-system/own', { data: { 'tls.crt': btoa(KEY) } });
    expect((await findings('doctor', base))['tls-secret']).toMatchObject({
      status: 'fail',
      message: expect.stringContaining('no PEM certificate'),
    });
  });

  async function expectGuardrails() {
    await eventually('the namespace can take pods', async () => {
      const quota = await cluster.api.get('resourcequotas', 'team-a/knative-guardrails');
      return quota.status?.used && (await cluster.api.get('serviceaccounts', 'team-a/default'));
    });
    const run = (name: string) =>
      cluster.tryKubectl(['run', name, '--namespace=team-a', '--image=example.com/a']);

    expect([await run('one'), await run('two')]).toMatchObject([{ exitCode: 0 }, { exitCode: 0 }]);
    expect((await cluster.api.get('pods', 'team-a/one')).spec.containers[0].resources).toEqual({
      requests: { cpu: '100m', memory: '128Mi' },
      limits: { cpu: '1', memory: '256Mi' },
    });
    expect((await run('three')).stderr).toContain('exceeded quota');
  }

  /** Policies and monitors of each provider and each generation of metrics. */
  async function expectStrictValidation() {
    const variants = [
      { ...MODES.kourier, version: '1.11', domain: 'example.com', tls: { selfSigned: true } },
      { ...MODES.istioctl, version: '1.19' },
      MODES.contour,
      MODES['gateway-api'],
    ];
    const keys = {
      networkPolicies: { namespaces: ['a'], alreadyIsolated: ['a'] },
      monitoring: { prometheus: true },
    };
    const objects = (await Promise.all(variants.map((variant) => installWith(variant, keys))))
      .flatMap((install) => install.objects)
      .filter(
        (object) => /network-policies|monitoring/.test(componentOf(object)!) && object.metadata.namespace,
      )
      .map((object) => ({ ...object, metadata: { ...object.metadata, namespace: 'default' } }));
    const flags = ['--validate=strict', '--dry-run=server', '-o', 'name', '-f', '-'];
    const created = await cluster.kubectl(['create', ...flags], toYamlStream(objects));
    expect(created.trim().split('\n')).toHaveLength(objects.length);
  }

  test('check names what policies and monitors lack; they and the guardrails are applied, in force and pruned', async () => {
    const run = (command: string, yaml: string) =>
      cli([command, '-o', 'json'], { env: cluster.env, cwd: folderWith({ 'knative.yaml': yaml }) });
    await installed();
    await cluster.api.apply(defaultDeny('knative-serving'));
    await cluster.api.apply({
      apiVersion: 'discovery.k8s.io/v1',
      kind: 'EndpointSlice',
      metadata: {
        namespace: 'kube-system',
        name: 'dns',
        labels: { 'kubernetes.io/service-name': 'kube-dns' },
      },
      addressType: 'IPv4',
      endpoints: [],
      ports: [{ port: 1053, protocol: 'UDP' }],
    });
    const { exitCode, stdout } = await run('check', `${KOURIER}monitoring: {prometheus: true}`);
    expect(exitCode).toBe(1);
    expect(stdout).toContain("lacks the Prometheus Operator's PodMonitor and PrometheusRule");
    expect(stdout).toContain('the API server to knative-serving/webhook, port 8443');
    expect(stdout).toContain('to DNS, port 1053, for');

    await cluster.kubectl([
      'apply',
      '--server-side',
      '-f',
      upstreamPath('prometheus-operator/0.93.0/crds.yaml'),
    ]);
    await cluster.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
    await expectStrictValidation();

    const restricted = `${KOURIER}podSecurity: restricted\n`;
    const keys = [
      'networkPolicies: {namespaces: [team-c]}',
      'monitoring: {prometheus: true, dashboards: true}',
      'guardrails: {namespaces: [team-a, team-b], quota: {limits: {cpu: 4}}}',
    ].join('\n');
    await apply(restricted + keys);
    expect(await run('diff', restricted + keys)).toMatchObject({ exitCode: 0 });
    expect((await cluster.api.get('namespaces', 'knative-serving')).metadata.labels).toMatchObject({
      'pod-security.kubernetes.io/enforce': 'restricted',
    });
    expect(await cluster.api.get('networkpolicies', 'team-c/knative-queue-proxy')).toBeDefined();
    expect(await cluster.api.list('podmonitors.monitoring.coreos.com')).toHaveLength(7);
    await expectGuardrails();

    await apply(restricted);
    expect(await cluster.api.list('networkpolicies')).toMatchObject([{ metadata: { name: 'deny' } }]);
    expect(await cluster.api.list('podmonitors.monitoring.coreos.com')).toEqual([]);
    expect(await cluster.api.get('resourcequotas', 'team-a/knative-guardrails')).toBeUndefined();
    expect((await cluster.api.get('namespaces', 'team-b')).metadata.deletionTimestamp).toBeUndefined();
    expect(await cluster.api.get('pods', 'team-a/one')).toBeDefined();
  });

  test('the official budget with one replica blocks an eviction, and highAvailability allows it', async () => {
    await installed();
    expect((await evictActivator(1)).stderr).toContain("would violate the pod's disruption budget");

    await apply(`${KOURIER}highAvailability: {replicas: 3}`);
    expect(await evictActivator(3)).toMatchObject({ exitCode: 0 });
  });
});
