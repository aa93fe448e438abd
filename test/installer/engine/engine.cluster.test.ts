import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { eventually, knativeService, noControlPlane } from '../../support/cluster/index.js';
import { folderWith } from '../../support/files.js';
import { inventoryOf, KOURIER, NS } from '../../support/installs.js';
import { KNATIVE_SERVICES, useCluster } from '../../support/lifecycle.js';
import { describeUnless } from '../../support/skip.js';
import { timedOut } from '../../support/timed-out.js';
import { editsOf, SAMPLES } from './edits.js';

const object = (kind: string, name: string, rest: any = {}, apiVersion = 'v1') => ({
  apiVersion,
  kind,
  ...rest,
  metadata: { name, namespace: 'default', ...rest.metadata },
});
const CLAIM = object('PersistentVolumeClaim', 'data', {
  spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
});
const secret = (stringData: object) => object('Secret', 'credentials', { stringData });
const app = (name: string, container: object = {}) =>
  object(
    'Service',
    name,
    { spec: { template: { spec: { containers: [{ image: 'example.com/a:1', ...container }] } } } },
    'serving.knative.dev/v1',
  );
const withSecret = { envFrom: [{ secretRef: { name: 'credentials' } }] };
const config = (manifests: object[] = []) => JSON.stringify({ ...KOURIER, domain: 'example.com', manifests });

/** A folder of apps. Each call of the result writes it anew, and gives its flags. */
function folder() {
  const path = folderWith();
  return (...objects: object[]) => {
    writeFileSync(join(path, 'apps.yaml'), objects.map((each) => `---\n${JSON.stringify(each)}\n`).join(''));
    return ['--dist', path];
  };
}

