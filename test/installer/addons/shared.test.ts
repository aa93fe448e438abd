import { expect, test } from '@jest/globals';
import { ApiError } from '../../../installer/kube/api-error.js';
import { reportOf } from '../../../installer/operations/report.js';
import {
  actionsOf,
  afterApply,
  installationOf,
  liveObject,
  planFor,
  refusalsOf,
} from '../../support/survey.js';
import { standInPath } from '../../support/third-party.js';

const manifest = (name: any) => ({ install: 'manifest', manifest: { source: standInPath(name) } });
const service = { externalIPs: ['192.0.2.20'] };
const tls = (certManager: object) => ({
  domain: 'apps.example.com',
  tls: { provider: 'cert-manager', issuer: 'ours', selfSigned: true, certManager },
});
const base = await installationOf();
const before = {
  istio: afterApply(await installationOf({ ingress: { istio: manifest('istio'), service } })),
  contour: afterApply(
    await installationOf({ ingress: { provider: 'contour', contour: manifest('contour') } }),
  ),
  'cert-manager': afterApply(await installationOf(tls(manifest('cert-manager')))),
};
type Name = keyof typeof before;

const theirs = (apiVersion: string, kind: string, metadata = {}, rest = {}, manager = 'kubectl') =>
  liveObject({ apiVersion, kind, metadata: { name: 'theirs', ...metadata }, ...rest }, manager, 'Update');
const ingress = (metadata = {}, spec = {}) => theirs('networking.k8s.io/v1', 'Ingress', metadata, { spec });
const pod = (metadata = {}, rest = {}) =>
  theirs('v1', 'Pod', { annotations: { 'sidecar.istio.io/status': '{}' }, ...metadata }, rest);
const injected = (value: string, manager?: string) =>
  theirs('v1', 'Namespace', { labels: { 'istio-injection': value } }, {}, manager);
const ownedBy = (apiVersion: string, kind: string) => ({ ownerReferences: [{ apiVersion, kind }] });
const certificate = (name: string, metadata = {}) =>
  theirs('cert-manager.io/v1', 'Certificate', metadata, {
    spec: { issuerRef: { kind: 'ClusterIssuer', name } },
  });
const route = theirs('networking.istio.io/v1', 'VirtualService', { namespace: 'team' });
const KNATIVE = 'networking.internal.knative.dev/v1alpha1';
const GATEWAYS = 'gateway.networking.k8s.io/v1';

const leave = (name: Name, objects: any[], options = {}) =>
  planFor(base, before[name], { possibleUsers: async () => objects, ...options });
const pruned = ({ removals }: any, name: Name) =>
  removals.filter(({ object }: any) => object.metadata.labels['cdk8s-knative/component'] === name);

test.each<[Name, string, any[]]>([
  ['istio', 'a VirtualService', [route]],
  ['istio', 'a pod with a sidecar', [pod()]],
  ['istio', 'an injected namespace', [injected('enabled')]],
  ['istio', 'an Ingress of its class', [ingress({}, { ingressClassName: 'istio' })]],
  [
    'istio',
    'an Ingress of the default class',
    [
      ingress(),
      theirs(
        'networking.k8s.io/v1',
        'IngressClass',
        { annotations: { 'ingressclass.kubernetes.io/is-default-class': 'true' } },
        { spec: { controller: 'istio.io/ingress-controller' } },
      ),
    ],
  ],
  ['contour', 'an HTTPProxy', [theirs('projectcontour.io/v1', 'HTTPProxy')]],
  [
    'contour',
    'an annotated Ingress',
    [ingress({ annotations: { 'kubernetes.io/ingress.class': 'contour-external' } })],
  ],
  [
    'contour',
    "a Gateway of its controller's class",
    [
      theirs(GATEWAYS, 'Gateway', {}, { spec: { gatewayClassName: 'theirs' } }),
      theirs(
        GATEWAYS,
        'GatewayClass',
        {},
        { spec: { controllerName: 'projectcontour.io/gateway-controller' } },
      ),
    ],
  ],
  ['cert-manager', 'a Certificate', [certificate('another')]],
  ['cert-manager', 'an annotated Ingress', [ingress({ annotations: { 'cert-manager.io/issuer': 'x' } })]],
  [
    'cert-manager',
    'CA injection',
    [
      theirs('apiregistration.k8s.io/v1', 'APIService', {
        annotations: { 'cert-manager.io/inject-ca-from': 'a/b' },
      }),
    ],
  ],
])('%s stays for %s', async (name, _what, objects) => {
  const plan = await leave(name, objects);
  expect(pruned(plan, name)).toEqual([]);
  expect(plan.warnings).toContainEqual(
    expect.stringMatching(`^${name} stays: it is used by ${objects[0].kind} `),
  );
});

