import { expect, test } from '@jest/globals';
import { JsonPatch, Testing } from 'cdk8s';
import { Knative } from '../../../constructs/index.js';
import { installWith, MODES } from '../../support/network.js';
import { problemsOf } from '../../support/synth.js';
import { EVENTING_STAND_IN, podOf } from '../../support/third-party.js';

const ENFORCE = 'pod-security.kubernetes.io/enforce';
const RESTRICTED = { podSecurity: 'restricted' } as const;
const problemsWith = (...parts: object[]) =>
  problemsOf(JSON.stringify(Object.assign({ version: '1.22' }, MODES.kourier, RESTRICTED, ...parts)));
const ownPod = (namespace: string) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'tool', namespace },
  spec: { containers: [{ name: 'tool', image: 'example.com/tool' }] },
});

test("it labels our namespaces and fits our pods, and leaves the user's own as they are", async () => {
  const team = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'tools' } };
  const { objects, find } = await installWith(RESTRICTED, {
    eventing: EVENTING_STAND_IN,
    guardrails: { namespaces: ['team-a'] },
    manifests: [team, ownPod('tools')],
  });
  const labelled = objects.filter(({ metadata }) => metadata.labels[ENFORCE] === 'restricted');
  expect(labelled.map(({ metadata }) => metadata.name).sort()).toEqual([
    'knative-eventing',
    'knative-serving',
    'kourier-system',
  ]);
  expect(podOf(objects, 'request-reply', 'StatefulSet')).toMatchObject({
    securityContext: { seccompProfile: { type: 'RuntimeDefault' } },
    containers: [
      {
        securityContext: {
          runAsNonRoot: true,
          allowPrivilegeEscalation: false,
          capabilities: { drop: ['ALL'] },
        },
      },
    ],
  });
  expect(find('Pod', 'tool').spec).toEqual(ownPod('tools').spec);
});

test.each<[RegExp, object]>([
  [
    /kourier-system\/3scale-kourier-gateway .* hostNetwork/,
    { workloads: { '3scale-kourier-gateway': { hostNetwork: true } } },
  ],
  [/Pod knative-serving\/tool .* no runAsNonRoot: true/, { manifests: [ownPod('knative-serving')] }],
  [/sidecar in knative-serving needs an init container/, MODES.istioctl],
])('what cannot fit is refused: %s', async (message, config) => {
  expect(await problemsWith(config)).toEqual([expect.stringMatching(message)]);
  expect(await problemsWith(config, { podSecurity: undefined })).toEqual([]);
});

test('a namespace whose label is patched, and an Istio that may have its CNI plugin, pass', async () => {
  const merge = { metadata: { labels: { [ENFORCE]: 'privileged' } } };
  const patches = [{ target: { kind: 'Namespace', name: 'kourier-system' }, merge }];
  expect(
    await problemsWith({ workloads: { '3scale-kourier-gateway': { hostNetwork: true } }, patches }),
  ).toEqual([]);
  expect(await problemsWith(MODES['existing istio'])).toEqual([]);
});

test('an escape hatch is judged too', () => {
  const props = { version: '1.22', ingress: { provider: 'kourier' }, ...RESTRICTED } as const;
  const knative = new Knative(Testing.chart(), 'knative', props);
  knative.object('Deployment', 'activator').addJsonPatch(JsonPatch.add('/spec/template/spec/hostPID', true));
  expect(knative.node.validate()).toEqual([
    expect.stringContaining('activator cannot run as restricted, with hostPID'),
  ]);
});
