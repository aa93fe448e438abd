import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import fc from 'fast-check';
import { formatFieldPath, valueAt } from '../../../../core/field-path.js';
import { nameOf } from '../../../../core/manifest.js';
import { toYamlStream } from '../../../../core/yaml.js';
import { connect } from '../../../../installer/kube/connect.js';
import { survey } from '../../../../installer/knative/plan/survey.js';
import { Session } from '../../../../installer/engine/session.js';
import { planTakeover } from '../../../../installer/adopt/takeover/index.js';
import { changedFields } from '../../../../installer/engine/fields/compare.js';
import { eventually, noControlPlane } from '../../../support/cluster/index.js';
import { addOperator, installAsOperator, officialObjects } from '../../../support/cluster/operator.js';
import { folderWith } from '../../../support/files.js';
import { NS } from '../../../support/installs.js';
import { useCluster } from '../../../support/lifecycle.js';
import { condaProgram } from '../../../support/programs.js';
import { describeUnless } from '../../../support/skip.js';
import { installationOf } from '../../../support/survey.js';
import { find, standIn, standInPath } from '../../../support/third-party.js';
import { noUpstream } from '../../../support/upstream.js';

const HELM = condaProgram('helm');
const EVENTINGS = 'knativeeventings.operator.knative.dev';
const POD = ['spec', 'template', 'spec'];

/** Fields that a distribution may add to an object, by kind, each made from a word. */
const ADDITIONS: Record<string, (word: string) => [(string | number)[], unknown][]> = {
  any: (word) => [
    [['metadata', 'labels', `example.com/${word}`], word],
    [['metadata', 'annotations', `example.com/${word}`], word],
  ],
  ClusterRole: () => [[['metadata', 'labels', 'example.com/aggregate-to-tenant'], 'true']],
  ClusterRoleBinding: (word) => [[['subjects', 1], { kind: 'ServiceAccount', name: word, namespace: NS }]],
  ConfigMap: (word) => [[['binaryData', word], 'AAAA']],
  CustomResourceDefinition: (word) => [
    [['spec', 'versions', 0, 'schema', 'openAPIV3Schema', 'properties', word], { type: 'string' }],
  ],
  Deployment: (word) => [
    [['spec', 'minReadySeconds'], 1],
    [['spec', 'template', 'metadata', 'annotations', `example.com/${word}`], word],
    [[...POD, 'nodeSelector'], { 'kubernetes.io/os': 'linux' }],
    [[...POD, 'containers', 0, 'workingDir'], `/${word}`],
    [[...POD, 'containers', 1], { name: word, image: 'example.com/sidecar', args: [word] }],
  ],
  PodDisruptionBudget: () => [[['spec', 'unhealthyPodEvictionPolicy'], 'AlwaysAllow']],
  Service: () => [[['spec', 'publishNotReadyAddresses'], true]],
  ServiceAccount: () => [[['automountServiceAccountToken'], true]],
  ValidatingWebhookConfiguration: () => [[['webhooks', 0, 'timeoutSeconds'], 7]],
};

function setAt(object: any, [step, ...rest]: any[], value: unknown) {
  object[step] = rest.length > 0 ? setAt(object[step] ?? {}, rest, value) : value;
  return object;
}

