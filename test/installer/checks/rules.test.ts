import { describe, expect, test } from '@jest/globals';
import { describeUnless } from '../../support/skip.js';
import { noUpstream } from '../../support/upstream.js';
import { EVENTING_OFFICIAL, EVENTING_STAND_IN } from '../../support/third-party.js';
import { installationOf } from '../../support/survey.js';
import { after, before, objectOf } from './support.js';

const node = (name: string) => objectOf('v1', 'Node', name);
const ready = (status: string) => ({
  status: { conditions: [{ type: 'Ready', status, message: 'no account' }] },
});
const issuer = (name: string, status = 'True') =>
  objectOf('cert-manager.io/v1', 'ClusterIssuer', name, ready(status));
const withEventing = (eventing: object, more: object = {}) =>
  installationOf({ eventing: { ...EVENTING_STAND_IN, ...eventing }, ...more });

/** The verdict of `check` before the apply, and of `doctor` after it. */
async function both(id: string, installation: any, live: any[] = [], doctorId = id) {
  const outcomes = [
    await before(id, installation, live),
    await after(doctorId, [...live, ...installation.objects]),
  ];
  return {
    statuses: outcomes.map(({ status }) => status).join(' '),
    texts: outcomes.map((outcome) => JSON.stringify(outcome)),
  };
}

async function expectBoth(found: ReturnType<typeof both>, statuses: string, text: RegExp) {
  expect(await found).toEqual({
    statuses,
    texts: [expect.stringMatching(text), expect.stringMatching(text)],
  });
}

describe('issuers', () => {
  const network = { 'external-domain-tls': 'Enabled' };
  const certManager = issuer('other');

  test.each([
    [
      { config: { network } },
      [certManager],
      'fail fail',
      /by default\): ClusterIssuer knative-selfsigned-issuer does not exist/,
    ],
    [
      { tls: { issuer: 'mine' } },
      [certManager],
      'fail fail',
      /tls.issuer.*ClusterIssuer mine does not exist/,
    ],
    [{ tls: { issuer: 'mine' } }, [issuer('mine', 'False')], 'warn warn', /is not Ready: no account/],
    [{ tls: { issuer: 'mine' } }, [issuer('mine')], 'pass pass', /none of/],
    [{ tls: { selfSigned: true } }, [certManager], 'pass pass', /none of/],
  ])('%j', async (config, live, statuses, text) => {
    const installation = await installationOf({ domain: 'example.com', ...config });
    await expectBoth(both('cluster-issuer', installation, live, 'references'), statuses, text);
  });

  test("an official install's idle request for internal TLS needs none", async () => {
    const { objects } = await installationOf({ domain: 'example.com', tls: { issuer: 'mine' } });
    const request = objectOf('cert-manager.io/v1', 'Certificate', 'knative-serving/routing-serving-certs', {
      spec: { issuerRef: { kind: 'ClusterIssuer', name: 'knative-selfsigned-issuer' } },
    });
    const verdict = async () => (await after('references', [issuer('mine'), request, ...objects])).status;
    expect(await verdict()).toBe('fail');
    request.metadata.labels = { 'networking.knative.dev/certificate-type': 'system-internal' };
    expect(await verdict()).toBe('pass');
  });

  test('an own one can come only after the cert-manager that the install brings', async () => {
    const installation = await installationOf({ domain: 'example.com', tls: { issuer: 'mine' } });
    expect((await before('cluster-issuer', installation)).status).toBe('warn');
  });
});

test('a PriorityClass that is not there stops an apply, and only the next pod of a running install', async () => {
  const installation = await installationOf({ workloads: { controller: { priorityClassName: 'high' } } });
  await expectBoth(
    both('references', installation),
    'fail warn',
    /Deployment controller: PriorityClass high does not exist/,
  );
  await expectBoth(
    both('references', installation, [objectOf('scheduling.k8s.io/v1', 'PriorityClass', 'high')]),
    'pass pass',
    /none/,
  );
});

