import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { noRegistries, startAirGap, type AirGap } from '../../../support/offline.js';
import { USER } from '../../../support/registry.js';
import { describeUnless } from '../../../support/skip.js';

const statusesOf = ({ stdout }: any) => JSON.parse(stdout).images.map(({ status }: any) => status);

describeUnless(noRegistries)('mirror', () => {
  let gap: AirGap;
  beforeAll(async () => void (gap = await startAirGap()));
  afterAll(() => gap.stop());

  describe.each(['crane', 'skopeo'] as const)('with only %s installed', (tool) => {
    const mirror = (dist: string, ...more: string[]) =>
      gap.machine([tool]).run('mirror', '--dist', dist, ...more);

    test('carries every architecture with digests unchanged, and then skips what is there', async () => {
      const dist = gap.dist(`${gap.inside.host}/${tool}`);
      expect(statusesOf(await mirror(dist, '-o', 'json'))).toEqual(['copied', 'copied', 'copied']);
      expect(await gap.arrivedAt(tool)).toEqual(gap.digests);
      expect(await gap.inside.tags(`${tool}/app/index`)).toEqual([
        gap.digests['app/index'].replace('sha256:', 'digest-'),
      ]);

      gap.relay.takeLog();
      expect((await mirror(dist)).stdout).toContain('0 copied, 3 skipped');
      expect(gap.relay.takeLog().filter((line) => /blobs|app\/(index|single)\/manifests/.test(line))).toEqual(
        [],
      );
    });

    test('resumes after an interruption', async () => {
      const dist = gap.dist(`${gap.inside.host}/${tool}-resumed`);
      const held = gap.relay.hold(/app\/single\/blobs/);
      const first = mirror(dist, '--parallel', '1');
      await held;
      first.kill('SIGINT');
      expect(await first).toMatchObject({
        exitCode: 1,
        stderr: expect.stringMatching(/interrupted\n.*again/),
      });
      gap.relay.release();
      expect(statusesOf(await mirror(dist, '-o', 'json'))).toEqual(['present', 'present', 'copied']);
      expect(await gap.arrivedAt(`${tool}-resumed`)).toEqual(gap.digests);
    });

    test('explains a wrong password once, shows it nowhere, and stops trying', async () => {
      const dist = gap.dist(`${gap.inside.host}/${tool}-denied`);
      const { run } = gap.machine([tool], 'wrong-horse');
      const { exitCode, stdout, stderr } = await run(
        'mirror',
        '--dist',
        dist,
        '--verbose',
        '--parallel',
        '1',
      );
      expect(exitCode).toBe(2);
      expect(stderr).toContain(`${gap.inside.host} denied access`);
      expect(stderr).toContain(`docker login ${gap.inside.host}`);
      expect(stderr).not.toContain('[2/3]');
      for (const secret of ['wrong-horse', btoa(`${USER}:wrong-horse`)])
        expect(`${stdout}${stderr}`).not.toContain(secret);
    });

    test('refuses an unknown CA, unless the registry is named as insecure', async () => {
      const dist = gap.dist(`${gap.inside.host}/${tool}-untrusted`, [gap.sources[2]], '');
      expect(await mirror(dist)).toMatchObject({
        exitCode: 2,
        stderr: expect.stringMatching(/not trusted.*\n.*registry\.caBundle/),
      });
      expect(await mirror(dist, '--insecure-registry', gap.inside.host)).toMatchObject({ exitCode: 0 });
    });

    test('names a missing image, and copies the others', async () => {
      const missing = `${gap.relay.host}/app/absent:1.0.0`;
      const dist = gap.dist(`${gap.inside.host}/${tool}-partial`, [missing, gap.sources[2]]);
      const { exitCode, stderr } = await mirror(dist, '--parallel', '1');
      expect(exitCode).toBe(2);
      expect(stderr).toContain(`${missing}: ${gap.relay.host} has no such image`);
      expect(await gap.inside.repositories(`${tool}-partial`)).toEqual([`${tool}-partial/app/single`]);
    });
  });

  const mirror = (dist: string) => gap.machine(['crane']).run('mirror', '--dist', dist, '-o', 'json');

  test('follows a floating tag that has moved, and says so', async () => {
    await gap.inside.addImage('floating/app/moving', 'latest');
    const digest = await gap.outside.addImage('app/moving', 'latest');
    const result = await mirror(gap.dist(`${gap.inside.host}/floating`, [`${gap.relay.host}/app/moving`]));
    expect(result.stderr).toContain('floating tag');
    expect(statusesOf(result)).toEqual(['updated']);
    expect(await gap.inside.wholeDigest('floating/app/moving', 'latest')).toBe(digest);
  });

  test('a pinned image does not take its tag from another', async () => {
    const other = await gap.inside.addImage('taken/app/single', 'v1');
    expect(statusesOf(await mirror(gap.dist(`${gap.inside.host}/taken`, [gap.sources[2]])))).toEqual([
      'copied',
    ]);
    expect(await gap.inside.wholeDigest('taken/app/single', 'v1')).toBe(other);
    expect(await gap.inside.wholeDigest('taken/app/single', gap.digests['app/single'])).toBeDefined();
  });

  test('warns of an image that no rule covers, and does not reach for it', async () => {
    const result = await mirror(
      gap.dist(`${gap.inside.host}/some`, [gap.sources[2], 'other.example.com/app:1.0.0']),
    );
    expect(result.stderr).toContain('no mirror covers other.example.com/app:1.0.0');
    expect(statusesOf(result)).toEqual(['copied']);
  });

  test('says what to write when no mirror is configured', async () => {
    expect(await mirror(gap.dist(undefined))).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/registry\.mirrors is not set.*\n.*"\*"/),
    });
  });

  test('says what to install when neither program is there', async () => {
    const result = await gap.machine([]).run('mirror', '--dist', gap.dist(gap.inside.host));
    expect(result).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('neither crane nor skopeo'),
    });
  });
});