describeUnless(noControlPlane())('the engine', () => {
  const bed = useCluster();
  const installed = bed.state(bed.empty, () => bed.succeed(['apply', '--skip-image-proof'], config()));
  const get = (resource: string, name: string) => bed.cluster.api.get(resource, `default/${name}`);
  const isThere = async (resource: string, name: string) => {
    const live = await get(resource, name);
    return live !== undefined && !live.metadata.deletionTimestamp;
  };
  const report = async (args: string[], yaml?: string, env?: object) =>
    JSON.parse((await bed.run(['diff', '-o', 'json', ...args], yaml, env)).stdout as string);

  describe('never deletes data', () => {
    test('a claim and a mounted Secret that leave manifests stay, and the claim can move to a folder', async () => {
      await installed();
      await bed.succeed(['apply'], config([CLAIM, secret({ a: 'b' }), object('ConfigMap', 'notes')]));
      const pod = object('Pod', 'db', {
        spec: { containers: [{ name: 'db', image: 'example.com/db:1', ...withSecret }] },
      });
      await bed.cluster.api.create(pod);

      const { stderr } = await bed.succeed(['apply'], config());
      expect(stderr).toContain('Deletes ConfigMap default/notes');
      expect(stderr).toContain('Disowns PersistentVolumeClaim default/data');
      expect(stderr).toContain('Secret default/credentials stays: Pod default/db uses it');
      expect([
        await isThere('persistentvolumeclaims', 'data'),
        await isThere('secrets', 'credentials'),
      ]).toEqual([true, true]);

      await bed.cluster.api.delete('pods', 'default/db');
      expect((await bed.succeed(['apply'], config())).stderr).toContain('Deletes Secret default/credentials');
      expect(await isThere('secrets', 'credentials')).toBe(false);

      const apps = folder();
      await bed.succeed(['apply', ...apps(app('shop'), CLAIM)]);
      await bed.succeed(['apply', '--prune', '--delete-data', ...apps(app('shop'))]);
      expect(await isThere('persistentvolumeclaims', 'data')).toBe(false);
    });

    test('an uninstall keeps what was adopted and what takes traffic, and a reinstall takes them back', async () => {
      await installed();
      await bed.cluster.api.create(CLAIM);
      await bed.cluster.api.create(object('Secret', 'theirs', { data: { a: 'Yg==' } }));
      const all = config([
        CLAIM,
        object('Secret', 'theirs', { data: { a: 'Yg==' } }),
        secret({ a: 'b' }),
        app('shop', withSecret),
      ]);
      await bed.succeed(['apply', '--adopt'], all);

      const { stderr } = await bed.succeed(['uninstall', '--stop-traffic']);
      expect(stderr).toMatch(/- Deployment knative-serving\/activator[^]*1 Knative Service will stay/);
      expect(stderr).toContain('Secret default/theirs stays: it was there before us');
      const kept = [
        ['persistentvolumeclaims', 'data'],
        ['secrets', 'theirs'],
        ['secrets', 'credentials'],
        [KNATIVE_SERVICES, 'shop'],
      ] as const;
      for (const [resource, name] of kept)
        expect([name, await isThere(resource, name)]).toEqual([name, true]);
      await bed.succeed(['apply', '--skip-image-proof'], all);
    });

    test('a kind stays listable when its conversion webhook goes', async () => {
      await installed();
      const schema = { openAPIV3Schema: { type: 'object' } };
      const clientConfig = { service: { namespace: 'default', name: 'converter' } };
      const crd = {
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: { name: 'things.example.com' },
        spec: {
          group: 'example.com',
          scope: 'Namespaced',
          names: { kind: 'Thing', plural: 'things' },
          versions: ['v1', 'v2'].map((name) => ({ name, schema, served: true, storage: name === 'v1' })),
          conversion: { strategy: 'Webhook', webhook: { conversionReviewVersions: ['v1'], clientConfig } },
        },
      };
      await bed.succeed(
        ['apply'],
        config([crd, object('Service', 'converter', { spec: { ports: [{ port: 443 }] } })]),
      );
      await bed.cluster.api.apply(object('Thing', 'one', {}, 'example.com/v1'));
      await bed.succeed(['apply'], config());
      const { spec } = await bed.cluster.api.get('customresourcedefinitions', crd.metadata.name);
      expect(spec).toMatchObject({
        conversion: { strategy: 'None' },
        versions: [{ served: true }, { served: false }],
      });
      expect(await bed.cluster.kubectl(['get', '--raw', '/apis/example.com/v1/things'])).toContain('"one"');
    });
  });

  describe('judges drift', () => {
    test('whatever was removed from the install, changed in it or added to it, and by any client', async () => {
      await installed();
      const patch = (target: string, type: string, body: object) =>
        bed.cluster.kubectl([
          'patch',
          ...target.split(' '),
          `--type=${type}`,
          '--field-manager=OpenAPI-Generator',
          '-p',
          JSON.stringify(body),
        ]);
      const container = '/spec/template/spec/containers/0';
      await patch(`-n ${NS} deployment/activator`, 'json', [
        { op: 'remove', path: `${container}/securityContext/allowPrivilegeEscalation` },
      ]);
      await patch(`-n ${NS} deployment/controller`, 'json', [
        { op: 'add', path: `${container}/env/-`, value: { name: 'EXTRA', value: '1' } },
        { op: 'add', path: `${container}/args`, value: ['--extra'] },
        { op: 'add', path: '/spec/template/spec/volumes', value: [{ name: 'extra', emptyDir: {} }] },
      ]);
      await patch('validatingwebhookconfiguration/validation.webhook.serving.knative.dev', 'json', [
        { op: 'replace', path: '/webhooks/0/failurePolicy', value: 'Ignore' },
      ]);
      await patch(`-n ${NS} configmap/config-domain`, 'merge', {
        data: { 'other.example': '' },
        metadata: { labels: { team: 'a' } },
      });

      const pod = 'spec.template.spec';
      const paths = ({ changes }: any) =>
        changes.flatMap(({ fields }: any) => fields.map(({ path }: any) => path)).sort();
      const expected = [
        'data["other.example"]',
        `${pod}.containers[name=activator].securityContext.allowPrivilegeEscalation`,
        `${pod}.containers[name=controller].args`,
        `${pod}.containers[name=controller].env[name=EXTRA]`,
        `${pod}.volumes[name=extra]`,
        'webhooks[name=validation.webhook.serving.knative.dev].failurePolicy',
      ];
      const reader = await bed.cluster.restrictedUser([
        { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] },
      ]);
      expect(paths(await report([], config()))).toEqual(expected);
      const read = await report([], config(), reader);
      expect([paths(read), read.warnings]).toEqual([
        expected,
        [expect.stringContaining('cannot tell exactly')],
      ]);

      expect(await bed.refuse(['apply'], config())).toContain('OpenAPI-Generator set it');
      await bed.succeed(['apply', '--force-conflicts'], config());
      expect(await report([], config(), reader)).toMatchObject({ changed: false, warnings: [] });
      expect((await bed.cluster.api.get('configmaps', `${NS}/config-domain`)).metadata.labels.team).toBe('a');
    });

    test('as kubectl diff does, after random edits of the objects and of the input', async () => {
      await installed();
      const { api } = bed.cluster;
      const owner = ['--owner', 'random'];
      const annotations = { 'cdk8s-knative/owner': 'random' };
      const cases = fc
        .sample(fc.tuple(fc.nat(), fc.constantFrom('live', 'input', 'both')), { seed: 20, numRuns: 90 })
        .map(([pick, side], index) => {
          const sample: any = SAMPLES[index % SAMPLES.length];
          const applied = {
            ...sample,
            metadata: { ...sample.metadata, name: `x${index}`, namespace: 'default', annotations },
          };
          const edits = editsOf(applied);
          return { applied, side, edit: edits[pick % edits.length]! };
        });
      const apps = folder();
      await bed.succeed(['apply', ...owner, ...apps(app('shop'), ...cases.map(({ applied }) => applied))]);

      const inputs = [];
      for (const { applied, side, edit } of cases) {
        const isValid = (attempt: Promise<unknown>) =>
          attempt.then(
            () => true,
            () => false,
          );
        const path = `${applied.apiVersion === 'v1' ? '/api' : '/apis'}/${applied.apiVersion}/namespaces/default/${applied.kind.toLowerCase()}s`;
        const tried = { ...edit(applied), metadata: { ...applied.metadata, name: 'tried' } };
        const isTaken = await isValid(api.request('POST', `${path}?dryRun=All`, tried));
        if (isTaken && side !== 'input') {
          const live = await api.request('GET', `${path}/${applied.metadata.name}`);
          await isValid(api.update(edit(live), { manager: 'a-person' }));
        }
        inputs.push(isTaken && side !== 'live' ? edit(applied) : applied);
      }

      const flags = [...owner, ...apps(...inputs, app('shop'))];
      const theirs = await bed.cluster.tryKubectl(
        ['diff', '--server-side', '--force-conflicts', '--field-manager=cdk8s-knative', '-f', '-'],
        JSON.stringify({ apiVersion: 'v1', kind: 'List', items: inputs }),
      );
      expect(theirs.stderr).toBe('');
      const expected = [...String(theirs.stdout).matchAll(/^diff .*\.(x\d+)$/gm)]
        .map(([, name]) => name)
        .sort();
      const names = ({ changes }: any) => changes.map(({ name }: any) => name).sort();
      expect([expected.length > 20, expected.length < 80]).toEqual([true, true]);
      expect(names(await report(flags))).toEqual(expected);
      // Someone who may only read can see too much, and never too little.
      const reader = await bed.cluster.restrictedUser([
        { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] },
      ]);
      expect(names(await report(flags, undefined, reader))).toEqual(expect.arrayContaining(expected));

      await bed.succeed(['apply', '--force-conflicts', ...flags]);
      expect(names(await report(flags))).toEqual([]);
    });
  });

  describe('knows whose an object is', () => {
    test('also one that has only a name, and one that an earlier version applied', async () => {
      await installed();
      const [bare, old] = [object('ConfigMap', 'bare'), object('ConfigMap', 'old')];
      for (const each of [old, app('shop'), secret({ a: 'b' })])
        await bed.cluster.api.apply(each, { manager: 'cdk8s-knative' });
      const apps = folder();
      await bed.succeed(['diff', ...apps(app('shop'), old, secret({ a: 'b' }))]);
      const flags = apps(app('shop'), old, secret({ a: 'b' }), bare);
      await bed.succeed(['apply', ...flags]);
      expect((await bed.cluster.audit(() => bed.succeed(['apply', ...flags]))).writes).toEqual([]);
    });

    test("another folder's apply is a conflict, and its prune deletes nothing of ours", async () => {
      await installed();
      const [ours, theirs] = [folder(), folder()];
      await bed.succeed(['apply', ...ours(app('api'), secret({ ours: '1' }))]);
      const rival = theirs(app('api', { image: 'example.com/b:1' }), secret({ theirs: '1' }));
      expect(await bed.refuse(['apply', '--adopt', ...rival])).toMatch(
        /Service default\/api belongs to the folder [^]*--force-conflicts/,
      );

      await bed.succeed(['apply', '--force-conflicts', ...theirs(app('api', { image: 'example.com/b:1' }))]);
      await bed.succeed(['apply', '--prune', ...ours(app('other'), secret({ ours: '1' }))]);
      expect(await bed.names(KNATIVE_SERVICES)).toEqual(['api', 'other']);
    });

    test("an app that leaves a team's folder is named until it is pruned", async () => {
      await installed();
      const { api } = bed.cluster;
      await api.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'second' } });
      const env = await bed.cluster.restrictedUser([]);
      for (const namespace of ['default', 'second'])
        await bed.cluster.kubectl([
          'create',
          'rolebinding',
          'team',
          '-n',
          namespace,
          '--clusterrole=admin',
          '--group=system:authenticated',
        ]);
      const apps = folder();
      const blog = { ...app('blog'), metadata: { name: 'blog', namespace: 'second' } };
      await bed.succeed(
        ['apply', ...apps(app('shop'), blog, app('wiki', withSecret), secret({ a: 'b' }))],
        undefined,
        env,
      );

      const flags = apps(app('shop'));
      for (const command of ['apply', 'diff', 'apply'])
        expect((await bed.succeed([command, ...flags], undefined, env)).stdout).toMatch(
          /--prune[^]*Service second\/blog/,
        );
      expect(await bed.names(KNATIVE_SERVICES)).toEqual(['blog', 'shop', 'wiki']);

      const { stderr } = await bed.succeed(['apply', '--prune', ...flags], undefined, env);
      expect(stderr).toContain('Deletes Service second/blog');
      expect([await bed.names(KNATIVE_SERVICES), await isThere('secrets', 'credentials')]).toEqual([
        ['shop'],
        false,
      ]);
      expect(await report(flags, undefined, env)).toMatchObject({ changed: false, left: [], warnings: [] });
      expect(await bed.names('configmaps', { namespace: 'second' })).toEqual(['kube-root-ca.crt']);
    });
  });

  describe('is ready only when all is', () => {
    test('an app beside Knative fails apply and status, and the install is settled all the same', async () => {
      await installed();
      const outcome = { status: 'False', reason: 'RevisionMissing', message: 'no such image' } as const;
      bed.cluster.knative.setOutcome({ name: 'shop' }, outcome);
      const yaml = config([knativeService('shop')]);
      const { exitCode, stderr } = await timedOut(bed.run(['apply'], yaml), 'no such image');
      expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/not ready after[^]*default\/shop/)]);
      expect((await inventoryOf(bed.cluster)).state).toBe('ready');
      expect(await bed.status()).toMatchObject({
        ready: false,
        notReadyObjects: [expect.stringContaining('no such image')],
      });
      await bed.succeed(['apply', '--ignore-service', 'default/shop'], yaml);
    });

    test('a StatefulSet that replaces its pods only by hand does not hold it up', async () => {
      await installed();
      const labels = { app: 'db' };
      const set = (image: string) =>
        object(
          'StatefulSet',
          'db',
          {
            spec: {
              selector: { matchLabels: labels },
              updateStrategy: { type: 'OnDelete' },
              template: { metadata: { labels }, spec: { containers: [{ name: 'db', image }] } },
            },
          },
          'apps/v1',
        );
      await bed.succeed(['apply'], config([set('example.com/db:1')]));
      expect((await bed.succeed(['apply'], config([set('example.com/db:2')]))).stderr).toContain(
        'keeps 1 pod of an earlier template',
      );
      await eventually('status is ready', async () => (await bed.status()).ready);
    });
  });
});