test.each([
  [
    'ingress-class',
    'config-network',
    { 'ingress-class': 'istio.ingress.networking.knative.dev' },
    /no controller serves/,
  ],
  [
    'kourier-bootstrap',
    'kourier-bootstrap',
    { 'envoy-bootstrap.yaml': 'net-kourier-controller.other' },
    /in other, but/,
  ],
  ['istio-config', 'config-istio', { 'external-gateways': '[]', 'gateway.a.b': 'c' }, /beside the older/],
])('%s judges an edited %s', async (id, name, data, text) => {
  const installation = await installationOf(
    id === 'istio-config' ? { ingress: { istio: { install: 'existing' } } } : {},
  );
  expect((await both(id, installation)).statuses).toBe('pass pass');
  const objects = installation.objects.map((object) =>
    object.metadata.name === name ? { ...object, data } : object,
  );
  await expectBoth(both(id, { ...installation, objects }), 'fail fail', text);
});

describeUnless(noUpstream)("Eventing's transport encryption", () => {
  const strict = () =>
    withEventing({ ...EVENTING_OFFICIAL, config: { features: { 'transport-encryption': 'strict' } } });
  const without = (installation: any, unwanted: RegExp) => ({
    ...installation,
    objects: installation.objects.filter(({ kind }: any) => !unwanted.test(kind)),
  });

  test('needs certificates', async () => {
    const installation = without(await strict(), /^Certificate$/);
    await expectBoth(
      both('eventing-tls', installation),
      'fail fail',
      /imc-dispatcher-server-tls does not exist, and no Certificate/,
    );
    const secrets = ['mt-broker-ingress', 'mt-broker-filter', 'imc-dispatcher', 'job-sink'].map((name) =>
      objectOf('v1', 'Secret', `knative-eventing/${name}-server-tls`),
    );
    await expectBoth(both('eventing-tls', installation, secrets), 'pass pass', /have a certificate/);
  });

  test('a Certificate is enough before the apply, and must be issued after it', async () => {
    expect(await both('eventing-tls', await strict())).toMatchObject({
      statuses: 'pass fail',
      texts: [expect.anything(), expect.stringContaining('has not been issued')],
    });
  });

  test("the release's Certificates need their issuer", async () => {
    const installation = without(await strict(), /^ClusterIssuer$/);
    await expectBoth(
      both('cluster-issuer', installation, [issuer('other')], 'references'),
      'fail fail',
      /tls.internal.*knative-eventing-ca-issuer does not exist/,
    );
  });
});

describe("Eventing's defaults", () => {
  const broker = (fields: object, key = 'clusterDefault') => ({
    'br-defaults': { 'default-br-config': JSON.stringify({ [key]: fields }) },
  });
  const KAFKA_CHANNEL = { apiVersion: 'messaging.knative.dev/v1beta1', kind: 'KafkaChannel' };
  const channel = {
    'default-ch-webhook': { 'default-ch-config': JSON.stringify({ clusterDefault: KAFKA_CHANNEL }) },
  };
  const configMap = (name: string) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    name,
    namespace: 'knative-eventing',
  });
  const kafka = objectOf('apps/v1', 'Deployment', 'knative-eventing/kafka-controller');
  const own = objectOf('v1', 'ConfigMap', 'knative-eventing/own', {
    data: { 'channel-template-spec': JSON.stringify(KAFKA_CHANNEL) },
  });
  const brokerClass = 'MTChannelBasedBroker';

  test.each([
    [channel, [], 'fail', /no CRD serves KafkaChannel/],
    [channel, [objectOf(KAFKA_CHANNEL.apiVersion, KAFKA_CHANNEL.kind, 'a/b')], 'pass', /is installed/],
    [broker({ brokerClass: 'Kafka' }), [], 'fail', /Kafka has no kafka-controller/],
    [
      broker({ team: { brokerClass: 'RabbitMQBroker' } }, 'namespaceDefaults'),
      [],
      'fail',
      /rabbitmq-broker-controller/,
    ],
    [broker({ brokerClass: 'Kafka', ...configMap('absent') }), [kafka], 'fail', /absent does not exist/],
    [broker({ brokerClass: 'Kafka', ...configMap('own') }), [kafka, own], 'pass', /is installed/],
    [broker({ brokerClass, ...configMap('own') }), [own], 'fail', /own, no CRD serves KafkaChannel/],
    [broker({ brokerClass, brokerClasses: { Kafka: {} } }), [], 'fail', /Kafka has no/],
    [broker({ brokerClass: 'Other' }), [], 'warn', /none that we know/],
    [
      broker({ brokerClass, delivery: { deadLetterSink: { ref: configMap('sink') } } }),
      [],
      'warn',
      /sink does not exist/,
    ],
  ])('%j', async (config, live, status, text) => {
    await expectBoth(
      both('eventing-defaults', await withEventing({ config }), live),
      `${status} ${status}`,
      text,
    );
  });

  test('a controller that the apply prunes does not count', async () => {
    const config = broker({ brokerClass });
    const { objects } = await withEventing({ config });
    expect(
      await before('eventing-defaults', await withEventing({ broker: 'none', config }), objects),
    ).toMatchObject({
      status: 'warn',
      evidence: expect.arrayContaining([expect.stringContaining('has no mt-broker-controller')]),
    });
  });
});

