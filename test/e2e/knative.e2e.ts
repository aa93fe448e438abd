import { expect, test } from '@jest/globals';
import { eventually } from '../support/cluster/eventually.js';
import {
  BUSYBOX,
  cli,
  configure,
  deploy,
  deployHello,
  HELLO,
  inCluster,
  installed,
  json,
  kubectl,
  NAMESPACE,
  purge,
  queueProxy,
  settings,
  underRequests,
} from './cluster.js';

// Any order works. This one needs the fewest reinstalls.
const { from, to } = settings;
const EMPTY_MIRROR = `${settings.mirror ?? 'gcr.io/knative-releases'}/empty`;

const smoke = (...flags: string[]) => json(['smoke', `--namespace=${NAMESPACE}`, ...flags]);

/** Nothing differs from the plain install, and a new pod starts and answers. */
async function expectUntouched(version: string) {
  configure(version);
  expect(await json(['diff'])).toMatchObject({ changes: [] });
  expect(await json(['status'])).toMatchObject({ version, ready: true });
  expect(await smoke()).toMatchObject({ status: 200 });
}

test('an upgrade to a release that is not mirrored stops before its first write', async () => {
  await installed(from);
  configure(to, { registry: { mirrors: { '*': EMPTY_MIRROR } } });
  const { all } = await cli(['upgrade'], 1);
  expect(all).toContain(EMPTY_MIRROR);
  expect(all).toMatch(/not\s+found/);
  await expectUntouched(from);
});

test('an upgrade under steady requests fails none', async () => {
  await installed(from);
  const url = await deployHello();
  const before = await queueProxy();
  configure(to);
  const lines = await underRequests(url, () => cli(['upgrade', '--timeout=10m']));

  expect(lines.filter((line) => line !== 'exit 0')).toEqual([]);
  expect(lines.length).toBeGreaterThan(20);
  expect(await queueProxy()).not.toBe(before);
  expect(await json(['status'])).toMatchObject({ version: to, ready: true, services: { ready: 1 } });
});

test('a queue-proxy image that is missing stops apply, and the install serves on', async () => {
  await installed(to);
  configure(to, { registry: { images: { 'queue-proxy': `${EMPTY_MIRROR}/queue:1` } } });
  const { all } = await cli(['apply'], 1);
  expect(all).toContain('/empty/queue:1');
  expect(all).toMatch(/not\s+found/);
  await expectUntouched(to);
});

test('a patch with a misspelt field is refused before any write', async () => {
  await installed(to);
  const patches = [{ target: { kind: 'Deployment', name: 'controller' }, merge: { spec: { replicsa: 2 } } }];
  configure(to, { patches, config: { autoscaler: { 'stable-window': '90s' } } });
  for (const flags of [['--dry-run'], []])
    expect((await cli(['apply', ...flags], 1)).all).toContain('replicsa');
  await expectUntouched(to);
});

test('apply mends a webhook that cannot start without the ConfigMap that it refuses', async () => {
  await installed(to);
  const system = `--namespace=${(await json(['status'])).namespace}`;
  await kubectl(['delete', 'configmap/config-defaults', system]);
  await kubectl(['delete', 'pods', '--selector=app=webhook', '--grace-period=1', system]);
  await eventually('the webhook has crashed', async () =>
    (await kubectl(['logs', '--selector=app=webhook', system])).includes('Failed to start configmap watcher'),
  );
  await cli(['apply']);
  await expectUntouched(to);
});

test("doctor says why each of a user's Services does not start", async () => {
  await installed(to);
  const shell = (script: string) => ({ image: BUSYBOX, command: ['sh', '-c', script] });
  const token = { name: 'TOKEN', valueFrom: { secretKeyRef: { name: 'absent-secret', key: 'token' } } };
  // It is also the time that their pods get to end.
  const brief = { timeoutSeconds: 5 };
  await deploy('crashes', shell('echo the database is gone; exit 3'), brief);
  await deploy('lacks-secret', { image: HELLO, env: [token] }, brief);
  await deploy('wrong-port', shell('exec busybox httpd -f -p 9999'), brief);

  await eventually('doctor names each cause', async () => {
    const { checks } = await json(['doctor'], 1);
    const evidence = checks.find(({ id }) => id === 'services').evidence.join('\n');
    expect(evidence).toMatch(/crashes: .*exit code 3/);
    expect(evidence).toMatch(/crashes: .*the database is gone/);
    expect(evidence).toMatch(/lacks-secret: .*"absent-secret" not found/);
    expect(evidence).toMatch(/wrong-port: .*nothing listens on port 8080/);
    return true;
  });
});

test('a Service outlasts an uninstall, and answers after a reinstall', async () => {
  await installed(to);
  const url = await deployHello();
  expect((await cli(['uninstall'], 1)).all).toContain('--stop-traffic');
  await cli(['uninstall', '--stop-traffic']);
  expect(await json(['status'], 1)).toMatchObject({ installed: false });

  await cli(['apply']);
  expect(
    await eventually('it answers', () => inCluster('busybox timeout 30 wget -q -O - "$1"', url)),
  ).toContain('Hello');
});

test('a fresh install leaves doctor no warning, and serves from zero', async () => {
  configure(to);
  await purge();
  expect(await kubectl(['get', 'crds'])).not.toContain('knative.dev');

  expect(await json(['apply'])).toMatchObject({ ready: true });
  const { checks } = await json(['doctor']);
  expect(checks).toContainEqual(expect.objectContaining({ id: 'workloads', status: 'pass' }));
  expect(checks.filter(({ status }) => status === 'warn')).toEqual([]);
  expect(await smoke('--scale-to-zero')).toMatchObject({ status: 200, scaledToZero: true });
  expect(await json(['apply'])).toMatchObject({ changed: false });
});
