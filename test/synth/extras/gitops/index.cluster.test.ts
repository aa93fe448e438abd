import { join } from 'node:path';
import { beforeAll, beforeEach, expect, test } from '@jest/globals';
import { execa } from 'execa';
import { canonicalQuantity } from '../../../../constructs/base/gitops/stored-form.js';
import { keyOf, nameOf } from '../../../../core/manifest.js';
import { parseManifests, toYamlStream } from '../../../../core/yaml.js';
import { type Cluster, eventually, noControlPlane } from '../../../support/cluster/index.js';
import { folderWith } from '../../../support/files.js';
import { condaProgram } from '../../../support/programs.js';
import { useCluster } from '../../../support/lifecycle.js';
import { reducedIstio } from '../../../support/reduced.js';
import { describeUnless } from '../../../support/skip.js';
import { noUpstream, upstreamPath, upstreamVersions } from '../../../support/upstream.js';
import { applyAs, readBack } from './engine.js';
import { underEngine, withIstio } from './support.js';

const OTHERS = [
  `ingress: {provider: contour, contour: {manifest: {source: ${upstreamPath('net-contour/1.22.0/contour.yaml')}}}}`,
  `tls: {selfSigned: true, certManager: {install: manifest, manifest: {source: ${upstreamPath('cert-manager/1.18.0/cert-manager.yaml')}}}}`,
  'domain: apps.example.com',
  'guardrails: {namespaces: [guarded], defaults: {limits: {cpu: 0.5, ephemeral-storage: 1024Mi}}, quota: {requests: {cpu: 8000m}}}',
];

const kustomize = condaProgram('kustomize');

describeUnless(
  noControlPlane(),
  noUpstream,
  kustomize.missing,
)('on a real control plane', () => {
  const settingsWith = (istio: string) => [withIstio(istio), 'extensions: {hpa: true}'];
  const settings = settingsWith(upstreamPath('net-istio', '1.22.0', 'istio.yaml'));
  let cluster: Cluster;
  const bed = useCluster();
  beforeAll(() => void (cluster = bed.cluster));
  beforeEach(bed.empty);

  /** Every object as it is stored, but for who manages its fields and what its controller reports. */
  async function stored(objects: any[]) {
    const items = await readBack(cluster.api, objects);
    return Object.fromEntries(
      items.map(({ status, metadata: { resourceVersion, managedFields, ...metadata }, ...rest }: any) => [
        nameOf({ ...rest, metadata }),
        { ...rest, metadata },
      ]),
    );
  }

  // First, since it leaves little to restore.
  test('quantities are written as the API server stores them', async () => {
    const forms = ['m', '', 'k', 'M', 'G', 'Ki', 'Mi', 'Gi', 'e3', 'e-3'];
    const given = ['0', '1', '0.5', '1.5', '0.1', '1000', '1024', '1500', '2048'].flatMap((digits) =>
      forms.map((form) => digits + form),
    );
    const hard = Object.fromEntries(
      given.map((quantity, index) => [`requests.hugepages-${index + 1}Mi`, quantity]),
    );
    const quota = await cluster.api.create({
      apiVersion: 'v1',
      kind: 'ResourceQuota',
      metadata: { name: 'forms', namespace: 'default' },
      spec: { hard },
    });
    expect(given.map(canonicalQuantity)).toEqual(
      Object.keys(hard).map((resource) => quota.spec.hard[resource]),
    );
  });

  test.each([
    ['flux', 'flux', 'flux-system', ['flux.yaml']],
    ['argocd', 'argo-cd', 'argocd', ['application.yaml', 'application-set.yaml']],
  ] as const)(
    "%s's CRDs accept the generated objects under strict validation",
    async (engine, project, namespace, names) => {
      await cluster.kubectl([
        'apply',
        '--server-side',
        '-f',
        upstreamPath(project, upstreamVersions(project)[0]!, 'crds.yaml'),
      ]);
      await cluster.kubectl(['create', 'namespace', namespace]);
      const objects = names.flatMap((await underEngine(engine, ...settingsWith(reducedIstio()))).read);
      const create = (each: any[]) =>
        cluster.kubectl(
          ['create', '--validate=strict', '--dry-run=server', '-o', 'name', '-f', '-'],
          toYamlStream(each),
        );
      expect((await eventually('the kinds are served', () => create(objects))).split('\n')).toHaveLength(
        objects.length,
      );
      await expect(create([{ ...objects[0], spec: { ...objects[0].spec, misspelt: true } }])).rejects.toThrow(
        /misspelt/,
      );
    },
  );

  test.each(Object.entries({ Istio: settings, 'Contour, cert-manager and guardrails': OTHERS }))(
    "with %s, applied as Flux would, it gets ready, and another manager's apply changes nothing",
    async (title, lines) => {
      const { files, objects, read } = await underEngine('flux', ...lines);
      const repository = folderWith(
        Object.fromEntries(Object.entries(files).map(([path, text]) => [`knative/prod/${path}`, text])),
      );
      const built = [];
      for (const { spec } of read('flux.yaml')) {
        const phase = parseManifests(
          (await execa(kustomize.path, ['build', join(repository, spec.path)])).stdout,
          spec.path,
        );
        built.push(...phase);
        await eventually(`${spec.path} applies`, () =>
          applyAs(cluster.api, 'kustomize-controller', phase, { force: true }).then(() => true),
        );
        for (const { kind, name, namespace } of spec.healthChecks ?? []) {
          await eventually(`${name} is healthy`, async () => {
            const { status } = await cluster.api.get(`${kind.toLowerCase()}s`, `${namespace}/${name}`);
            return status.availableReplicas ?? status.numberReady ?? status.succeeded;
          });
        }
      }
      expect(built.map(keyOf).sort()).toEqual(objects.map(keyOf).sort());

      const before = await eventually('the controllers have filled in their fields', async () => {
        const all = await stored(objects);
        const isFilled = (object: any) =>
          (object.webhooks ?? []).every(({ clientConfig, rules }: any) => clientConfig.caBundle && rules) &&
          (object.kind !== 'Secret' || object.data) &&
          (object.metadata.name !== 'knative-serving-admin' || object.rules);
        return Object.values(all).every(isFilled) && all;
      });
      await applyAs(cluster.api, `another with ${title}`, objects);
      expect(await stored(objects)).toEqual(before);
    },
  );
});
