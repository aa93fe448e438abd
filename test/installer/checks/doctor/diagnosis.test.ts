import { expect, test } from '@jest/globals';
import { formatFindings } from '../../../../cli/text/findings.js';
import { listTraffic } from '../../../../installer/addons/index.js';
import { resultOf } from '../../../../installer/checks/check.js';
import { examine } from '../../../../installer/checks/doctor/index.js';
import { fail } from '../../../../installer/engine/check.js';
import { classify } from '../../../../installer/knative/webhooks.js';
import { EVENTING } from '../../../../releases/third-parties/eventing.js';
import { describeUnless } from '../../../support/skip.js';
import { installationOf, labelledAs } from '../../../support/survey.js';
import { EVENTING_OFFICIAL, EVENTING_STAND_IN } from '../../../support/third-party.js';
import { noUpstream } from '../../../support/upstream.js';
import { after, doctorContextOf, objectOf, snapshotOf } from '../support.js';

const installed = async (config: object = {}): Promise<any[]> =>
  structuredClone([...(await installationOf(config)).objects]);
const withEventing = () => installed({ eventing: EVENTING_STAND_IN });
const named = (objects: any[], kind: string, name: string) =>
  objects.find((one) => one.kind === kind && one.metadata.name === name);
const conditions = (...all: string[][]) =>
  all.map(([type, status, message, reason]) => ({ type, status, message, reason }));

const podOf = ({ metadata, spec }: any, name: string, status: object) =>
  objectOf('v1', 'Pod', `${metadata.namespace}/${name}`, {
    metadata: spec.template.metadata,
    spec: { ...spec.template.spec, nodeName: 'a' },
    status,
  });

test('a finding masks the values in what it quotes, and keeps its own words', async () => {
  const objects = await installed();
  const controller = named(objects, 'Deployment', 'controller');
  const words = ['Zq7-system', 'address', 'balancer', 'crashes'];
  controller.spec.template.spec.containers[0].env.push(...words.map((value) => ({ name: 'OWN', value })));
  const said = 'failed: saw Zq7-user';
  const template = {
    metadata: { labels: { 'serving.knative.dev/revision': 'r', 'serving.knative.dev/service': 'shop' } },
    spec: {
      containers: [{ name: 'app', env: ['Zq7-user', ...words].map((value) => ({ name: 'A', value })) }],
    },
  };
  const crashed = (name: string) => ({
    phase: 'Running',
    containerStatuses: [{ name, restartCount: 1, state: { terminated: { exitCode: 1 } } }],
  });
  const failing = (apiVersion: string, kind: string, name: string) =>
    objectOf(apiVersion, kind, `team/${name}`, {
      spec: { template },
      status: { latestCreatedRevisionName: 'r', conditions: conditions(['Ready', 'False', said, 'Failed']) },
    });
  const shop = failing('serving.knative.dev/v1', 'Service', 'shop');
  const live = [
    ...objects,
    shop,
    failing('serving.knative.dev/v1', 'Service', 'blog'),
    failing('serving.knative.dev/v1', 'Route', 'own'),
    failing('serving.knative.dev/v1beta1', 'DomainMapping', 'a.example.com'),
    podOf(shop, 'shop-1', crashed('app')),
    podOf(shop, 'shop-2', { conditions: conditions(['PodScheduled', 'False', said]) }),
    podOf(controller, 'controller-1', crashed('controller')),
    objectOf('v1', 'Event', 'knative-serving/e', {
      type: 'Warning',
      message: `${said} Zq7-system`,
      involvedObject: { name: 'controller-1' },
    }),
  ];
  const report = JSON.stringify(
    await examine(await doctorContextOf(live, `${said} Zq7-system, Please install cert-manager`)),
  );
  expect(report).not.toContain('Zq7');
  for (const start of [
    'event:',
    'log:',
    'logs:',
    'app printed:',
    'team/blog: Failed:',
    'team/own: Failed:',
    'a.example.com: Failed:',
    'team/shop:',
  ])
    expect(report).toContain(`${start} failed: saw [redacted]`);
  expect(report).toContain('has no external address: no load balancer has');
  expect(report).toContain('container app crashes');
});

test('a rollout that hangs is not shown as "1 of 1 Ready"', async () => {
  const objects = await installed();
  const webhook = Object.assign(named(objects, 'Deployment', 'webhook'), {
    status: { replicas: 2, readyReplicas: 1 },
  });
  const pods = [
    podOf(webhook, 'old', { conditions: conditions(['Ready', 'True']) }),
    podOf(webhook, 'new', {
      conditions: conditions([
        'PodScheduled',
        'False',
        "1 node(s) didn't have free ports for the requested pod ports",
      ]),
    }),
  ];
  expect((await after('workloads', [...objects, ...pods])).evidence).toContain(
    'webhook: 1 of 2 Ready, in a rollout; new: not scheduled',
  );
  expect((await after('pods-pending', [...objects, ...pods])).remedy).toMatch(/^Another pod holds its ports/);
});

