import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { formatFieldPath } from '../../../../core/field-path.js';
import { keyOf, nameOf } from '../../../../core/manifest.js';
import { parseManifests } from '../../../../core/yaml.js';
import { describeAbsent } from '../../../../installer/adopt/read-install/absent.js';
import { carriedFields } from '../../../../installer/adopt/read-install/carried.js';
import { Draft } from '../../../../installer/adopt/read-install/draft.js';
import { fieldsLeftAlone } from '../../../../installer/adopt/fields.js';
import { asWritten } from '../../../../installer/adopt/read-install/defaults.js';
import { describeUnless } from '../../../support/skip.js';
import { edited, installationOf, liveObject } from '../../../support/survey.js';
import { EVENTING_OFFICIAL } from '../../../support/third-party.js';
import { noUpstream, upstreamPath } from '../../../support/upstream.js';

const binding = (metadata: object, ...subjects: string[]) => ({
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRoleBinding',
  metadata: { name: 'a', ...metadata },
  subjects: subjects.map((name) => ({ kind: 'Group', name })),
});

test("what adoption would overwrite or add is carried, and what it leaves alone or is a controller's is not", () => {
  const modelled = binding({ labels: { changed: 'a', removed: 'a', 'app.kubernetes.io/version': '1' } }, 'a');
  const applied = binding(
    { labels: { changed: 'b', added: 'a', 'app.kubernetes.io/version': '2' } },
    'a',
    'b',
  );
  const live = edited(liveObject(applied, 'helm'), { more: 'a' }, 'a-controller');
  expect(carriedFields(modelled, live).map(formatFieldPath).sort()).toEqual([
    'metadata.labels.changed',
    'metadata.labels.removed',
    'subjects[name=b]',
  ]);
});

test("the API server's defaults in a StatefulSet and a conversion webhook are no settings", () => {
  const defaults = {
    serviceName: '',
    podManagementPolicy: 'OrderedReady',
    updateStrategy: { type: 'RollingUpdate', rollingUpdate: { partition: 0 } },
    persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Retain', whenScaled: 'Retain' },
  };
  expect(asWritten(defaults, {})).toEqual({});
  const crd = (service: object) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'a' },
    spec: { conversion: { webhook: { clientConfig: { service: { name: 'a', ...service } } } } },
  });
  const carried = (port: number) => carriedFields(crd({}), liveObject(crd({ port }), 'helm'));
  expect([carried(443).length, carried(8443).length]).toEqual([0, 1]);
});

describeUnless(noUpstream)('the official files', () => {
  test('have nothing to carry, and nothing to leave alone', async () => {
    const source = upstreamPath('eventing', '{version}', '{file}');
    const { objects } = await installationOf({
      ingress: { provider: 'istio', version: '1.22.0', istio: { install: 'existing' } },
      extensions: { hpa: true },
      eventing: { version: '1.22.2', manifest: { source } },
    });
    const official = [
      upstreamPath('serving', '1.22.0', 'serving-core.yaml'),
      upstreamPath('serving', '1.22.0', 'serving-hpa.yaml'),
      upstreamPath('net-istio', '1.22.0', 'net-istio.yaml'),
      ...['eventing-core', 'in-memory-channel', 'mt-channel-broker'].map((name) =>
        upstreamPath('eventing', '1.22.2', `${name}.yaml`),
      ),
    ].flatMap((file) => parseManifests(readFileSync(file, 'utf8'), file));
    const pairs = official.flatMap((object) => {
      const modelled = objects.find((each) => keyOf(each) === keyOf(object));
      // The API server stores no null.
      const stored = JSON.parse(JSON.stringify(object), (_, value) => value ?? undefined);
      return modelled ? [{ modelled, live: liveObject(stored, 'kubectl') }] : [];
    });
    expect(pairs.length).toBeGreaterThan(150);
    const found = pairs.flatMap(({ modelled, live }) =>
      [...carriedFields(modelled, live), ...fieldsLeftAlone(live, modelled)].map(
        (path) => `${nameOf(live)} ${formatFieldPath(path)}`,
      ),
    );
    expect(found).toEqual([]);
  });
});

describeUnless(noUpstream)('Eventing that was installed without its post-install file', () => {
  test("gets the migration Job's rights, while what else it lacks stays out", async () => {
    const config = { version: '1.22.0', ingress: { provider: 'kourier' }, eventing: EVENTING_OFFICIAL };
    const draft = await Draft.begin(installationOf, config as any, []);
    const live = draft.objects.filter(
      ({ metadata }) => !/post-install|^source-observer$/.test(metadata.name),
    );
    await draft.read({
      getAll: async () => new Map(live.map((each) => [keyOf(each), liveObject(each)])),
    } as any);
    await describeAbsent(draft);
    expect(draft.config.patches).toMatchObject([{ target: { name: 'source-observer' }, delete: true }]);
    expect(draft.absent.map(({ kind }) => kind).sort()).toEqual([
      'ClusterRole',
      'ClusterRoleBinding',
      'ServiceAccount',
    ]);
  });
});