describe("the nodes' ports", () => {
  const host = { hostNetwork: true };
  const exporter = objectOf('v1', 'Pod', 'monitoring/exporter', {
    spec: { nodeName: 'b', containers: [{ ports: [{ containerPort: 1, hostPort: 9090 }] }] },
  });

  test.each([
    [{ webhook: host }, [node('a')], 'fail warn', /next rollout hangs.*workloads.webhook.rollout/],
    [{ webhook: host }, [node('a'), node('b')], 'pass pass', /finds its ports free/],
    [{ webhook: host }, [node('a'), node('b'), exporter], 'fail warn', /free on 1 node/],
    [{ webhook: { ...host, rollout: { maxSurge: 0, maxUnavailable: 1 } } }, [node('a')], 'pass pass', /free/],
    [{ controller: { ...host, replicas: 4 } }, [...'abcd'].map(node), 'pass pass', /free/],
    [{ controller: { ...host, replicas: 3 } }, [...'abc'].map(node), 'fail warn', /next rollout hangs/],
    [{ controller: { ...host, replicas: 2 } }, [node('a')], 'fail fail', /stays Pending/],
    [
      { controller: host, webhook: host },
      [node('a')],
      'fail fail',
      /2 pods of (controller and webhook|webhook and controller)/,
    ],
  ])('%j', async (workloads, live, statuses, text) => {
    await expectBoth(both('host-ports', await installationOf({ workloads }), live), statuses, text);
  });
});

describe("someone else's webhook", () => {
  const NAME = 'sinkbindings.webhook.sources.knative.dev';
  const leftover = (changes: object = {}) =>
    objectOf('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration', NAME, {
      webhooks: [
        {
          name: NAME,
          clientConfig: { service: { namespace: 'knative-eventing', name: 'eventing-webhook' } },
          rules: [{ apiGroups: ['apps'], resources: ['deployments/*'], operations: ['CREATE', 'UPDATE'] }],
          ...changes,
        },
      ],
    });

  test.each([
    [{}, 'fail', /kubectl delete mutatingwebhookconfiguration\/sinkbindings[^ ]*"/],
    [{ failurePolicy: 'Ignore' }, 'pass', /none/],
    [{ rules: [] }, 'pass', /none/],
    [{ rules: [{ apiGroups: ['batch'], resources: ['cronjobs'], operations: ['*'] }] }, 'pass', /none/],
    [{ namespaceSelector: { matchLabels: { bind: 'true' } } }, 'pass', /none/],
    [{ objectSelector: { matchLabels: { bind: 'true' } } }, 'pass', /none/],
  ])('whose Service is gone, with %j', async (changes, status, text) => {
    await expectBoth(
      both('blocking-webhooks', await installationOf(), [leftover(changes)]),
      `${status} ${status}`,
      text,
    );
  });

  test('whose pods are down is not to be deleted', async () => {
    const live = [leftover(), objectOf('v1', 'Service', 'knative-eventing/eventing-webhook')];
    await expectBoth(
      both('blocking-webhooks', await installationOf(), live),
      'warn warn',
      /^(?!.*delete).*has no Ready pod/,
    );
  });

  test('does not stop the apply that brings it back', async () => {
    expect((await before('blocking-webhooks', await withEventing({}), [leftover()])).status).toBe('pass');
  });
});
