import { describe, expect, test } from '@jest/globals';
import { podTemplateOf } from '../../../../core/manifest.js';
import { smokeService } from '../../../../installer/operations/smoke/service.js';
import { problemsOf, synthesized } from '../../../support/synth.js';
import { standInPath } from '../../../support/third-party.js';

const TOLERATION = { key: 'dedicated', operator: 'Exists' };
const EVERY = { nodeSelector: { pool: 'system' }, tolerations: [TOLERATION] };
const from = (name: any) => ({ install: 'manifest', manifest: { source: standInPath(name) } });
const yamlOf = (config: object) =>
  JSON.stringify({ version: '1.22', ingress: { provider: 'kourier' }, ...config });
const podOf = (object: any): any => podTemplateOf(object)!.spec;

describe('workloads."*"', () => {
  test.each([
    { ingress: { provider: 'kourier' }, gitops: { engine: 'flux' } },
    { ingress: { provider: 'contour', contour: from('contour') } },
    {
      ingress: { istio: from('istio') },
      domain: 'example.com',
      tls: { issuer: 'x', certManager: from('cert-manager') },
    },
  ])('reaches every pod: %#', async (config) => {
    const { installation } = await synthesized(yamlOf({ ...config, workloads: { '*': EVERY } }));
    const owners = [...installation.objects, ...installation.postInstall].filter(podTemplateOf);
    expect(owners.filter(({ kind }) => kind === 'Job').length).toBeGreaterThanOrEqual(2);
    for (const owner of owners) {
      expect(podOf(owner).nodeSelector).toMatchObject(EVERY.nodeSelector);
      expect(podOf(owner).tolerations).toContainEqual(TOLERATION);
    }
  });

  test('reaches Istio through istioctl, with references to Secrets as overlays', async () => {
    const valueFrom = { secretKeyRef: { name: 's', key: 'k' } };
    const workloads = {
      '*': { ...EVERY, labels: { team: 'a' } },
      istiod: { env: { GOMEMLIMIT: valueFrom } },
    };
    const { installation } = await synthesized(yamlOf({ ingress: {}, workloads }));
    const { pilot, ingressGateways } = (installation.istioOperator as any).spec.components;
    expect([pilot.k8s, ingressGateways[0].k8s]).toMatchObject([
      { ...EVERY, tolerations: [{ key: 'cni.istio.io/not-ready' }, ...EVERY.tolerations] },
      EVERY,
    ]);
    expect(pilot.k8s.env).toEqual([{ name: 'GOMEMLIMIT' }]);
    expect(pilot.k8s.overlays[0].patches).toEqual([
      {
        path: 'spec.template.spec.containers.[name:discovery].env.[name:GOMEMLIMIT]',
        value: { name: 'GOMEMLIMIT', valueFrom },
      },
      { path: 'metadata.labels.team', value: 'a' },
      { path: 'spec.template.metadata.labels.team', value: 'a' },
    ]);
  });

  test('a name of its own wins: maps merge, and lists replace', async () => {
    const own = { nodeSelector: { pool: 'edge' }, tolerations: [{ key: 'edge', operator: 'Exists' }] };
    const every = { ...EVERY, nodeSelector: { pool: 'system', os: 'linux' } };
    const { find, installation } = await synthesized(
      yamlOf({ workloads: { '*': every, activator: own, migrate: own } }),
    );
    for (const object of [find('Deployment', 'activator'), installation.postInstall[0]])
      expect(podOf(object)).toMatchObject({ ...own, nodeSelector: { pool: 'edge', os: 'linux' } });
    expect(podOf(installation.postInstall[1])).toMatchObject(every);
  });

  test("Contour's Job follows its Deployment to the nodes, and takes nothing else", async () => {
    const ingress = { provider: 'contour', contour: from('contour') };
    const { objects } = await synthesized(
      yamlOf({ ingress, workloads: { contour: { ...EVERY, replicas: 3, env: { A: 'b' } } } }),
    );
    const pod = podOf(objects.find(({ kind }) => kind === 'Job'));
    expect(pod).toMatchObject(EVERY);
    expect(pod.containers[0].env ?? []).not.toContainEqual({ name: 'A', value: 'b' });
  });

  test('smoke gets the tolerations only where Knative admits them, and never the selector', async () => {
    const smokePod = async (config: object) => {
      const { settings } = await synthesized(yamlOf({ workloads: { '*': EVERY }, config }));
      return (smokeService({ settings }).object as any).spec.template.spec;
    };
    expect((await smokePod({})).tolerations).toBeUndefined();
    const { containers, ...placement } = await smokePod({
      features: { 'kubernetes.podspec-tolerations': 'enabled' },
    });
    expect(placement).toEqual({ tolerations: [TOLERATION] });
  });
});

test('env takes references, whose values are read as their types', async () => {
  const { find } = await synthesized(`version: 1.22
workloads:
  controller:
    env:
      TOKEN: {secretKeyRef: {name: s, key: 1, optional: yes}}
      NODE: {fieldRef: {fieldPath: spec.nodeName}}
      PLAIN: 1.10
`);
  expect(podOf(find('Deployment', 'controller')).containers[0].env.slice(-3)).toEqual([
    { name: 'TOKEN', valueFrom: { secretKeyRef: { name: 's', key: '1', optional: true } } },
    { name: 'NODE', valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath: 'spec.nodeName' } } },
    { name: 'PLAIN', value: '1.10' },
  ]);
});

test.each([
  [{ '*': { replicas: 2 } }, /\*.*replicas.*highAvailability/s],
  [{ migrate: { replicas: 2 } }, /migrate is a Job/],
  [{ '*': { labels: { role: 'mine' } } }, /\*.*labels.role.*for activator/s],
  [{ controller: { env: { A: { secretRef: { name: 's', key: 'k' } } } } }, /unknown key.*secretKeyRef/s],
  [{ controller: { env: { A: { secretKeyRef: { name: 's' } } } } }, /env.A/],
  [{ controller: { env: { A: {} } } }, /exactly one reference/],
])('%j is refused', async (workloads, expected) => {
  expect((await problemsOf(yamlOf({ workloads }))).join('\n')).toMatch(expected);
});
