import { expect, test } from '@jest/globals';
import { eventually, noControlPlane } from '../../support/cluster/index.js';
import { useCluster } from '../../support/lifecycle.js';
import { privateCa } from '../../support/private-ca.js';
import { programOnPath } from '../../support/programs.js';
import { describeUnless } from '../../support/skip.js';
import { noUpstream, upstreamPath } from '../../support/upstream.js';
import { extras, MIRROR, PULL } from './node-mirrors.js';

const noOpenssl = programOnPath('openssl').missing;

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
  const bed = useCluster();

  test('accepts the mirror sets and the trust bundle', async () => {
    const { ca } = privateCa();
    await bed.empty();
    const { cluster } = bed;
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
  });
});
