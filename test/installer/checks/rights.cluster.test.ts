import { expect, test } from '@jest/globals';
import { App, Chart } from 'cdk8s';
import { ConfigMap, k8s } from 'cdk8s-plus-27';
import { join } from 'node:path';
import { rbac } from '../../../api/index.js';
import { KnativeApp } from '../../../constructs/index.js';
import { cli } from '../../support/cli.js';
import { knativeService, noControlPlane } from '../../support/cluster/index.js';
import { folderWith } from '../../support/files.js';
import { configFile, KOURIER, NS } from '../../support/installs.js';
import { useCluster } from '../../support/lifecycle.js';
import { reducedFolder } from '../../support/reduced.js';
import { describeUnless } from '../../support/skip.js';
import { timedOut } from '../../support/timed-out.js';
import { noUpstream } from '../../support/upstream.js';

const own = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'own', namespace: NS } };
const secret = { ...own, stringData: { a: 'b' } };
const CONFIG = {
  ...KOURIER,
  ingress: { provider: 'kourier', service: { type: 'NodePort', nodePorts: { http: 30080 } } },
  podSecurity: 'restricted',
  manifests: [secret],
  guardrails: { namespaces: ['team'] },
};
let eventingFolder: string | undefined;

function input(changes: object = {}) {
  const source = join((eventingFolder ??= reducedFolder('eventing/1.22.2')), '{file}');
  return ['--config', configFile({ ...CONFIG, eventing: { manifest: { source } }, ...changes })];
}

function folderOf(names: string[], more?: (chart: Chart) => unknown) {
  const app = new App({ outdir: folderWith() });
  const chart = new Chart(app, 'apps', { namespace: 'team' });
  more?.(chart);
  for (const name of names)
    new KnativeApp(chart, name, { metadata: { name }, image: `example.com/${name}:1` });
  app.synth();
  return ['--dist', app.outdir, '--owner', 'team'];
}

