import { expect, test } from '@jest/globals';
import { App, Chart } from 'cdk8s';
import { ConfigMap, Namespace } from 'cdk8s-plus-27';
import { KnativeApp } from '../../../../constructs/index.js';
import { eventually, noControlPlane } from '../../../support/cluster/index.js';
import { folderWith } from '../../../support/files.js';
import { KOURIER, NS } from '../../../support/installs.js';
import { KNATIVE_SERVICES, useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';
import { timedOut } from '../../../support/timed-out.js';

function folderOf(name: string, props: object = {}, more?: (chart: Chart) => unknown) {
  const app = new App({ outdir: folderWith() });
  const chart = new Chart(app, 'apps', { namespace: 'team' });
  more?.(chart);
  new KnativeApp(chart, name, { metadata: { name }, image: 'example.com/shop:1', ...props });
  app.synth();
  return ['--dist', app.outdir, '--owner', name];
}

describeUnless(noControlPlane())('a folder that holds only apps', () => {
  const bed = useCluster();
  const config = JSON.stringify({
    ...KOURIER,
    guardrails: {
      namespaces: ['team'],
      quota: { requests: { cpu: 8 }, limits: { cpu: 32, memory: '32Gi' } },
    },
  });
  const installed = bed.state(bed.empty, () => bed.succeed(['apply', '--skip-image-proof'], config));
  const team = (chart: Chart) =>
    new Namespace(chart, 'team', { metadata: { name: 'team', labels: { a: 'b' } } });
  const written = (writes: any[]) => writes.map(({ resource }) => resource);

  test('is refused where there is no Knative', async () => {
    await bed.empty();
    expect(await bed.refuse(['apply', ...folderOf('shop')])).toContain('does not serve Service');
  });

  test('is applied once, and leaves the install and the other apps as they are', async () => {
    await installed();
    const { labels } = (await bed.cluster.api.get('namespaces', 'team')).metadata;
    const shop = folderOf('shop', {}, team);
    const first = await bed.cluster.audit(() => bed.succeed(['apply', ...shop]));
    expect(written(first.writes)).toEqual(['namespaces', 'configmaps', 'services', 'configmaps']);
    expect(first.result.stdout).toContain('Service team/shop: http://shop.team.svc.cluster.local');
    expect((await bed.cluster.api.get('namespaces', 'team')).metadata.labels).toEqual({ ...labels, a: 'b' });

    const again = await bed.cluster.audit(() => bed.succeed(['apply', ...shop]));
    expect(written(again.writes)).toEqual([]);

    const rules = [{ apiGroups: ['serving.knative.dev'], resources: ['services'], verbs: ['*'] }];
    await bed.succeed(['apply', ...folderOf('blog')], undefined, await bed.cluster.restrictedUser(rules));
    expect(await bed.names(KNATIVE_SERVICES)).toEqual(['blog', 'shop']);

    const diff = await bed.run(['diff', '-o', 'json', ...folderOf('shop', { concurrency: 5 })]);
    expect(diff.exitCode).toBe(1);
    expect(JSON.parse(diff.stdout as string)).toMatchObject({
      version: '1.22.0',
      changes: [
        { action: 'update', name: 'shop', fields: [{ path: 'spec.template.spec.containerConcurrency' }] },
      ],
    });
    await bed.succeed(['diff'], config);
  });

  test("may not hold an object of the install, nor without --adopt someone else's", async () => {
    await installed();
    const metadata = { name: 'config-features', namespace: NS };
    const folder = folderOf('shop', {}, (chart) => new ConfigMap(chart, 'features', { metadata }));
    expect(await bed.refuse(['apply', '--adopt', '--force-conflicts', ...folder])).toContain(
      'may not change the install',
    );

    await bed.deployService('old');
    const old = folderOf('old', { metadata: { name: 'old', namespace: 'default' } });
    expect(await bed.refuse(['apply', ...old])).toContain('--adopt');
  });

  test('does not take the domain of another namespace', async () => {
    await installed();
    const claim = {
      apiVersion: 'networking.internal.knative.dev/v1alpha1',
      kind: 'ClusterDomainClaim',
      metadata: { name: 'shop.example.com' },
      spec: { namespace: 'default' },
    };
    await bed.cluster.api.apply(claim, { manager: 'cdk8s-knative' });
    const folder = folderOf('shop', { domains: ['shop.example.com'] });
    expect(await bed.refuse(['apply', ...folder])).toContain(
      'another namespace has claimed shop.example.com',
    );
  });

  test('makes the Revisions that its traffic lacks in order, and is refused for one that it does not describe', async () => {
    await installed();
    const { api } = bed.cluster;
    const release = (n: number) => ({ image: `example.com/shop:${n}`, revision: `v${n}` });
    const share = (n: number, percent: number) => ({
      revision: `v${n}`,
      percent,
      template: { image: release(n).image },
    });
    const shop = (...traffic: object[]) =>
      folderOf('shop', { ...release(3), traffic: [...traffic, { percent: 10 }] });
    const refused = await bed.cluster.audit(() =>
      bed.refuse(['apply', ...shop({ revision: 'v1', percent: 90 })]),
    );
    expect(refused.result).toMatch(/neither exists nor is described:\s+Service team\/shop: shop-v1/);
    expect(written(refused.writes)).toEqual([]);

    const canary = shop(share(2, 30), share(1, 60));
    const made = await bed.cluster.audit(() => bed.succeed(['apply', ...canary]));
    expect(written(made.writes).filter((resource) => resource === 'services')).toHaveLength(3);
    expect(made.result.stderr).toMatch(/Revision shop-v2[^]*Revision shop-v1/);
    const revision = await api.get('revisions.serving.knative.dev', 'team/shop-v1');
    expect(revision.spec.containers[0].image).toBe('example.com/shop:1');
    const before = await api.get(KNATIVE_SERVICES, 'team/shop');
    expect(before.spec.template.metadata.name).toBe('shop-v3');
    expect(before.metadata.annotations).not.toHaveProperty(['cdk8s-knative/revisions']);

    await api.delete('revisions.serving.knative.dev', 'team/shop-v1');
    await bed.succeed(['apply', ...canary]);
    expect(await bed.names('revisions.serving.knative.dev')).toEqual(['shop-v1', 'shop-v2', 'shop-v3']);
    expect((await api.get(KNATIVE_SERVICES, 'team/shop')).spec).toEqual(before.spec);
    expect((await bed.succeed(['diff', ...canary])).stderr).not.toContain('differs');
  });

  test.each([
    ['RevisionFailed', 'the container exited', true],
    ['CertificateProvisionFailed', 'Certificate route-1 fails to be provisioned: DoesNotExist', false],
  ])('is not called ready while a Service is not: %s', async (reason, message, isLasting) => {
    await installed();
    const outcome = { status: 'False', reason, message } as const;
    bed.cluster.knative.setOutcome({ name: 'shop' }, outcome);
    const { exitCode, stderr } = await timedOut(bed.run(['apply', ...folderOf('shop')]), outcome.message);
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(new RegExp(`not ready after[^]*(?=.*${reason}).*team/shop`));
    expect(/waiting\s+will\s+not\s+help/.test(stderr)).toBe(isLasting);
  });

  test('is not called ready while its Gateway refuses its route, whatever Knative says', async () => {
    await installed();
    const { api } = bed.cluster;
    const group = 'gateway.networking.k8s.io';
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    await api.create({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `httproutes.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved' } },
      spec: {
        group,
        scope: 'Namespaced',
        names: { kind: 'HTTPRoute', plural: 'httproutes' },
        versions: [{ name: 'v1', served: true, storage: true, schema }],
      },
    });
    const parentRef = { name: 'edge' };
    const conditions = [{ type: 'ResolvedRefs', status: 'False', reason: 'BackendNotFound' }];
    const labels = { 'networking.knative.dev/visibility': '', 'serving.knative.dev/route': 'shop' };
    await eventually('HTTPRoutes are served', () =>
      api.apply({
        apiVersion: `${group}/v1`,
        kind: 'HTTPRoute',
        metadata: { name: 'shop.team.example.com', namespace: 'team', labels },
        spec: { parentRefs: [parentRef] },
        status: { parents: [{ parentRef, conditions }] },
      }),
    );
    const { exitCode, stderr } = await bed.run(['apply', '--timeout', '5s', ...folderOf('shop')]);
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/will not help[^]*team\/edge refuses .*BackendNotFound[^]*Service team\/shop/);
  });
});
