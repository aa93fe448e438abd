import { expect, test } from '@jest/globals';
import { makeRevisions } from '../../../installer/knative/earlier-revisions/make.js';
import { ApiError } from '../../../installer/kube/api-error.js';
import { afterApply, changing, installationOf, planFor, refusalsOf } from '../../support/survey.js';

const serving = (kind: string, name: string, rest: object = {}, metadata: object = {}) => ({
  apiVersion: 'serving.knative.dev/v1',
  kind,
  metadata: { name, namespace: 'team', ...metadata },
  ...rest,
});
const template = (name: string | undefined, container: object = {}) => ({
  metadata: { name },
  spec: { containers: [{ image: 'shop:1', ...container }] },
});
function shop(names: (string | undefined)[], described: unknown = [], own: any = template('shop-v3')): any {
  const traffic = names.map((revisionName) => ({ revisionName }));
  const annotations = { 'cdk8s-knative/revisions': JSON.stringify(described) };
  return serving('Service', 'shop', { spec: { template: own, traffic } }, { annotations });
}
const revision = (name: string, container?: object, metadata?: object) =>
  serving('Revision', name, { spec: template(name, container).spec }, metadata);

/** The plan of a Service in a chart beside Knative. */
async function planOf(service: any, { live, status, ...options }: any = {}) {
  const installation = await installationOf();
  const including = (object: any) => ({ ...installation, objects: [...installation.objects, object] });
  const survey = live
    ? changing(afterApply(including(live)), 'Service/shop', (object) => ({ ...object, status }))
    : afterApply(installation);
  const plan = await planFor(including(service), survey, options);
  const change = plan.objects.find(({ object }) => object.metadata.name === 'shop')!;
  return { change, refusals: refusalsOf(plan).join(), warnings: plan.warnings.join() };
}

test('the missing Revisions are made in the order of the traffic, and no description is sent', async () => {
  const described = ['shop-v0', 'shop-v1', 'shop-v2', 'shop-unused'].map((name) => template(name));
  const service = shop(['shop-v2', 'shop-v0', 'shop-v1', 'shop-v3', undefined], described);
  const { change, refusals, warnings } = await planOf(service, { others: [revision('shop-v0')] });
  expect([refusals, warnings]).toEqual(['', '']);
  expect(change.reason).toBe('it first makes the missing Revisions shop-v2 and shop-v1');
  expect(JSON.stringify(change.object)).not.toContain('cdk8s-knative/revisions');
});

test('a share of a Revision that neither exists nor is described is refused', async () => {
  expect((await planOf(shop(['shop-v1']))).refusals).toContain('Service team/shop: shop-v1');
  expect((await planOf(shop(['shop-v1']), { others: [revision('shop-v1')] })).refusals).toBe('');
  const ofDeleted = revision('shop-v1', {}, { labels: { 'serving.knative.dev/service': 'shop' } });
  expect((await planOf(shop(['shop-v1']), { others: [ofDeleted] })).refusals).toContain('shop-v1');
});

test('a share may name the number that this change makes, but not the first of a new cluster', async () => {
  const numbered = (name: string, image = 'shop:2') => shop([name], [], template(undefined, { image }));
  const running = {
    live: numbered('shop-00004', 'shop:1'),
    status: { latestCreatedRevisionName: 'shop-00004' },
  };
  expect((await planOf(numbered('shop-00005'), running)).refusals).toBe('');
  expect((await planOf(numbered('shop-00006'), running)).refusals).toContain('shop-00006');
  expect((await planOf(numbered('shop-00005', 'shop:1'), running)).refusals).toContain('shop-00005');
  expect((await planOf(numbered('shop-00001'))).refusals).toContain('shop-00001');
});

test.each([[{}], [[{ spec: {} }]], [[null]]])('the description %j is refused', async (described) => {
  expect((await planOf(shop([], described))).refusals).toContain('is no list of templates');
});

test('a template that the cluster would not take is refused', async () => {
  const dryRun = async ({ spec }: any) =>
    spec.template.metadata.name === 'shop-v1' ? { rejection: 'no' } : {};
  const { refusals } = await planOf(shop(['shop-v1'], [template('shop-v1')]), { dryRun });
  expect(refusals).toContain('the template of shop-v1: no');
});

test.each([
  [{ resources: { limits: { cpu: 0.5 } }, args: [], workingDir: '' }, /^$/],
  [{ resources: { limits: { cpu: 1 } } }, /differs from its template in .*limits\.cpu/],
  [{ image: 'shop:9' }, /differs from its template in .*image/],
  [{ env: [{ name: 'A' }] }, /differs from its template in .*env/],
])('a Revision that exists stays, and is compared with %j', async (container, warning) => {
  const others = [revision('shop-v1', { name: 'user-container', resources: { limits: { cpu: '500m' } } })];
  const { change, warnings } = await planOf(shop(['shop-v1'], [template('shop-v1', container)]), { others });
  expect(warnings).toMatch(warning);
  expect(change.before).toBeUndefined();
});

test('without the right to read Revisions, the traffic of the Service tells', async () => {
  const get = () => Promise.reject(new ApiError('read', { reason: 'Forbidden', code: 403, message: 'no' }));
  const running = { get, live: shop([]), status: { traffic: [{ revisionName: 'shop-v1' }] } };
  expect(await planOf(shop(['shop-v1']), running)).toMatchObject({ refusals: '', warnings: '' });
  expect((await planOf(shop(['shop-v2']), running)).warnings).toContain('cannot tell that it exists');
  expect((await planOf(shop(['shop-v1']), { get })).refusals).toContain('shop-v1');
});

test('no request goes to an earlier Revision for being the latest', async () => {
  const sent: unknown[] = [];
  const cluster = {
    get: async () => ({
      status: { traffic: [{ revisionName: 'shop-v3', latestRevision: true, percent: 100 }] },
    }),
    locate: async () => ({}),
    request: async ({ body: { spec } }: any) => sent.push([spec.template.metadata.name, spec.traffic]),
  };
  const session: any = { cluster, waitUntil: async (title: string) => sent.push(title) };
  await makeRevisions(session, shop(['shop-v1', undefined]), [template('shop-v1') as any]);
  const pinned = [{ revisionName: 'shop-v3', latestRevision: false, percent: 100 }];
  expect(sent).toEqual([
    ['shop-v1', pinned],
    'Making the Revision shop-v1',
    ['shop-v3', pinned],
    'Waiting for the latest Revision of shop',
  ]);
});
