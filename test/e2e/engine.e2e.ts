import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { describeUnless } from '../support/skip.js';
import { HELLO, inCluster, json, kubectl, NAMESPACE, read, settings } from './cluster.js';
import { ENGINES, type Engine } from './engines.js';
import { serveRepository, type Repository } from './git-server.js';
import { until } from './until.js';

const { from, to } = settings;
const SERVING = '--namespace=knative-serving';

const HELMS_OWN = /helm\.sh\/|\/managed-by|config\.webhook.*failurePolicy/;

const own = (apiVersion: string, kind: string, name: string, fields: object) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: NAMESPACE },
  ...fields,
});

/** The claim and the load balancer stay pending, and must hold up nothing. */
const withPassword = (password: string) => ({
  manifests: [
    own('v1', 'Secret', 'used', { stringData: { password } }),
    own('v1', 'Secret', 'unused', { stringData: { password } }),
    own('v1', 'PersistentVolumeClaim', 'data', {
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Mi' } } },
    }),
    own('v1', 'Service', 'balanced', { spec: { type: 'LoadBalancer', ports: [{ port: 80 }] } }),
    own('serving.knative.dev/v1', 'Service', 'hello', {
      spec: {
        template: { spec: { containers: [{ image: HELLO, envFrom: [{ secretRef: { name: 'used' } }] }] } },
      },
    }),
  ],
});

async function expectServing(version: string) {
  await kubectl(['rollout', 'status', SERVING, 'deployments', '--timeout=5m']);
  expect((await read(SERVING, 'deployment/activator')).metadata.labels['app.kubernetes.io/version']).toBe(
    version,
  );
  await kubectl(['wait', 'ksvc/hello', '--for=condition=Ready', '--timeout=5m']);
  expect(await inCluster('wget -q -O - "$1"', (await read('ksvc/hello')).status.address.url)).toContain(
    'Hello',
  );
}

/** A write that changes an object raises its generation, or where it has none its resource version. */
async function versions() {
  const kinds =
    'crds,configmaps,secrets,services,deployments,jobs,clusterroles,mutatingwebhookconfigurations,validatingwebhookconfigurations,ksvc';
  const { items } = await read(kinds, '--all-namespaces', '--selector=cdk8s-knative/component');
  return Object.fromEntries(
    items.map(({ kind, metadata }) => [
      `${kind}/${metadata.name}`,
      [metadata.uid, metadata.generation ?? metadata.resourceVersion],
    ]),
  );
}

// The tests are the steps of one install's life, on a cluster that has no Knative. The last leaves what a removal keeps.
describeUnless(settings.engine ? undefined : 'E2E_ENGINE is not set')(
  `an install by ${settings.engine}`,
  () => {
    let repository: Repository;
    let engine: Engine;
    beforeAll(async () => {
      repository = await serveRepository(settings.gitAddress);
      engine = ENGINES[settings.engine!](repository);
    });
    afterAll(() => repository.stop());

    test('serves, although a claim and a load balancer stay pending', async () => {
      await engine.publish(from, withPassword('first'));
      await expectServing(from);
      expect((await read('service/balanced')).status.loadBalancer).toEqual({});
    });

    test('is left alone by three reconciliations, and `diff` agrees', async () => {
      const before = await versions();
      for (let round = 0; round < 3; round++) await engine.reconcile();
      expect(await versions()).toEqual(before);
      // Over Helm, `diff` shows what a takeover would change.
      const isHelm = settings.engine === 'helm';
      const { changes } = await json(['diff'], isHelm ? 1 : 0);
      const paths = changes.flatMap(({ name, fields }) => fields?.map(({ path }) => path) ?? name);
      expect(paths.filter((path) => !(isHelm && HELMS_OWN.test(path)))).toEqual([]);
    });

    test('takes an upgrade with its Jobs, and a changed Secret', async () => {
      await engine.publish(to, withPassword('second'));
      await expectServing(to);
      expect(atob((await read('secret/used')).data.password)).toBe('second');
      // Helm deletes a hook that has succeeded.
      const job = `storage-version-migration-serving-${to.replaceAll('.', '-')}`;
      await until(async () => {
        const { items } = await read(
          SERVING,
          'events',
          `--field-selector=involvedObject.name=${job},reason=Completed`,
        );
        return items.length > 0 ? undefined : `${job} has not completed`;
      });
    });

    test('mends a dead webhook, together with a ConfigMap that it validates', async () => {
      const patch = {
        target: { kind: 'Deployment', name: 'webhook' },
        merge: { spec: { template: { spec: { nodeSelector: { absent: 'true' } } } } },
      };
      const webhookPods = [SERVING, 'pods', '--selector=app=webhook'];
      const { metadata: running } = (await read(...webhookPods)).items.find(
        ({ metadata }) => !metadata.deletionTimestamp,
      );
      await engine.publish(to, { ...withPassword('second'), patches: [patch] }, { isBroken: true });
      await until(async () =>
        (await read(...webhookPods)).items.some(({ spec }) => spec.nodeSelector?.absent)
          ? undefined
          : 'no broken pod',
      );
      await kubectl(['delete', SERVING, `replicaset/${running.ownerReferences[0].name}`]);
      await kubectl([
        'wait',
        SERVING,
        'deployment/webhook',
        '--for=condition=Available=false',
        '--timeout=2m',
      ]);

      await engine.publish(to, {
        ...withPassword('second'),
        config: { autoscaler: { 'stable-window': '70s' } },
      });
      await expectServing(to);
      expect((await read(SERVING, 'configmap/config-autoscaler')).data['stable-window']).toBe('70s');
    });

    test('is removed, but for the Service, its Secret and the claim', async () => {
      const kept = async () =>
        (await read('ksvc/hello', 'secret/used', 'pvc/data')).items.map(({ metadata }) => [
          metadata.uid,
          metadata.deletionTimestamp,
        ]);
      const before = await kept();
      await engine.remove();
      await until(async () => kubectl(['get', SERVING, 'deployments', '--output=name']));
      expect(await kubectl(['get', 'secret/unused', 'service/balanced', '--ignore-not-found'])).toBe('');
      expect(await kept()).toEqual(before);
    });
  },
);