describeUnless(
  noControlPlane(),
  noUpstream,
  HELM.missing,
)('an install that is taken over', () => {
  const bed = useCluster();
  const described = async () => (await bed.succeed(['init', '--from-cluster', '--stdout'])).stdout as string;
  const available = () =>
    eventually('the Deployments are available', async () =>
      (await bed.cluster.api.list('deployments')).every(
        ({ spec, status }) => spec.replicas === 0 || status.availableReplicas > 0,
      ),
    );
  /** Those of the objects that exist, by name. */
  async function read(objects: readonly any[]) {
    const cluster = await connect({ kubeconfig: bed.cluster.kubeconfig, timeout: 30_000 });
    const live = await cluster.getAll(objects).finally(() => cluster.close());
    return new Map<string, any>([...live.values()].map((object) => [nameOf(object), object]));
  }
  const uidsOf = (live: Map<string, any>) => [...live.values()].map(({ metadata }) => metadata.uid);
  const metadataOf = (live: Map<string, any>) =>
    JSON.stringify([...live.values()].map(({ metadata }) => metadata));
  const extra = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'additional', namespace: NS } };
  const byOperator = bed.state(bed.empty, async () => {
    await installAsOperator(bed.cluster, await addOperator(bed.cluster), [
      extra,
      ...officialObjects('1.22.0'),
    ]);
    await available();
  });

  test("from the Operator survives a cut after each step and its KnativeServing's end, and then upgrades", async () => {
    await byOperator();
    const { api } = bed.cluster;
    const operator = () => api.get('deployments', 'knative-operator/knative-operator');
    const installation = await installationOf({
      version: '1.22.0',
      ingress: { provider: 'kourier', version: '1.22.0', kourier: { namespace: NS } },
    });
    const objects = [extra, ...installation.objects];
    const [before, replicaSets, yaml] = await Promise.all([
      read(objects),
      bed.names('replicasets'),
      described(),
    ]);
    expect(yaml).not.toContain('patches');

    const { result, writes } = await bed.cluster.audit(() =>
      bed.run(['apply', '--adopt', '--dry-run'], yaml),
    );
    expect([result.exitCode, writes]).toEqual([1, []]);
    expect(result.stderr).toContain('--adopt-from operator');
    expect(result.stdout).toMatch(/1\. Stop the Operator[^]*4\. Scale .* back to 2, for KnativeEventing/);

    const cluster = await connect({ kubeconfig: bed.cluster.kubeconfig, timeout: 60_000 });
    const step = (_: string, work: any) => work(() => undefined);
    const session = new Session(cluster, 60_000, { step, warn() {} } as any);
    try {
      for (const count of [1, 2, 3]) {
        const found = await survey(cluster, installation);
        const takeover = await planTakeover(cluster, 'operator', installation, found, true);
        for (const each of takeover?.steps.slice(0, count) ?? []) await each.run(session);
      }
    } finally {
      await cluster.close();
    }
    expect(await bed.names('knativeservings.operator.knative.dev')).toEqual([]);
    expect((await operator()).spec.replicas).toBe(0);
    expect(metadataOf(await read(objects))).not.toContain('KnativeServing"');

    await bed.succeed(['apply', '--adopt-from', 'operator'], yaml);
    const after = await read(objects);
    expect(uidsOf(after)).toEqual(uidsOf(before));
    expect(metadataOf(after)).not.toMatch(/manifestival|KnativeServing/);
    expect(await bed.names('replicasets')).toEqual(replicaSets);
    expect((await operator()).spec.replicas).toBe(2);
    expect(await bed.names(EVENTINGS)).toEqual(['knative-eventing']);

    await bed.succeed(['upgrade', '--skip-image-proof'], yaml.replaceAll('1.22.0', '1.23.0'));
    expect(await bed.status()).toMatchObject({ ready: true, version: '1.23.0', managedBy: 'cdk8s-knative' });
  });

  test('from the Operator brings Eventing along, with its settings and no new pod', async () => {
    await byOperator();
    const { api } = bed.cluster;
    // The stand-in's files name no release.
    const labels = { 'app.kubernetes.io/version': '1.22.2' };
    const objects = standIn('eventing')
      .filter(({ kind }) => kind !== 'Job')
      .map((object) => ({ ...object, metadata: { ...object.metadata, labels } }));
    find(objects, 'ConfigMap', 'config-features').data['eventtype-auto-create'] = 'enabled';
    await installAsOperator(
      bed.cluster,
      await api.get(EVENTINGS, 'knative-eventing/knative-eventing'),
      objects,
    );
    await available();
    const [before, replicaSets, { stdout }] = await Promise.all([
      read(objects),
      bed.names('replicasets'),
      bed.succeed(['init', '--from-cluster', '--stdout', '--eventing-manifest', standInPath('eventing')]),
    ]);
    expect(stdout).toMatch(/^eventing:[^]*eventtype-auto-create: enabled/m);

    await bed.succeed(['apply', '--adopt-from', 'operator', '--skip-image-proof'], stdout as string);
    const after = await read(objects);
    expect([uidsOf(after), await bed.names('replicasets')]).toEqual([uidsOf(before), replicaSets]);
    expect(metadataOf(after)).not.toMatch(/manifestival|KnativeEventing/);
    expect(await bed.names(EVENTINGS)).toEqual([]);
  });

  test("from Helm outlasts its releases' upgrade, rollback and uninstall, which remove only what stayed Helm's", async () => {
    await bed.empty();
    const home = folderWith({});
    const helm = (line: string) =>
      execa(HELM.path, line.split(' '), { env: { ...bed.cluster.env, HOME: home }, reject: false });
    const chartOf = (objects: any[]) =>
      folderWith({
        'Chart.yaml': '{apiVersion: v2, name: knative, version: 1.0.0}',
        'objects.yaml': toYamlStream(objects),
        'templates/all.yaml': '{{ .Files.Get "objects.yaml" }}',
      });
    const objects = officialObjects('1.22.0').filter(({ apiVersion }) => !apiVersion.includes('knative'));
    const isCrd = ({ kind }: any) => kind === 'CustomResourceDefinition';
    const own = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'own' } };
    const chart = chartOf([own, ...objects.filter((object) => !isCrd(object))]);
    // Without server-side apply, Helm 4 writes as Helm 3 does.
    for (const line of [
      `install crds ${chartOf(objects.filter(isCrd))}`,
      `install knative ${chart} --server-side=false`,
    ])
      expect(await helm(line)).toMatchObject({ exitCode: 0 });
    await available();
    await eventually(
      'the second revision is in',
      async () => (await helm(`upgrade knative ${chart}`)).exitCode === 0,
    );
    const [before, replicaSets, yaml] = await Promise.all([
      read(objects),
      bed.names('replicasets'),
      described(),
    ]);

    const { stderr } = await bed.succeed(['apply', '--adopt-from', 'helm'], yaml);
    expect(stderr).toContain('default/knative keeps ConfigMap own');
    expect(metadataOf(await read(objects))).not.toMatch(/helm/i);
    expect((await helm(`upgrade knative ${chart}`)).stderr).toContain('invalid ownership metadata');
    for (const line of ['rollback knative 1', `upgrade crds ${chartOf([])}`, 'uninstall knative crds'])
      expect(await helm(line)).toMatchObject({ exitCode: 0 });
    expect(await bed.cluster.api.get('configmaps', 'default/own')).toBeUndefined();
    const after = await read(objects);
    expect(uidsOf(after)).toEqual(uidsOf(before));
    expect(metadataOf(after)).not.toContain('deletionTimestamp');
    expect(await bed.names('replicasets')).toEqual(replicaSets);
    expect((await bed.succeed(['diff'], yaml)).stdout).toContain('No changes');
  });

  test('from a distribution keeps every added field, gains no object, and changes just what the plan says', async () => {
    await bed.empty();
    const isLeftOut = ({ metadata }: any) => metadata.name === 'webhook-pdb';
    const objects = officialObjects('1.22.0').filter((object) => !isLeftOut(object));
    const draws = fc.sample(fc.tuple(fc.stringMatching(/^x[a-z]{6}$/), fc.nat(255)), {
      seed: 15,
      numRuns: objects.length,
      unbiased: true,
    });
    const added = objects.flatMap((object, index) => {
      const [word, bits] = draws[index];
      return [...ADDITIONS.any(word), ...(ADDITIONS[object.kind]?.(word) ?? [])]
        .filter((_, bit) => bits & (1 << bit))
        .map(([path, value]) => ({ name: nameOf(setAt(object, path, value)), path, value }));
    });
    const view = objects.find(({ metadata }) => metadata.name === 'knative-serving-namespaced-view');
    delete view.metadata.labels['rbac.authorization.k8s.io/aggregate-to-view'];
    await bed.cluster.api.patch('nodes', (await bed.names('nodes'))[0], {
      metadata: { labels: { 'kubernetes.io/os': 'linux' } },
    });
    const apply = (wanted: any[]) =>
      eventually('they are admitted', () =>
        bed.cluster.kubectl(['apply', '--validate=false', '-f', '-'], toYamlStream(wanted)),
      );
    await apply(objects.filter(({ apiVersion }) => !apiVersion.includes('knative')));
    await available();
    await apply(objects.filter(({ apiVersion }) => apiVersion.includes('knative')));
    await bed.cluster.kubectl(['annotate', 'serviceaccount', 'controller', 'example.com/by=hand', '-n', NS]);
    const [before, replicaSets, yaml] = await Promise.all([
      read(objects),
      bed.names('replicasets'),
      described(),
    ]);

    const report = JSON.parse((await bed.succeed(['apply', '--adopt', '-o', 'json'], yaml)).stdout as string);
    const after = await read(objects);
    expect(added.length).toBeGreaterThan(60);
    expect(
      added.map(({ name, path }) => ({ name, path, value: valueAt(after.get(name), path) })),
    ).toMatchObject(added);
    expect(after.get(nameOf(view)).metadata.labels).not.toHaveProperty([
      'rbac.authorization.k8s.io/aggregate-to-view',
    ]);
    expect(await bed.names('poddisruptionbudgets')).not.toContain('webhook-pdb');
    expect([await bed.names('replicasets'), report.warnings]).toEqual([replicaSets, []]);

    const planned = report.changes.flatMap(({ kind, name, namespace, fields }: any) =>
      fields.map(({ path }: any) => `${nameOf({ kind, metadata: { name, namespace } } as any)} ${path}`),
    );
    const happened = [...after].flatMap(([name, object]) =>
      changedFields(before.get(name), object).map(({ path }) => `${name} ${formatFieldPath(path)}`),
    );
    expect(planned.sort()).toEqual(happened.sort());
    expect((await bed.succeed(['diff'], yaml)).stdout).toContain('No changes');
  });
});
