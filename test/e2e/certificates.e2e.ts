import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { get } from 'node:https';
import { text } from 'node:stream/consumers';
import type { TLSSocket } from 'node:tls';
import { describeUnless } from '../support/skip.js';
import {
  cli,
  configure,
  deployHello,
  eventing,
  installed,
  json,
  kubectl,
  NAMESPACE,
  read,
  settings,
} from './cluster.js';
import { until } from './until.js';

const { to, certificates } = settings;
const HOST = `hello.${NAMESPACE}.e2e.test`;
const EVENTING = '--namespace=knative-eventing';

const certManager = {
  install: 'manifest',
  ...(certificates?.source && { manifest: { source: certificates.source } }),
};
const create = (...items: object[]) =>
  kubectl(['apply', '--filename=-'], { apiVersion: 'v1', kind: 'List', items });
const gateway = () => [`--namespace=${certificates!.gateway[0]}`, `service/${certificates!.gateway[1]}`];

/** Runs `work` with a port of this machine that leads to a Service's. */
async function forwarded<Result>(service: string[], port: number, work: (port: number) => Promise<Result>) {
  const child = execa('kubectl', [...settings.clusterFlags, 'port-forward', ...service, `:${port}`], {
    reject: false,
  });
  // Leaving the loop waits for the process, so it ends inside.
  for await (const line of child) {
    const [, local] = /127\.0\.0\.1:(\d+)/.exec(line) ?? [];
    if (local) return await work(Number(local)).finally(() => child.kill());
  }
  throw new Error((await child).stderr);
}

async function httpsGet(port: number, host: string, path: string, ca: string) {
  const request = get({
    host: '127.0.0.1',
    port,
    path,
    servername: host,
    headers: { host },
    ca,
    agent: false,
  });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  const { issuer } = (response.socket as TLSSocket).getPeerX509Certificate()!;
  return { issuer, body: await text(response) };
}

/** Waits until the Service answers through the gateway, to a client that trusts only `ca`. Gives the issuer's name. */
async function servedIssuer(ca: string) {
  let issuer = '';
  await until(async () => {
    const answer = await forwarded(gateway(), 443, (port) => httpsGet(port, HOST, '/', ca));
    issuer = answer.issuer;
    return answer.body.includes('Hello') ? undefined : `the gateway answered: ${answer.body}`;
  }, 120_000);
  return issuer;
}

/** Pebble, with a certificate from cert-manager. To it the Service's name means the gateway. */
async function startPebble(hostAliases: object[]) {
  const metadata = { name: 'pebble' };
  const pebble = {
    listenAddress: ':14000',
    managementListenAddress: ':15000',
    httpPort: 80,
    tlsPort: 443,
    certificate: '/tls/tls.crt',
    privateKey: '/tls/tls.key',
  };
  const container = {
    name: 'pebble',
    image: certificates!.pebbleImage,
    args: ['-config', '/config/pebble.json'],
    env: [
      { name: 'PEBBLE_VA_NOSLEEP', value: '1' },
      { name: 'PEBBLE_WFE_NONCEREJECT', value: '0' },
    ],
    volumeMounts: ['config', 'tls'].map((name) => ({ name, mountPath: `/${name}` })),
    readinessProbe: { tcpSocket: { port: 14000 }, periodSeconds: 1 },
  };
  const volumes = [
    { name: 'config', configMap: metadata },
    { name: 'tls', secret: { secretName: 'pebble' } },
  ];
  const host = `pebble.${NAMESPACE}.svc`;
  await kubectl(['delete', 'pod/pebble', '--ignore-not-found']);
  await create(
    { apiVersion: 'cert-manager.io/v1', kind: 'Issuer', metadata, spec: { selfSigned: {} } },
    {
      apiVersion: 'cert-manager.io/v1',
      kind: 'Certificate',
      metadata,
      spec: { secretName: 'pebble', commonName: 'pebble', dnsNames: [host], issuerRef: metadata },
    },
    { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { 'pebble.json': JSON.stringify({ pebble }) } },
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata,
      spec: {
        selector: { app: 'pebble' },
        ports: [14000, 15000].map((port) => ({ name: `p${port}`, port })),
      },
    },
  );
  await kubectl(['wait', 'certificates.cert-manager.io/pebble', '--for=condition=Ready', '--timeout=2m']);
  await create({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { ...metadata, labels: { app: 'pebble' } },
    spec: { hostAliases, containers: [container], volumes },
  });
  await kubectl(['wait', 'pod/pebble', '--for=condition=Ready', '--timeout=5m']);
  const caBundle = (await read('secret/pebble')).data['tls.crt'];
  const root = await forwarded([`--namespace=${NAMESPACE}`, 'service/pebble'], 15000, (port) =>
    httpsGet(port, host, '/roots/0', atob(caBundle)),
  );
  return { server: `https://${host}:14000/dir`, caBundle, root: root.body };
}