test("a lost ConfigMap of Eventing's is named, and so is a value that it cannot read", async () => {
  const objects = (await withEventing()).filter(({ metadata }) => metadata.name !== 'config-sugar');
  expect((await after('config-maps', objects)).message).toMatch(
    /^knative-eventing lacks the ConfigMap .*config-sugar/,
  );
  const features = objectOf('v1', 'ConfigMap', 'knative-eventing/config-features', {
    data: { 'transport-encryption': 'on' },
  });
  expect((await after('config-keys', [...objects, features])).evidence).toContainEqual(
    expect.stringContaining('knative-eventing/config-features, transport-encryption'),
  );
});

test('a minor that we do not know may lack a ConfigMap and have new keys, and known values are still judged', async () => {
  const future = labelledAs(await installationOf(), '1.24.0').objects.filter(
    ({ metadata }) => !['config-gc', 'config-features'].includes(metadata.name),
  );
  const features = objectOf('v1', 'ConfigMap', 'knative-serving/config-features', {
    data: { 'brand-new': 'enabled', 'multi-container': 'on' },
  });
  expect((await after('config-maps', [...future, features])).status).toBe('pass');
  expect((await after('config-keys', [...future, features])).evidence).toEqual([
    expect.stringContaining('multi-container'),
  ]);
});

test.each([
  ['1.23.0', 1, 'fail'],
  ['1.24.0', 1, 'pass'],
  ['1.24.0', 0, 'fail'],
])('a kind that %s lacks, with %d controller ready: %s', async (version, ready, status) => {
  const objects = labelledAs(await installationOf(), version).objects.flatMap((object) => {
    if (object.metadata.name === 'metrics.autoscaling.internal.knative.dev') return [];
    return { ...object, status: { readyReplicas: ready, availableReplicas: ready } };
  });
  expect((await after('crds', objects)).status).toBe(status);
});

test('a kind with no status is not unready, and takes no traffic', async () => {
  const live = [
    ...(await withEventing()),
    objectOf('eventing.knative.dev/v1alpha1', 'RabbitmqBrokerConfig', 'team/a'),
  ];
  expect((await after('eventing-resources', live)).status).toBe('skip');
  const broker = objectOf('eventing.knative.dev/v1', 'Broker', 'team/b');
  const recorded: any = [{ component: EVENTING.name, phase: 'workloads' }];
  expect(await listTraffic(snapshotOf([...live, broker]).cluster, recorded)).toEqual([broker]);
});

test('a lost CRD is named', async () => {
  const objects = await installed();
  expect((await after('crds', objects)).status).toBe('pass');
  expect(
    await after(
      'crds',
      objects.filter(({ metadata }) => metadata.name !== 'routes.serving.knative.dev'),
    ),
  ).toMatchObject({
    status: 'fail',
    message: expect.stringContaining('lacks the CRD of Route, without which knative-serving/controller'),
  });
});

test('a lost CRD of an add-on is named with its controller, and apply is the remedy', async () => {
  const objects = (await withEventing()).filter(
    ({ metadata }) => metadata.name !== 'triggers.eventing.knative.dev',
  );
  expect(await after('crds', objects)).toMatchObject({
    status: 'fail',
    evidence: expect.arrayContaining(['no CRD serves Trigger in eventing.knative.dev/v1']),
    workloads: expect.arrayContaining(['knative-eventing/eventing-controller']),
    remedy: expect.stringContaining('`cdk8s-knative apply`, which restores the CRDs'),
  });
});

test("the install's own webhooks are never offered for deletion", async () => {
  const objects = (await installed()).filter(({ kind }) => kind !== 'Deployment');
  expect(await after('webhook-orphans', objects)).toMatchObject({
    status: 'fail',
    remedy: expect.not.stringContaining('kubectl delete'),
  });
});

test.each([
  ['webhook.serving.knative.dev', 'webhook.knative-serving', 'unreachable'],
  ['sinkbindings.webhook.sources.knative.dev', 'eventing-webhook.knative-eventing', 'untested'],
  ['validate.example.com', 'policy.knative-serving', 'untested'],
])("a dry run that fails at %s leaves Serving's webhook %s", (name, host, result) => {
  const error = `failed calling webhook "${name}": failed to call webhook: Post "https://${host}.svc:443/?timeout=10s": EOF`;
  expect(classify(error, { namespace: 'knative-serving' })).toBe(result);
});

test('JSON has all the evidence, and the text all missing rights', () => {
  const evidence = Array.from({ length: 30 }, (_, index) => `line ${index}`);
  const result = resultOf('other', fail('a', 'b', { evidence }));
  expect(result.evidence).toEqual(evidence);
  expect(formatFindings([result])).toContain('-o json lists all 30');
  expect(formatFindings([{ ...result, id: 'rights' }])).toContain('line 29');
});

describeUnless(noUpstream)("Eventing's official files", () => {
  test.each(['1.11', '1.18', '1.23'])('of %s have all that the checks ask for', async (version) => {
    const objects = await installed({ version, eventing: EVENTING_OFFICIAL });
    for (const id of ['config-maps', 'config-keys', 'crds', 'references', 'eventing-defaults'])
      expect([id, await after(id, objects)]).toEqual([id, { status: 'pass', message: expect.any(String) }]);
  });
});
