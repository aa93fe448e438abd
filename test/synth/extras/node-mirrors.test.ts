import { describe, expect, test } from '@jest/globals';
import { parse as parseToml } from 'smol-toml';
import { parseImage } from '../../../core/image.js';
import { repositoryOf } from '../../../core/mirror.js';
import { parseYaml } from '../../../core/yaml.js';
import { eventually, noControlPlane, startCluster } from '../../support/cluster/index.js';
import { privateCa } from '../../support/private-ca.js';
import { programOnPath } from '../../support/programs.js';
import { describeUnless } from '../../support/skip.js';
import { problemsOf, synthesized } from '../../support/synth.js';
import { noUpstream, upstreamPath } from '../../support/upstream.js';

const MIRROR = 'registry.example.com:5000';
const PULL = ['pull', 'resolve'];
const noOpenssl = programOnPath('openssl').missing;

const config = (registry: object, platform = 'kubernetes') =>
  JSON.stringify({
    version: '1.22.0',
    platform,
    ingress: { provider: 'kourier' },
    registry: { rewrite: false, ...registry },
  });

async function extras(registry: object, platform?: string) {
  const synthesis = await synthesized(config(registry, platform));
  const files = synthesis.files();
  const tomls = Object.entries(files).flatMap(([path, text]) => {
    const [, folder] = /^extras\/containerd\/(.*)\/hosts\.toml$/.exec(path) ?? [];
    return folder ? [[folder, JSON.parse(JSON.stringify(parseToml(text)))]] : [];
  });
  const openShift = (name: string): any => parseYaml(files[`extras/openshift/${name}.yaml`], name)[0];
  return { files, images: synthesis.settings.images, hosts: Object.fromEntries(tomls), openShift };
}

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
  });

  test('are written only for OpenShift', async () => {
    const { files } = await extras({ mirrors: { '*': MIRROR } });
    expect(Object.keys(files).filter((path) => path.includes('openshift'))).toEqual([]);
  });
});

describeUnless(noOpenssl)('a private CA', () => {
  test('is beside each hosts.toml, for the mirror under either name', async () => {
    const { ca } = privateCa();
    const { hosts, files } = await extras({ mirrors: { 'gcr.io': MIRROR }, caBundle: ca });
    expect(hosts).toEqual({
      'gcr.io': {
        server: 'https://gcr.io',
        host: { [`https://${MIRROR}`]: { capabilities: PULL, ca: 'ca.crt' } },
      },
      'registry.example.com_5000_': { server: `https://${MIRROR}`, ca: 'ca.crt' },
    });
    for (const folder of Object.keys(hosts)) expect(files[`extras/containerd/${folder}/ca.crt`]).toBe(ca);
  });
});

describeUnless(
  noControlPlane(),
  noUpstream,
  noOpenssl,
)("an API server with OpenShift's CRDs", () => {
  test('accepts the mirror sets and the trust bundle', async () => {
    const { ca } = privateCa();
    const cluster = await startCluster();
    try {
      await cluster.kubectl(['apply', '--server-side', '-f', upstreamPath('openshift/2026-08/crds.yaml')]);
      await cluster.kubectl(['create', 'namespace', 'openshift-config']);
      await eventually(
        'both kinds are served',
        async () =>
          (await cluster.tryKubectl(['get', 'imagedigestmirrorsets,imagetagmirrorsets'])).exitCode === 0,
      );
      for (const flatten of [false, true]) {
        const { files, openShift } = await extras(
          { mirrors: { '*': `${MIRROR}/kn` }, caBundle: ca, flatten },
          'openshift',
        );
        for (const name of ['image-digest-mirror-set', 'image-tag-mirror-set', 'trust-bundle']) {
          const args = ['apply', '--server-side', '--validate=strict', '-o', 'json', '-f', '-'];
          const stored = await cluster.kubectl(args, files[`extras/openshift/${name}.yaml`]);
          expect(JSON.parse(stored)).toMatchObject(openShift(name));
        }
        expect(openShift('trust-bundle').data).toEqual({ 'registry.example.com..5000': ca });
        expect(openShift('install-config-mirrors').additionalTrustBundle).toBe(ca);
      }
    } finally {
      await cluster.stop();
    }
  });
});