describeUnless(certificates ? undefined : 'E2E_CERT_MANAGER is not set')('with cert-manager', () => {
  test('a self-signed certificate is issued and served', async () => {
    await installed(to, { tls: { selfSigned: true, certManager } });
    await deployHello();
    const [{ spec }] = (await read('certificates.networking.internal.knative.dev')).items;
    await kubectl(['wait', '--for=create', `secret/${spec.secretName}`, '--timeout=2m']);
    await servedIssuer(atob((await read(`secret/${spec.secretName}`)).data['tls.crt']));
    expect((await read('ksvc/hello')).status.url).toBe(`https://${HOST}`);
    expect((await json(['doctor'])).checks.filter(({ status }) => status === 'warn')).toEqual([]);
  });

  test('an HTTP-01 challenge is solved by a pod with the pull secrets, and its certificate is served', async () => {
    await installed(to, { tls: { selfSigned: true, certManager } });
    // As at a renewal, the challenge comes to a Service that is up.
    await deployHello();
    const hostAliases = [{ ip: (await read(...gateway())).spec.clusterIP, hostnames: [HOST] }];
    const { server, caBundle, root } = await startPebble(hostAliases);
    const namespaces = (
      await read('deployments,daemonsets', '--all-namespaces', '--selector=cdk8s-knative/component')
    ).items.map(({ metadata }) => metadata.namespace);
    configure(to, {
      tls: { issuer: 'pebble', acme: { email: 'e2e@e2e.test', server }, certManager },
      registry: { pullSecrets: ['login'] },
      manifests: [...new Set([...namespaces, NAMESPACE])].map((namespace) => ({
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { name: 'login', namespace },
        type: 'kubernetes.io/dockerconfigjson',
        stringData: { '.dockerconfigjson': '{"auths": {}}' },
      })),
      patches: [
        { target: { kind: 'ClusterIssuer', name: 'pebble' }, merge: { spec: { acme: { caBundle } } } },
        {
          target: { kind: 'Deployment', name: 'cert-manager' },
          merge: { spec: { template: { spec: { hostAliases } } } },
        },
      ],
    });
    let solver;
    const seen = until(async () => {
      [solver] = (await read('pods', '--selector=acme.cert-manager.io/http01-solver')).items;
      return solver ? undefined : 'no solver pod';
    }, 300_000);
    await Promise.all([cli(['apply']), seen]);
    expect(solver.spec.imagePullSecrets).toEqual([{ name: 'login' }]);
    expect(await servedIssuer(root)).toContain('Pebble Intermediate CA');
    await kubectl(['wait', 'ksvc/hello', '--for=condition=Ready', '--timeout=2m']);
  });

  test('TLS inside the cluster gets its CA and bundle, and Eventing delivers with strict encryption', async () => {
    // With any other provider, the keys that it stands for.
    const isWhole = ['kourier', 'contour'].includes(settings.provider);
    await installed(to, {
      tls: { certManager, internal: isWhole },
      eventing: eventing(isWhole ? {} : { config: { features: { 'transport-encryption': 'strict' } } }),
    });
    const ca = new X509Certificate((await read(EVENTING, 'configmap/knative-trust-bundle')).data['ca.crt']);
    const server = new X509Certificate(
      atob((await read(EVENTING, 'secret/mt-broker-ingress-server-tls')).data['tls.crt']),
    );
    expect(server.verify(ca.publicKey)).toBe(true);
    expect((await json(['smoke', `--namespace=${NAMESPACE}`])).event).toBeDefined();

    // As under Flux, Argo CD or Helm: the bundle is empty, and a sink's address comes with no CA.
    await kubectl([
      'patch',
      EVENTING,
      'configmap/knative-trust-bundle',
      '--type=merge',
      '--patch={"data": null}',
    ]);
    await deployHello();
    const metadata = { name: 'encrypted' };
    const subscriber = { ref: { apiVersion: 'serving.knative.dev/v1', kind: 'Service', name: 'hello' } };
    await create(
      { apiVersion: 'eventing.knative.dev/v1', kind: 'Broker', metadata },
      {
        apiVersion: 'eventing.knative.dev/v1',
        kind: 'Trigger',
        metadata,
        spec: { broker: 'encrypted', subscriber },
      },
    );
    await kubectl(['wait', 'trigger/encrypted', '--for=condition=Ready', '--timeout=2m']);
    const uri = (await read('broker/encrypted')).status.address.url;
    expect(uri).toMatch(/^https:/);
    await create({
      apiVersion: 'sources.knative.dev/v1',
      kind: 'PingSource',
      metadata,
      spec: { schedule: '*/3 * * * * *', sink: { uri } },
    });
    await until(async () => {
      const log = await kubectl([
        'logs',
        '--selector=serving.knative.dev/service=hello',
        '--container=user-container',
      ]);
      return log.includes('received a request') ? undefined : 'no event has arrived';
    }, 180_000);
    await kubectl(['delete', 'pingsource/encrypted']);
  });
});
