import { describe, expect, test } from '@jest/globals';
import { parseImage } from '../../../core/image.js';
import { repositoryOf } from '../../../core/mirror.js';
import { problemsOf } from '../../support/synth.js';
import { config, extras, MIRROR, PULL } from './node-mirrors.js';

describe('hosts.toml', () => {
  test('names a plain mirror as a host of its registry', async () => {
    expect((await extras({ mirrors: { 'docker.io': MIRROR } })).hosts).toEqual({
      'docker.io': {
        server: 'https://registry-1.docker.io',
        host: { [`https://${MIRROR}`]: { capabilities: PULL } },
      },
    });
  });

  test.each([
    { '*': `${MIRROR}/kn` },
    { 'gcr.io': `${MIRROR}/a/b`, '*': MIRROR },
    {
      'gcr.io/knative-releases': `${MIRROR}/deep/knative-releases`,
      'gcr.io': 'other.example.com',
      '*': `${MIRROR}/rest`,
    },
  ])('sends containerd first to the target of every image, with %j', async (mirrors) => {
    const { hosts, images } = await extras({ mirrors });
    const requested = images.map(({ source }) => {
      const { registry, repository } = parseImage(source)!;
      const [url, settings] = Object.entries<any>(hosts[registry].host)[0];
      return `${url}${settings.override_path ? '' : '/v2'}/${repository}`;
    });
    expect(requested).toEqual(
      images.map(({ target }) => `https://${repositoryOf(target)!.replace('/', '/v2/')}`),
    );
  });

  test('"*" is the default, for all but the mirror itself', async () => {
    const { hosts } = await extras({ mirrors: { '*': `${MIRROR}/kn` } });
    expect(hosts._default).toEqual({
      host: { [`https://${MIRROR}/v2/kn`]: { capabilities: PULL, override_path: true } },
    });
    expect(hosts['registry.example.com_5000_']).toEqual({ server: `https://${MIRROR}` });
  });

  test('names no mirror that holds flattened names', async () => {
    const { hosts } = await extras({ mirrors: { 'gcr.io': MIRROR }, flatten: true, rewrite: true });
    expect(hosts).toEqual({ 'gcr.io': { server: 'https://gcr.io' } });
  });

  test('is absent with no mirror', async () => {
    expect((await extras({ rewrite: true })).hosts).toEqual({});
  });

  test.each([
    [{ mirrors: { '*': MIRROR }, flatten: true }, /registry\.flatten: containerd cannot/],
    [{ mirrors: { 'gcr.io/knative-releases': `${MIRROR}/kn` } }, /cannot change .*\n.*kn\/knative-releases/],
  ])(
    'what containerd cannot do is refused only when it is left to containerd: %j',
    async (registry, problem) => {
      expect(await problemsOf(config(registry))).toEqual([expect.stringMatching(problem)]);
      expect(await problemsOf(config({ ...registry, rewrite: true }))).toEqual([]);
      expect(await problemsOf(config(registry, 'openshift'))).toEqual([]);
    },
  );
});

describe("OpenShift's mirror sets", () => {
  test.each([
    { mirrors: { '*': `${MIRROR}/kn` } },
    { mirrors: { '*': `${MIRROR}/kn` }, flatten: true },
    { mirrors: { 'gcr.io/knative-releases/knative.dev': `${MIRROR}/short`, '*': MIRROR } },
    { mirrors: { 'docker.io/envoyproxy/envoy': MIRROR, '*': `${MIRROR}/rest` } },
  ])('lead to the target of every image, with %j', async (registry) => {
    const { openShift, images } = await extras(registry, 'openshift');
    const entries = openShift('image-digest-mirror-set').spec.imageDigestMirrors;
    const pulled = images.map(({ source }) => {
      const matches = entries.filter((entry: any) =>
        `${repositoryOf(source)}/`.startsWith(`${entry.source}/`),
      );
      const longest = matches.sort((a: any, b: any) => b.source.length - a.source.length)[0];
      return repositoryOf(source)!.replace(longest.source, longest.mirrors[0]);
    });
    expect(pulled).toEqual(images.map(({ target }) => repositoryOf(target)));
    expect(openShift('image-tag-mirror-set').spec.imageTagMirrors).toEqual(entries);
    expect(openShift('install-config-mirrors')).toEqual({ imageContentSources: entries });
    expect(openShift('install-config-digest-sources')).toEqual({ imageDigestSources: entries });
  });

  test('are written only for OpenShift', async () => {
    const { files } = await extras({ mirrors: { '*': MIRROR } });
    expect(Object.keys(files).filter((path) => path.includes('openshift'))).toEqual([]);
  });
});
