import { beforeAll, expect, test } from '@jest/globals';
import {
  groupOf,
  isWebhookConfiguration,
  keyOf,
  nameOf,
  ofKind,
  podTemplateOf,
} from '../../../core/manifest.js';
import { componentOf, isCustomResource, phaseOf } from '../../../core/markers.js';
import { silentProgress } from '../../../core/progress.js';
import { selects } from '../../../core/selectors.js';
import { bypassDeadBindingWebhooks } from '../../../installer/addons/eventing/bindings.js';
import { proofJob } from '../../../installer/knative/stages/proof/job.js';
import { pluralOf } from '../../../installer/kube/resources.js';
import { serversOf } from '../../../installer/kube/webhooks.js';
import { describeUnless } from '../../support/skip.js';
import { installationOf } from '../../support/survey.js';
import { EVENTING_OFFICIAL, find } from '../../support/third-party.js';
import { noUpstream, upstreamPath } from '../../support/upstream.js';

const BINDINGS = 'sinkbindings.webhook.sources.knative.dev';
const PROOF = proofJob({ namespace: 'default', pod: {}, pulls: [] } as any, [], 1);
const fromFile = (...path: string[]) => ({
  install: 'manifest',
  manifest: { source: upstreamPath(...path) },
});

/** Whether a dead webhook refuses a write of the object, in a namespace that it selects. */
const blocks = ({ failurePolicy, rules = [], objectSelector = {} }: any, object: any) =>
  failurePolicy !== 'Ignore' &&
  selects(objectSelector, object.metadata.labels) &&
  rules.some(
    ({ apiGroups, resources }: any) =>
      apiGroups.includes(groupOf(object)) &&
      resources.some((name: string) => ['*', pluralOf(object.kind)].includes(name.split('/')[0])),
  );
const ruleFor = (group: string, plural: string) => ({ apiGroups: [group], resources: [`${plural}/*`] });

describeUnless(noUpstream)("a dead webhook of the official files, beside Serving's", () => {
  let objects: any[];
  beforeAll(async () => {
    const installation = await installationOf({
      ingress: { provider: 'istio', version: '1.22.0', istio: fromFile('net-istio/1.22.0/istio.yaml') },
      domain: 'example.com',
      tls: {
        acme: { email: 'a@example.com' },
        certManager: fromFile('cert-manager/1.18.0/cert-manager.yaml'),
      },
      eventing: EVENTING_OFFICIAL,
    });
    objects = [...installation.objects];
  });
  const configurationsOf = (component: string) =>
    objects.filter(isWebhookConfiguration).filter((object) => componentOf(object) === component);
  const webhookNamed = (name: string) =>
    objects.find((object) => isWebhookConfiguration(object) && object.metadata.name === name).webhooks[0];

  test.each(['istio', 'cert-manager'])('of %s blocks nothing that is written before it runs', (component) => {
    const configurations = configurationsOf(component);
    const servers = configurations.flatMap((configuration) => serversOf(configuration, objects));
    const early = [
      ...objects.filter((object) => ['crds', 'namespaces', 'dependencies'].includes(phaseOf(object))),
      ...objects.filter((object) => phaseOf(object) === 'config' && !isCustomResource(object)),
      ...[...servers, PROOF].map((object) => ({ ...podTemplateOf(object), apiVersion: 'v1', kind: 'Pod' })),
    ];
    // istiod makes its validator fail closed once it has run.
    const webhooks = configurations
      .flatMap((configuration): any[] => configuration.webhooks ?? [])
      .map((webhook) => ({ ...webhook, failurePolicy: 'Fail' }));
    expect(new Set(servers.map(phaseOf))).toEqual(new Set(['dependencies']));
    expect(early.filter((object) => webhooks.some((webhook) => blocks(webhook, object)))).toEqual([]);
  });

  test.each([
    ['webhook.istio.networking.internal.knative.dev', ruleFor('apps', 'deployments'), []],
    ['config.webhook.istio.networking.internal.knative.dev', ruleFor('', 'configmaps'), ['config-istio']],
    ['config.webhook.eventing.knative.dev', ruleFor('', 'configmaps'), []],
  ])('%s blocks at most ConfigMaps, which wait for it', (name, rule, expected) => {
    const blocked = objects.filter((object) => blocks({ ...webhookNamed(name), rules: [rule] }, object));
    expect(blocked.map(({ metadata }) => metadata.name)).toEqual(expected);
  });

  /** The webhook of SinkBindings as it has registered itself, before and after the bypass. */
  async function bypassed(rules: object[], isReady: boolean, objectSelector?: object) {
    const excluded = { key: 'bindings.knative.dev/exclude', operator: 'NotIn', values: ['true'] };
    const before = {
      name: BINDINGS,
      rules,
      objectSelector: objectSelector ?? { matchExpressions: [excluded] },
    };
    const configuration = find(objects, 'MutatingWebhookConfiguration', BINDINGS);
    const { labels } = podTemplateOf(find(objects, 'Deployment', 'eventing-webhook'))!.metadata!;
    const status = { conditions: [{ type: 'Ready', status: isReady ? 'True' : 'False' }] };
    let after: any = before;
    const cluster = {
      list: async () => [{ metadata: { namespace: 'knative-eventing', labels }, status }],
      locate: async () => ({}),
      request: async ({ body }: any) => (after = { ...before, ...body.webhooks[0] }),
    };
    const session = { progress: silentProgress, withRetry: (_: string, work: any) => work(cluster) };
    const live = new Map([[keyOf(configuration), { ...configuration, webhooks: [before] }]]);
    await bypassDeadBindingWebhooks(session as any, { installation: { objects }, live, external: [] } as any);
    return { before, after };
  }
  const rules = [ruleFor('apps', 'deployments'), ruleFor('batch', 'jobs')];

  test("of SinkBindings is made to skip the install's workloads, and no user's", async () => {
    const { before, after } = await bypassed(rules, false);
    const blockedBy = (webhook: object) =>
      [...ofKind(objects, 'Deployment'), PROOF].filter((object) => blocks(webhook, object)).map(nameOf);
    expect(blockedBy(before)).toEqual(
      expect.arrayContaining(['Deployment istio-system/istiod', nameOf(PROOF)]),
    );
    expect(blockedBy(after)).toEqual([]);
    const users = [
      {},
      { 'cdk8s-knative/component': 'manifests' },
      { 'bindings.knative.dev/exclude': 'true' },
    ];
    expect(users.map((labels) => blocks(after, { ...PROOF, metadata: { labels } }))).toEqual([
      true,
      true,
      false,
    ]);
    expect((await bypassed(rules, false, after.objectSelector)).after).toEqual(after);
  });

  test.each([
    ['runs', rules, true],
    ['has no rule', [], false],
  ])('of SinkBindings is left alone while it %s', async (_, given, isReady) => {
    const { before, after } = await bypassed(given, isReady);
    expect(after).toBe(before);
  });
});
