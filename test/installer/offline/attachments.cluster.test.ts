import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { execa } from 'execa';
import { EXTRAS } from '../../../core/settings.js';
import { folderWith } from '../../support/files.js';
import { noRegistries, startAirGap, type AirGap, type CopierName } from '../../support/offline.js';
import { condaProgram } from '../../support/programs.js';
import { PASSWORD, USER } from '../../support/registry.js';
import { describeUnless } from '../../support/skip.js';
import { withReferrersApi } from './referrers-stand-in.js';

const COSIGN = condaProgram('cosign');
const AS_TAG = '--new-bundle-format=false';
const AS_REFERRER = '--new-bundle-format=true';
const SBOM = '{"spdxVersion":"SPDX-2.3"}';

function statusesOf({ exitCode, stdout, stderr }: any) {
  if (exitCode !== 0) throw new Error(stderr);
  return JSON.parse(stdout).images[0].attachments.map(({ status }) => status);
}

describeUnless(noRegistries ?? COSIGN.missing)('signatures, attestations and SBOMs', () => {
  let gap: AirGap;
  let api: Awaited<ReturnType<typeof withReferrersApi>>;
  let digest: string;
  let architecture: string;
  const cwd = folderWith({ 'sbom.json': SBOM, 'claim.json': '{"scanned":true}' });

  /** It is logged in to both private registries, and its proxy lets nothing leave the machine. */
  function machine(...programs: CopierName[]) {
    const created = gap.machine(programs);
    const auth = btoa(`${USER}:${PASSWORD}`);
    const auths = { [gap.inside.host]: { auth }, [api.host]: { auth } };
    writeFileSync(join(created.env.DOCKER_CONFIG, 'config.json'), JSON.stringify({ auths }));
    return created;
  }
  function cosign(...args: string[]) {
    const env = { ...machine().env, COSIGN_PASSWORD: '', SSL_CERT_FILE: join(cwd, 'ca.pem') };
    return execa(COSIGN.path, args, { cwd, env, extendEnv: false, stdin: 'ignore' });
  }
  const signing = (key = 'vendor') => [
    `--key=${key}.key`,
    '--yes',
    '--use-signing-config=false',
    '--tlog-upload=false',
  ];
  const verifying = (key = 'vendor') => [`--key=${key}.pub`, '--insecure-ignore-tlog'];

  /** A folder whose one image goes from `source` to `target`, each a repository. */
  function distOf(source: string, target: string, at = digest) {
    const folder = gap.dist(gap.inside.host, []);
    const plan = JSON.parse(readFileSync(join(folder, EXTRAS.plan), 'utf8'));
    plan.images = [{ source: `${source}@${at}`, target: `${target}@${at}` }];
    writeFileSync(join(folder, EXTRAS.plan), JSON.stringify(plan));
    return `--dist=${folder}`;
  }
  const source = () => `${api.host}/signed`;

  async function expectVerified(repository: string) {
    const image = `${repository}@${digest}`;
    await cosign('verify', ...verifying(), AS_TAG, image);
    await cosign('verify', ...verifying(), AS_TAG, `${repository}@${architecture}`);
    await cosign('verify-attestation', ...verifying(), AS_TAG, image);
    await cosign('verify', ...verifying('builder'), AS_REFERRER, image);
    await cosign('verify-attestation', ...verifying('builder'), AS_REFERRER, '--type=spdxjson', image);
    expect((await cosign('download', 'sbom', image)).stdout).toBe(SBOM);
  }

  beforeAll(async () => {
    gap = await startAirGap();
    api = await withReferrersApi(gap.outside);
    writeFileSync(join(cwd, 'ca.pem'), gap.ca.ca);
    digest = await gap.outside.addImage('signed', '1', { architectures: ['amd64', 'arm64'] });
    const index: any = await (
      await fetch(`http://${gap.outside.host}/v2/signed/manifests/${digest}`, {
        headers: { accept: 'application/vnd.oci.image.index.v1+json' },
      })
    ).json();
    architecture = index.manifests[1].digest;
    for (const name of ['vendor', 'builder', 'team'])
      await cosign('generate-key-pair', `--output-key-prefix=${name}`);
    const image = `${source()}@${digest}`;
    await cosign('sign', ...signing(), AS_TAG, '--recursive', image);
    await cosign('attest', ...signing(), AS_TAG, '--predicate=claim.json', image);
    await cosign('attach', 'sbom', '--sbom=sbom.json', image);
    await cosign('sign', ...signing('builder'), AS_REFERRER, image);
    await cosign(
      'attest',
      ...signing('builder'),
      AS_REFERRER,
      '--type=spdxjson',
      '--predicate=sbom.json',
      image,
    );
  }, 120_000);
  afterAll(() => Promise.all([api.stop(), gap.stop()]));

  test('`mirror` takes them from the referrers API to a tag and back, adds them to an earlier copy, and skips them later', async () => {
    expect(await gap.outside.tags('signed')).not.toContain(digest.replace(':', '-'));
    const [first, second] = [`${gap.inside.host}/mirrored`, `${api.host}/mirrored`];
    const mirror = (tool, dist, ...more) => machine(tool).run('mirror', dist, '--output=json', ...more);
    const dist = distOf(source(), first);
    expect(statusesOf(await mirror('crane', dist, '--skip-signatures'))).toEqual([]);
    expect(await gap.inside.tags('mirrored')).toHaveLength(1);

    expect(statusesOf(await mirror('crane', dist))).toEqual(Array(7).fill('copied'));
    await expectVerified(first);
    const again = await mirror('skopeo', dist, '--verbose');
    expect(statusesOf(again)).toEqual(Array(7).fill('present'));
    expect(again.stderr).not.toContain('dir:. docker://');

    expect(statusesOf(await mirror('skopeo', distOf(first, second)))).toEqual(Array(7).fill('copied'));
    await expectVerified(second);
    expect(await gap.outside.tags('mirrored')).not.toContain(digest.replace(':', '-'));
  }, 120_000);

  test.each([
    ['crane', 'skopeo'],
    ['skopeo', 'crane'],
  ] as const)(
    "a bundle of %s's, pushed with %s, leaves the mirror's own signatures in place",
    async (maker, pusher) => {
      const target = `${gap.inside.host}/${maker}`;
      const image = `${target}@${digest}`;
      const { home, run } = machine(maker);
      expect(await run('bundle', 'create', 'a.tar', distOf(source(), target))).toMatchObject({ exitCode: 0 });
      const push = (...more) => machine(pusher).run('bundle', 'push', join(home, 'a.tar'), ...more);
      api.requests.length = 0;
      await push('--skip-signatures');
      for (const format of [AS_TAG, AS_REFERRER]) await cosign('sign', ...signing('team'), format, image);

      expect(statusesOf(await push('--output=json'))).toEqual(['merged', ...Array(6).fill('copied')]);
      expect(api.requests).toEqual([]);
      await expectVerified(target);
      for (const format of [AS_TAG, AS_REFERRER]) await cosign('verify', ...verifying('team'), format, image);
    },
    120_000,
  );

  test.each([
    [403, 0, /warning: .* denied access.*only the referrers that a tag lists/s],
    [503, 2, /its signatures: .*HTTP 503.*--skip-signatures/s],
  ])(
    'an API that answers %i gives exit %i, and is named',
    async (status, exitCode, message) => {
      api.answerWith(status);
      const result = await machine('crane').run('mirror', distOf(source(), `${gap.inside.host}/mirrored`));
      api.answerWith();
      expect(result).toMatchObject({ exitCode, stderr: expect.stringMatching(message) });
    },
    60_000,
  );
});
