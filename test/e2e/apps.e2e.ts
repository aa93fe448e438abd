import { expect, test } from '@jest/globals';
import type { Chart } from 'cdk8s';
import { Namespace } from 'cdk8s-plus-27';
import { KnativeApp } from '../../constructs/index.js';
import { eventually } from '../support/cluster/eventually.js';
import {
  BUSYBOX,
  cli,
  HELLO,
  inCluster,
  installed,
  json,
  kubectl,
  NAMESPACE,
  purge,
  settings,
  synthesized,
} from './cluster.js';

/** It answers with its release, and the value of a Secret that is not in the repository. */
const release = (name: string) => ({
  image: BUSYBOX,
  command: [
    'sh',
    '-c',
    'echo "$RELEASE $TOKEN" >/tmp/index.html; trap exit TERM; busybox httpd -f -p 8080 -h /tmp & wait',
  ],
  env: { RELEASE: name, TOKEN: { secret: 'payments', key: 'token' } },
  securityContext: { user: 65532 },
  timeouts: { request: 10 },
});

const shop = (props: object) =>
  synthesized(
    'shop',
    (chart) => new KnativeApp(chart, 'app', { metadata: { name: 'shop' }, ...release('v1'), ...props }),
  );

const canary = (template?: object) =>
  shop({
    ...release('v2'),
    revision: 'v2',
    traffic: [{ revision: 'v1', percent: 90, template }, { percent: 10 }],
  });

const answers = async (app: string) =>
  (
    await inCluster(
      'busybox timeout 30 wget -q -O - "$1" 2>&1; :',
      `http://${app}.${NAMESPACE}.svc.cluster.local`,
    )
  ).includes('Hello');

async function expectSplit() {
  const url = await kubectl(['get', 'ksvc/shop', '--output=jsonpath={.status.address.url}']);
  const output = await inCluster(
    'for n in $(busybox seq 200); do busybox timeout 30 wget -q -O - "$1" 2>&1; done; :',
    url,
  );
  const seen = output.split('\n');
  expect(new Set(seen)).toEqual(new Set(['v1 saved', 'v2 saved']));
  expect(seen.filter((answer) => answer === 'v1 saved').length).toBeGreaterThan(160);
}

test('the steps of docs/recovery.md bring back a canary', async () => {
  await installed(settings.to);
  await kubectl(['delete', 'secret/payments', '--ignore-not-found']);
  await kubectl(['create', 'secret', 'generic', 'payments', '--from-literal=token=saved']);
  await cli(['apply', shop({ revision: 'v1' })]);
  expect((await cli(['apply', canary(release('v1'))])).all).not.toContain('differs');
  await expectSplit();

  const { data } = JSON.parse(await kubectl(['get', 'secret/payments', '--output=json']));
  await purge();
  await kubectl(['delete', 'secret/payments']);

  await kubectl(['create', '--filename=-'], {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'payments' },
    data,
  });
  await cli(['apply']);
  expect((await cli(['apply', canary()], 1)).all).toContain('shop-v1');
  expect(await kubectl(['get', 'ksvc', '--output=name'])).toBe('');
  const dist = canary(release('v1'));
  await cli(['apply', dist]);
  await expectSplit();
  expect(await json(['diff', dist])).toMatchObject({ changes: [] });

  await kubectl(['delete', 'revision/shop-v1']);
  await cli(['diff', dist], 1);
  await cli(['apply', dist]);
  await eventually('the gateway has the new Revision', () => expectSplit().then(() => true));
});

test('an app that has left its folder is named until --prune deletes it, with its domain and its claim', async () => {
  await installed(settings.to);
  const [domain, claim] = ['blog.example.test', 'clusterdomainclaim/blog.example.test'];
  const add = (chart: Chart, name: string, domains?: string[]) =>
    new KnativeApp(chart, name, {
      metadata: { name },
      image: HELLO,
      securityContext: { user: 65532 },
      domains,
    });
  await cli(['apply', synthesized('other', (chart) => add(chart, 'other'))]);
  await cli(['apply', synthesized('team', (chart) => [add(chart, 'wiki'), add(chart, 'blog', [domain])])]);
  expect(await answers('blog')).toBe(true);

  const dist = synthesized('team', (chart) => add(chart, 'wiki'));
  for (const command of ['apply', 'diff', 'apply']) {
    const { left } = await json([command, dist]);
    expect(left.map(({ kind }) => kind).sort()).toEqual(['ClusterDomainClaim', 'DomainMapping', 'Service']);
  }
  expect(await answers('blog')).toBe(true);
  expect(await kubectl(['get', claim, '--output=name'])).toContain(domain);

  expect(await json(['apply', '--prune', dist])).toMatchObject({ ready: true, left: [] });
  expect(await kubectl(['get', 'ksvc/blog', claim, '--ignore-not-found'])).toBe('');
  // It has a finalizer, which Knative's controller clears.
  await kubectl(['wait', '--for=delete', `domainmapping/${domain}`, '--timeout=30s']);
  await eventually('it no longer answers', async () => !(await answers('blog')));
  expect([await answers('wiki'), await answers('other')]).toEqual([true, true]);
  expect(await json(['diff', dist])).toMatchObject({ changes: [], left: [] });

  const none = synthesized('team', (chart) => new Namespace(chart, 'ns', { metadata: { name: NAMESPACE } }));
  await cli(['apply', '--prune', none]);
  expect(await kubectl(['get', 'ksvc', '--output=name'])).toBe('service.serving.knative.dev/other');
});
