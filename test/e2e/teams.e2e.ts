import { expect, test } from '@jest/globals';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KnativeApp } from '../../constructs/index.js';
import {
  BUSYBOX,
  cli,
  folder,
  HELLO,
  installed,
  kubectl,
  NAMESPACE,
  settings,
  synthesized,
} from './cluster.js';

const ADMIN = 'cdk8s-knative-e2e-admin';
const ABSENT = `${settings.mirror ?? 'gcr.io/knative-releases'}/empty/shop:1`;

/** The flags of a user who is the namespace's admin, and nothing else. */
async function namespaceAdmin() {
  const apiGroup = 'rbac.authorization.k8s.io';
  await kubectl(['apply', '--filename=-'], {
    apiVersion: `${apiGroup}/v1`,
    kind: 'RoleBinding',
    metadata: { name: ADMIN },
    roleRef: { apiGroup, kind: 'ClusterRole', name: 'admin' },
    subjects: [{ apiGroup, kind: 'User', name: ADMIN }],
  });
  const config = JSON.parse(await kubectl(['config', 'view', '--minify', '--flatten', '--output=json']));
  config.users[0].user.as = ADMIN;
  const file = join(folder, 'team.kubeconfig');
  writeFileSync(file, JSON.stringify(config), { mode: 0o600 });
  return [`--kubeconfig=${file}`];
}

test("a namespace's admin learns why an app fails, from apply, doctor and status", async () => {
  await installed(settings.to);
  const admin = await namespaceAdmin();
  const team = (args: string[], exitCode = 0) => cli(args, exitCode, admin);
  const apply = (apps: Record<string, object>, exitCode: number, ...flags: string[]) => {
    const dist = synthesized('team', (chart) => {
      for (const [name, props] of Object.entries(apps))
        new KnativeApp(chart, name, { metadata: { name }, image: HELLO, ...props });
    });
    return team(['apply', dist, ...flags], exitCode);
  };
  const here = `--namespace=${NAMESPACE}`;

  await apply({ works: {} }, 0);
  expect((await team(['doctor', here])).all).toContain('0 failed');
  expect((await team(['status', here])).all).toMatch(/Service +works +ready/);
  expect((await team(['doctor'], 2)).all).toContain('--namespace');

  const crashes = {
    image: BUSYBOX,
    command: ['sh', '-c', 'echo the database is $((6 * 7)) miles away; exit 3'],
  };
  const crashed = await apply({ works: {}, crashes }, 1, '--timeout=30s');
  expect(crashed.all).toMatch(/not ready after[^]*crashes: .*code 3.*\n.*the database is 42 miles away/);

  const unpulled = await apply({ works: {}, crashes, absent: { image: ABSENT } }, 1, '--timeout=30s');
  expect(unpulled.all).toMatch(
    /not ready after[^]*absent: .*empty\/shop:1.*(not found|NAME_UNKNOWN|MANIFEST_UNKNOWN)/i,
  );

  const { checks, complete } = JSON.parse((await team(['doctor', here, '--output=json'], 1)).stdout);
  expect(complete).toBe(true);
  expect(JSON.stringify(checks)).toMatch(/the database is 42 miles away/);
  expect(JSON.stringify(checks)).toMatch(/empty\/shop:1/);
  expect(JSON.parse((await team(['status', here, '--output=json'], 1)).stdout).apps).toMatchObject([
    { name: 'absent', ready: false, cause: expect.stringContaining('empty/shop:1') },
    { name: 'crashes', ready: false, cause: expect.stringContaining('code 3') },
    { name: 'works', ready: true },
  ]);
});