test.each<[Name, string, any]>([
  [
    'istio',
    "Knative's VirtualService",
    theirs('networking.istio.io/v1', 'VirtualService', ownedBy(KNATIVE, 'Ingress')),
  ],
  [
    'istio',
    "net-istio's wildcard Gateway",
    theirs('networking.istio.io/v1', 'Gateway', ownedBy('v1', 'Secret'), {}, 'controller'),
  ],
  ['istio', "a Revision's pod", pod({ labels: { 'serving.knative.dev/revision': 'shop-00001' } })],
  [
    'istio',
    "our gateway's pod",
    pod({ namespace: 'istio-system', labels: { app: 'istio-ingressgateway', istio: 'ingressgateway' } }),
  ],
  ['istio', 'a finished pod', pod({}, { status: { phase: 'Succeeded' } })],
  ['istio', 'a namespace that we labelled', injected('enabled', 'cdk8s-knative')],
  ['istio', 'a namespace that opts out', injected('disabled')],
  ['contour', 'an Ingress of another class', ingress({}, { ingressClassName: 'nginx' })],
  ['cert-manager', "Knative's Certificate", certificate('ours', ownedBy(KNATIVE, 'Certificate'))],
  [
    'cert-manager',
    'its request',
    theirs('cert-manager.io/v1', 'CertificateRequest', ownedBy('cert-manager.io/v1', 'Certificate')),
  ],
])('%s goes in spite of %s', async (name, _what, object) => {
  const plan = await leave(name, [object]);
  expect(plan.kept).toEqual([]);
  expect(pruned(plan, name)).not.toEqual([]);
});

test('it stays when its users cannot be listed', async () => {
  const possibleUsers = () => Promise.reject(new ApiError('read pods', { code: 403, message: 'forbidden' }));
  const plan = await leave('istio', [], { possibleUsers });
  expect(pruned(plan, 'istio')).toEqual([]);
  expect(plan.warnings).toContainEqual(expect.stringContaining('cannot read pods: forbidden'));
});

test("an object that the user's own chart is about to create is a use", async () => {
  const plan = await planFor({ ...base, objects: [...base.objects, route] }, before.istio);
  expect(plan.kept.map(({ name }) => name)).toEqual(['istio']);
});

test('--remove-shared removes it, and still names its users', async () => {
  const plan = await leave('istio', [route], { removeShared: true });
  expect(actionsOf(plan.removals)).toContain('prune Deployment/istiod');
  expect(reportOf(plan).warnings).toContain(
    'istio is removed, although it is used by VirtualService team/theirs',
  );
});

test.each([
  ['ours', false],
  ['another', true],
])(
  "under an existing cert-manager, with a Certificate of the issuer %s, our ClusterIssuer's pruning is %s",
  async (name, isPruned) => {
    const survey = afterApply(await installationOf(tls({ install: 'existing' })));
    const plan = await planFor(base, survey, { possibleUsers: async () => [certificate(name)] });
    expect(actionsOf(plan.removals).includes('prune ClusterIssuer/ours')).toBe(isPruned);
  },
);

test('the new gateway cannot have the address of one that stays', async () => {
  const kourier = await installationOf({ ingress: { provider: 'kourier', service } });
  const refusals = async (objects: any[]) =>
    refusalsOf(await planFor(kourier, before.istio, { possibleUsers: async () => objects }));
  expect(await refusals([route])).toEqual([expect.stringContaining('holds port 80 of 192.0.2.20')]);
  expect(await refusals([])).toEqual([]);
});

test("istioctl's Istio goes only with --remove-shared", async () => {
  const survey = afterApply(base, { istioctl: { version: '1.29.0', namespace: 'istio-system' } });
  const istiod = theirs('apps/v1', 'Deployment', {
    name: 'istiod',
    labels: { 'cdk8s-knative/component': 'istio' },
  });
  const plan = (removeShared: boolean) =>
    planFor(base, survey, { removeShared, external: [{ leftovers: [istiod] }] });
  expect(await plan(false)).toMatchObject({ removals: [] });
  expect(await plan(true)).toMatchObject({ removals: [{ object: istiod }] });
});

test('software that stays keeps the network policies of its pods, and no other', async () => {
  const networkPolicies = { enabled: true };
  const policiesIn = (objects: any[]) =>
    objects.filter(({ kind }) => kind === 'NetworkPolicy').map(({ metadata }) => metadata.name);
  const removed = async (ingress: object, options: object) => {
    const survey = afterApply(await installationOf({ ingress, networkPolicies }));
    return policiesIn((await planFor(base, survey, options)).removals.map(({ object }) => object));
  };
  const fromManifest = { istio: manifest('istio') };
  const all = await removed(fromManifest, {});
  const ofIstio = ['knative-istio-ingressgateway', 'knative-istiod'];
  expect(all).toEqual(expect.arrayContaining([...ofIstio, 'knative-activator']));

  const possibleUsers = async () => [route];
  expect(await removed(fromManifest, { possibleUsers })).toEqual(
    all.filter((name) => !ofIstio.includes(name)),
  );
  expect(await removed(fromManifest, { possibleUsers, removeShared: true })).toEqual(all);

  const leftovers = [...before.istio.live.values()].filter(
    ({ kind, metadata }) => kind === 'Deployment' && metadata.name === 'istiod',
  );
  expect(await removed({ provider: 'istio' }, { external: [{ leftovers }] })).toEqual(
    all.filter((name) => name !== 'knative-istiod'),
  );
});