describeUnless(noControlPlane(), noUpstream)('the roles that rbac prints', () => {
  const bed = useCluster();

  /** The environment of a user who has these roles, and those of earlier calls. */
  async function granted(...flags: string[]) {
    const env = await bed.cluster.restrictedUser();
    const { stdout } = await cli(['rbac', '--user=restricted', ...flags], { env });
    await bed.cluster.kubectl(['apply', '--server-side', '-f', '-'], stdout as string);
    return env;
  }
  async function teamAdmin() {
    await bed.cluster.kubectl([
      'create',
      'rolebinding',
      'team',
      '-n',
      'team',
      '--clusterrole=admin',
      '--user=restricted',
    ]);
    return bed.cluster.restrictedUser();
  }
  async function revoke(job: string) {
    await bed.cluster.kubectl([
      'delete',
      'clusterrolebindings,rolebindings',
      '-A',
      `--field-selector=metadata.name=cdk8s-knative-${job}`,
    ]);
  }
  async function json(args: string[], env: object) {
    const { result, requests } = await bed.cluster.audit(() =>
      bed.run([...args, '-o', 'json'], undefined, env),
    );
    const denied = requests.filter(({ code }) => code === 403);
    const { exitCode, stdout, stderr } = result;
    const secrets = requests.filter(({ resource, code }) => resource === 'secrets' && code === 200);
    return {
      ...JSON.parse((stdout as string) || '{}'),
      exitCode,
      stderr,
      denied: denied.map(({ uri }) => uri),
      secretsRead: [...new Set(secrets.map(({ name }) => name))],
    };
  }
  const barred = (checks: any[]) => checks.filter(({ status, remedy }) => status === 'skip' && remedy);

  const installed = bed.state(bed.empty, async () => {
    const env = await granted('--for=apply', ...input());
    const first = await json(['apply', ...input()], env);
    expect(first).toMatchObject({ ready: true });
    await revoke('apply');
  });

  test('without escalate and bind, check and the dry run fail, and apply writes nothing', async () => {
    await bed.empty();
    const config = configFile(KOURIER);
    const { items } = await rbac({ for: 'apply', config });
    const rules = items
      .flatMap(({ rules }: any) => rules)
      .map((rule) => ({
        ...rule,
        verbs: rule.verbs.filter((verb: string) => verb !== 'escalate' && verb !== 'bind'),
      }));
    const env = await bed.cluster.restrictedUser(rules.filter(({ verbs }) => verbs.length > 0));
    const { exitCode, checks } = await json(['check', '--config', config], env);
    expect(exitCode).toBe(1);
    expect(checks.find(({ id }) => id === 'rights')).toMatchObject({
      status: 'fail',
      evidence: expect.arrayContaining([expect.stringMatching(/may not escalate, bind clusterroles/)]),
    });
    for (const flags of [['--dry-run'], []])
      expect(await bed.refuse(['apply', '--config', config, ...flags], undefined, env)).toContain('rights');
  });

  test('for apply check, install and reconfigure', async () => {
    await installed();
    const changed = input({ config: { observability: { 'metrics-protocol': 'prometheus' } }, manifests: [] });
    const env = await granted('--for=apply', ...input());
    const { checks } = await json(['check', ...changed], env);
    expect(checks).toContainEqual(expect.objectContaining({ id: 'rights', status: 'pass' }));
    expect(barred(checks)).toEqual([]);
    expect(await json(['apply', ...changed], env)).toMatchObject({
      ready: true,
      changes: expect.arrayContaining([expect.objectContaining({ action: 'prune', name: 'own' })]),
      restarts: expect.arrayContaining([expect.anything()]),
    });
  });

  test("for diff read no Secret but the user's, and all that view lacks is named at once", async () => {
    await installed();
    const env = await bed.cluster.restrictedUser();
    await bed.cluster.kubectl([
      'create',
      'clusterrolebinding',
      'cdk8s-knative-view',
      '--clusterrole=view',
      '--user=restricted',
    ]);
    const { exitCode, stderr } = await json(['diff', ...input()], env);
    expect(exitCode).toBe(2);
    for (const named of [
      'customresourcedefinitions',
      'clusterrolebindings',
      'mutatingwebhookconfigurations',
      'secrets (own)',
      'rbac --for diff',
    ])
      expect(stderr).toContain(named);
    expect(stderr).not.toContain('-certs');

    await granted('--for=diff', ...input());
    const unchanged = {
      exitCode: 0,
      changed: false,
      refusals: [],
      warnings: [expect.stringContaining('webhook-certs')],
    };
    expect(await json(['diff', ...input()], env)).toMatchObject(unchanged);

    await revoke('view');
    const alone = await json(['diff', ...input()], env);
    expect(alone).toMatchObject({ ...unchanged, secretsRead: ['own'] });

    await bed.cluster.api.patch('secrets', `${NS}/own`, { data: { a: 'Yw==' } }, { manager: 'kubectl-edit' });
    await bed.cluster.api.delete('configmaps', `${NS}/config-gc`);
    expect(await json(['diff', ...input()], env)).toMatchObject({
      exitCode: 1,
      changes: expect.arrayContaining([
        expect.objectContaining({ action: 'create', name: 'config-gc' }),
        expect.objectContaining({ action: 'update', name: 'own' }),
      ]),
    });
  });

  test('for doctor find what an administrator finds, and fill a bundle', async () => {
    await installed();
    await bed.deployService('hello');
    const env = await granted('--for=doctor', ...input());
    const bundle = ['--bundle', join(folderWith(), 'support.tar.gz')];
    const { checks, complete, denied } = await json(['doctor', ...bundle], env);
    const statuses = (all: any[]) => Object.fromEntries(all.map(({ id, status }) => [id, status]));
    expect(barred(checks)).toEqual([]);
    expect(statuses(checks)).toEqual(statuses((await json(['doctor'], {})).checks));
    expect(complete).toBe(true);
    expect(denied.filter((uri: string) => !/secrets|configz/.test(uri))).toEqual([]);
  });

  test('for apps apply, compare and prune a folder, and no other', async () => {
    await installed();
    const settings = (chart: Chart) => new ConfigMap(chart, 'settings', { metadata: { name: 'settings' } });
    const both = folderOf(['shop', 'blog'], settings);
    const env = await granted('--for=apps', ...both);
    const first = await json(['apply', ...both], env);
    expect(first).toMatchObject({ ready: true, warnings: [] });
    expect(first.stderr).not.toMatch(/may not/);
    expect(await json(['diff', ...both], env)).toMatchObject({ exitCode: 0, warnings: [] });
    await bed.succeed(['apply', '--prune', ...folderOf(['shop'])], undefined, env);
    expect(await bed.names('services.serving.knative.dev')).toEqual(['shop']);
    expect(await bed.cluster.api.get('configmaps', 'team/settings')).toBeUndefined();

    const other = folderOf(
      ['wiki'],
      (chart) => new k8s.KubeServiceAccount(chart, 'account', { metadata: { name: 'wiki' } }),
    );
    const { exitCode, stderr } = await json(['apply', ...other], env);
    expect(exitCode).toBe(2);
    expect(stderr).toMatch(
      /may not get, patch, create serviceaccounts, services.serving.knative.dev in team/,
    );

    await revoke('apps');
    const shop = folderOf(['shop']);
    await granted('--for=diff', ...shop);
    expect(await json(['diff', ...shop], env)).toMatchObject({ exitCode: 0, warnings: [] });
    await revoke('diff');
    await granted('--for=doctor', ...shop);
    expect(await json(['doctor', '--namespace=team'], env)).toMatchObject({ exitCode: 0, complete: true });
    expect(await json(['status', '--namespace=team'], env)).toMatchObject({
      exitCode: 0,
      apps: [{ name: 'shop' }],
    });
  });

  test("a folder with a Role that its namespace's admin may not grant is refused before any write", async () => {
    await installed();
    const env = await teamAdmin();
    const reading = (resource: string) =>
      folderOf(
        ['shop'],
        (chart) =>
          new k8s.KubeRole(chart, 'role', {
            metadata: { name: 'shop' },
            rules: [{ apiGroups: [''], resources: [resource], verbs: ['get'] }],
          }),
      );
    for (const flags of [['--dry-run'], []])
      expect(await bed.refuse(['apply', ...reading('nodes'), ...flags], undefined, env)).toContain(
        'may not escalate roles',
      );
    await bed.succeed(['apply', ...reading('pods')], undefined, env);
  });

  test("a namespace's admin learns why a domain and a Trigger there are not ready", async () => {
    await installed();
    const env = await teamAdmin();
    const ref = { apiVersion: 'serving.knative.dev/v1', kind: 'Service', name: 'shop' };
    await bed.cluster.api.apply({
      apiVersion: 'serving.knative.dev/v1beta1',
      kind: 'DomainMapping',
      metadata: { name: 'shop.example.com', namespace: 'team' },
      spec: { ref },
    });
    await bed.cluster.api.apply({
      apiVersion: 'eventing.knative.dev/v1',
      kind: 'Trigger',
      metadata: { name: 'orders', namespace: 'team' },
      spec: { broker: 'absent', subscriber: { ref } },
    });
    const status = { conditions: [{ type: 'Ready', status: 'False', reason: 'ResolveFailed' }] };
    await bed.cluster.api.patch(
      'domainmappings.serving.knative.dev',
      'team/shop.example.com',
      { status },
      { subresource: 'status' },
    );
    const { exitCode, complete, checks } = await json(['doctor', '--namespace=team'], env);
    expect({ exitCode, complete }).toEqual({ exitCode: 1, complete: true });
    expect(JSON.stringify(checks)).toMatch(/team\/shop.example.com/);
    expect(JSON.stringify(checks)).toMatch(/team\/orders: its Broker absent does not exist/);
    expect(await json(['status', '--namespace=team'], env)).toMatchObject({
      exitCode: 1,
      apps: [
        { kind: 'DomainMapping', ready: false },
        { kind: 'Trigger', cause: 'its Broker absent does not exist' },
      ],
    });
  });

  /** Knative's conditions say only that no Revision is ready. */
  function failing(name: string) {
    const { knative } = bed.cluster;
    const message = `Configuration "${name}" does not have any ready Revision.`;
    knative.setReplicas({ name }, 1);
    knative.setOutcome({ name }, { status: 'Unknown', reason: 'RevisionMissing', message });
  }

  function crashing(name: string) {
    failing(name);
    bed.cluster.kubelet.setOutcome({ name }, 'CrashLoopBackOff');
    bed.cluster.kubelet.setLogs({ name }, { previous: 'the database is gone\n' });
  }

  test('a failed apply of a folder gives the cause, with the roles for apps', async () => {
    await installed();
    const folder = folderOf(['shop', 'blog']);
    const env = await granted('--for=apps', ...folder);
    crashing('shop');
    failing('blog');
    bed.cluster.kubelet.setRegistry((image) => (image.includes('blog') ? 'not-found' : undefined));
    const running: any = bed.run(['apply', ...folder], undefined, env);
    const { exitCode, stderr } = await timedOut(running, () =>
      ['shop', 'blog'].every((name) =>
        running.printed().includes(`warning: Service team/${name}: container`),
      ),
    );
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/not ready after[^]*team\/shop: .*exit code.*\n.*the database is gone/);
    expect(stderr).toMatch(/not ready after[^]*team\/blog: .*cannot pull example.com\/blog:1: .*not found/);
  });

  test('a failed apply of an app beside Knative gives the cause', async () => {
    await installed();
    crashing('shop');
    const running = bed.run(['apply', ...input({ manifests: [secret, knativeService('shop')] })]);
    const { exitCode, stderr } = await timedOut(running, 'warning: Service default/shop: container');
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/not ready after[^]*default\/shop: .*exit code.*\n.*the database is gone/);
  });
});
