import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { sha256Of } from '../../../../io/checksum.js';
import { replaceableImages } from '../../../../constructs/base/customize/images.js';
import { QUEUE_PROXY_IMAGES } from '../../../../constructs/serving/core/configuration.js';
import { knFor, platformOf } from '../../../../installer/offline/tools/assets.js';
import { noControlPlane } from '../../../support/cluster/index.js';
import { cli } from '../../../support/cli.js';
import { folderWith, readTree, ROOT } from '../../../support/files.js';
import { useCluster } from '../../../support/lifecycle.js';
import { noRegistries, startAirGap, type AirGap } from '../../../support/offline.js';
import { serveFiles } from '../../../support/server.js';
import { describeUnless } from '../../../support/skip.js';
import { synthesized } from '../../../support/synth.js';

describeUnless(noRegistries, noControlPlane())('a bundle of a configuration', () => {
  let gap: AirGap;
  let site: string;
  let outside: ReturnType<AirGap['machine']>;
  let inside: ReturnType<AirGap['machine']>;

  /** Every image and manifest of this configuration is on loopback. */
  async function configure(serverHost: string) {
    const { objects, postInstall } = (await synthesized('version: 1.22.0')).installation;
    const names = replaceableImages([...objects, ...postInstall], QUEUE_PROXY_IMAGES);
    await Promise.all(names.map((name) => gap.outside.addImage(`app/${name}`, '1.0.0')));
    const images = Object.fromEntries(names.map((name) => [name, `${gap.relay.host}/app/${name}:1.0.0`]));
    const registry = { images, mirrors: { '*': `${gap.inside.host}/kn` }, caBundle: 'our-ca.crt' };
    const manifest = { source: `http://me:secret@${serverHost}/{version}.yaml` };
    return folderWith({
      'shared/our-ca.crt': gap.ca.ca,
      'shared/base.yaml': JSON.stringify({ registry, ingress: { istio: { install: 'manifest', manifest } } }),
      'site.yaml':
        'extends: shared/base.yaml\nversion: "1.22"\ningress: {version: 1.22.0, service: {type: NodePort}}',
    });
  }

  beforeAll(async () => {
    gap = await startAirGap();
    const fixture = readFileSync(join(ROOT, 'test/fixtures/istio.yaml'), 'utf8').replaceAll(
      'docker.io',
      gap.relay.host,
    );
    const { os, arch } = platformOf({});
    const kn = `/knative/client/releases/download/knative-v${knFor('1.22.1')}`;
    const files = {
      [`${kn}/kn-${os}-${arch}`]: 'I am kn',
      [`${kn}/checksums.txt`]: `${sha256Of('I am kn')}  kn-${os}-${arch}`,
    };
    files['/1.22.0.yaml'] = fixture;
    for (const name of ['pilot', 'proxyv2']) await gap.outside.addImage(`istio/${name}`, '1.29.2');
    const server = await serveFiles(files);
    try {
      site = join(await configure(server.host), 'site.yaml');
      [outside, inside] = [gap.machine(['crane']), gap.machine(['crane'])];
      await succeeds(outside.run('tools', 'kn', '--config', site, '--base-url', server.url));
      await succeeds(outside.run('synth', '--config', site));
      await succeeds(outside.run('bundle', 'create', 'k.tar', '--config', site));
    } finally {
      await Promise.all([server.stop(), gap.relay.stop()]);
    }
    await succeeds(inside.run('bundle', 'push', join(outside.home, 'k.tar'), '--out', 'out'));
  });
  afterAll(() => gap.stop());

  async function succeeds(run: ReturnType<typeof cli>) {
    const { exitCode, stderr } = await run;
    if (exitCode !== 0) throw new Error(String(stderr));
  }

  test('holds no password, and brings the tools to the cache', () => {
    expect(readFileSync(join(outside.home, 'k.tar'), 'latin1')).not.toContain('me:secret');
    expect(readTree(inside.env.CDK8S_KNATIVE_CACHE)).toMatchObject({ 'tools/kn/1.22.1/kn': 'I am kn' });
  });

  test("lets the original configuration synthesize with its manifest's server gone", async () => {
    await succeeds(inside.run('synth', '--config', site, '--dist', 'from-original'));
    expect(readTree(join(inside.home, 'from-original'))).toEqual(readTree(join(outside.home, 'dist')));
  });

  test('unpacks a folder that gives the same output with no cache', async () => {
    const { home, run } = gap.machine(['crane']);
    await succeeds(run('synth', '--config', join(inside.home, 'out/knative.yaml'), '--dist', 'dist'));
    expect(readTree(join(home, 'dist'))).toEqual(readTree(join(outside.home, 'dist')));
  });

  describe('on a control plane', () => {
    const bed = useCluster();

    test('is all that apply needs, and every image that it runs is on the mirror', async () => {
      await bed.empty();
      const { cluster } = bed;
      const env = { ...gap.machine(['crane']).env, ...cluster.env };
      await succeeds(cli(['apply', '--config', 'out/knative.yaml', '--yes'], { cwd: inside.home, env }));
      const running = await cluster.kubectl([
        'get',
        'deployments',
        '-A',
        '-o',
        'jsonpath={..containers[*].image}',
      ]);
      const ours = [
        'activator',
        'autoscaler',
        'controller',
        'net-istio-controller',
        'net-istio-webhook',
        'webhook',
      ];
      const names = [
        ...ours.map((name) => `app/${name}:1.0.0`),
        'istio/pilot:1.29.2',
        'istio/proxyv2:1.29.2',
      ];
      expect([...new Set(running.split(' '))].sort()).toEqual(
        names.map((name) => `${gap.inside.host}/kn/${name}`),
      );
      for (const [repository, tag] of names.map((name) => name.split(':'))) {
        expect(await gap.inside.wholeDigest(`kn/${repository}`, tag)).toBeDefined();
      }
    });
  });
});
