import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { execa } from 'execa';
import { extract } from 'tar';
import { EXTRAS } from '../../../../core/settings.js';
import { folderWith, readTree } from '../../../support/files.js';
import {
  COPIERS,
  noRegistries,
  startAirGap,
  type AirGap,
  type CopierName,
} from '../../../support/offline.js';
import { describeUnless } from '../../../support/skip.js';
import { synthesized } from '../../../support/synth.js';

const statusesOf = ({ stdout }: any) => JSON.parse(stdout).images.map(({ status }: any) => status);
const failure = (exitCode: number, message: RegExp) => ({ exitCode, stderr: expect.stringMatching(message) });

describeUnless(noRegistries)('bundle', () => {
  let gap: AirGap;
  beforeAll(async () => void (gap = await startAirGap()));
  afterAll(() => gap.stop());

  async function bundleOf(dist: string, tool: CopierName = 'crane') {
    const { home, run } = gap.machine([tool]);
    expect(await run('bundle', 'create', 'knative.tar', '--dist', dist)).toMatchObject({ exitCode: 0 });
    expect(readTree(join(home, 'cache'))).toEqual({});
    return join(home, 'knative.tar');
  }

  test.each([
    ['crane', 'skopeo'],
    ['skopeo', 'crane'],
  ] as const)(
    'made with %s and pushed with %s, keeps every digest and needs no source',
    async (maker, pusher) => {
      const dist = gap.dist(`${gap.inside.host}/${maker}`);
      const file = await bundleOf(dist, maker);
      gap.relay.takeLog();

      const { home, run } = gap.machine([pusher]);
      expect((await run('bundle', 'push', file)).stdout).toMatch(/3 copied.*\n.*apply --dist knative\/dist$/);
      expect(await gap.arrivedAt(maker)).toEqual(gap.digests);
      expect(readTree(join(home, 'knative/dist'))).toEqual(readTree(dist));
      expect(statusesOf(await run('bundle', 'push', file, '-o', 'json'))).toEqual([
        'present',
        'present',
        'present',
      ]);
      expect(gap.relay.takeLog()).toEqual([]);
      expect(readTree(join(home, 'cache'))).toEqual({});
    },
  );

  test("of an app carries its output and its route's images, which `mirror` copies too", async () => {
    const dist = gap.dist(`${gap.inside.host}/app`, gap.sources.slice(0, 1));
    const old = folderWith((await synthesized('version: 1.21.3\ningress: {provider: kourier}')).files());
    const planIn = (folder: string) => JSON.parse(readFileSync(join(folder, EXTRAS.plan), 'utf8'));
    const { images } = planIn(gap.dist(`${gap.inside.host}/app`, gap.sources.slice(1)));
    writeFileSync(join(old, EXTRAS.plan), JSON.stringify({ ...planIn(old), images }));
    const app = `[ "$CDK8S_KNATIVE_RELEASE" ] && from='${old}' || from='${dist}'; /bin/cp -R "$from/." "$CDK8S_OUTDIR"`;
    const route = ['--app', app, '--from', '1.21', '-o', 'json'];
    const { home, run } = gap.machine(['crane']);

    const { stdout } = await run('bundle', 'create', 'knative.tar', ...route);
    expect(JSON.parse(stdout as string).images.map(({ source }: any) => source)).toEqual(gap.sources);
    await extract({ file: join(home, 'knative.tar'), cwd: home });
    expect(readTree(join(home, 'files/dist'))).toEqual(readTree(dist));
    expect(await run('mirror', ...route)).toMatchObject({ exitCode: 0 });
    expect(await gap.arrivedAt('app')).toEqual(gap.digests);
  });

  test('is a tar file whose root is an OCI layout', async () => {
    const cwd = folderWith();
    await extract({ file: await bundleOf(gap.dist(gap.inside.host)), cwd });
    await execa(COPIERS.crane.path, ['push', '--index', cwd, `${gap.outside.host}/whole:1`]);
    expect(await gap.outside.wholeDigest('whole', gap.digests['app/list'])).toBe(gap.digests['app/list']);
    const { manifests } = JSON.parse(readFileSync(join(cwd, 'index.json'), 'utf8'));
    expect(manifests.map(({ annotations }: any) => annotations['org.opencontainers.image.ref.name'])).toEqual(
      gap.sources,
    );
  });

  test('an interrupted create leaves no file, and resumes with the images that are still sound', async () => {
    const { home, run } = gap.machine(['crane']);
    const args = [
      'bundle',
      'create',
      'knative.tar',
      '--dist',
      gap.dist(`${gap.inside.host}/resumed`),
      '--parallel',
      '1',
    ];
    const held = gap.relay.hold(/app\/single\/blobs/);
    const first = run(...args);
    await held;
    first.kill('SIGINT');
    expect(await first).toMatchObject(failure(1, /interrupted/));
    expect(readdirSync(home).filter((name) => name.startsWith('knative'))).toEqual([]);

    const kept = Object.keys(readTree(home)).find((path) => path.endsWith(gap.digests['app/list'].slice(7)))!;
    writeFileSync(join(home, kept), 'damaged');
    gap.relay.release();
    gap.relay.takeLog();
    expect(await run(...args)).toMatchObject({ exitCode: 0 });
    const pulled = gap.relay.takeLog().flatMap((line) => /app\/\w+(?=\/blobs)/.exec(line) ?? []);
    expect([...new Set(pulled)]).toEqual(['app/list', 'app/single']);
    await run('bundle', 'push', 'knative.tar');
    expect(await gap.arrivedAt('resumed')).toEqual(gap.digests);
  });

  test('an interrupted push resumes, here to a mirror that is named only on the far side', async () => {
    const file = await bundleOf(gap.dist(undefined));
    const { home, run } = gap.machine(['crane']);
    expect(await run('bundle', 'push', file)).toMatchObject(failure(2, /registry\.mirrors is not set/));

    writeFileSync(
      join(home, 'site.yaml'),
      `version: 1.22.0\nregistry: {mirrors: {"*": "${gap.relay.host.replace('127.0.0.1', 'localhost')}/far"}}`,
    );
    const args = ['bundle', 'push', file, '--config', 'site.yaml', '--parallel', '1', '-o', 'json'];
    const held = gap.relay.hold(/PUT .*far\/app\/single\/manifests/);
    const first = run(...args);
    await held;
    first.kill('SIGINT');
    expect(await first).toMatchObject(failure(1, /interrupted/));
    gap.relay.release();
    expect(statusesOf(await run(...args))).toEqual(['present', 'present', 'copied']);
    expect(await gap.arrivedAt('far', gap.outside)).toEqual(gap.digests);
  });

  test('a damaged bundle, a wrong password or a file in the way pushes and writes nothing', async () => {
    const file = await bundleOf(gap.dist(`${gap.inside.host}/refused`));
    const { home, run } = gap.machine(['crane']);
    const bytes = readFileSync(file);
    bytes[bytes.lastIndexOf('diff_ids')] ^= 1;
    writeFileSync(join(home, 'damaged.tar'), bytes);
    expect(await run('bundle', 'push', 'damaged.tar')).toMatchObject(
      failure(1, /damaged.*blobs\/sha256\/\w+ fails its checksum/),
    );
    expect(existsSync(join(home, 'damaged'))).toBe(false);

    const denied = await gap.machine(['crane'], 'wrong-horse').run('bundle', 'push', file, '--verbose');
    expect(denied).toMatchObject(failure(2, /denied access/));
    expect(`${denied.stdout}${denied.stderr}`).not.toContain('wrong-horse');

    const mine = join(home, 'site/dist/extras/plan/plan.json');
    mkdirSync(join(mine, '..'), { recursive: true });
    writeFileSync(mine, 'mine');
    expect(await run('bundle', 'push', file, '--out', 'site')).toMatchObject(
      failure(1, /overwrite.*plan\.json\n.*--force/),
    );
    expect(Object.values(readTree(join(home, 'site')))).toEqual(['mine']);
    expect(await gap.inside.repositories('refused')).toEqual([]);

    expect(await run('bundle', 'push', file, '--out', 'site', '--force')).toMatchObject({ exitCode: 0 });
    expect(readFileSync(mine, 'utf8')).toContain('formatVersion');
  });

  test('create replaces only a bundle of the same release, with the same bytes, unless forced', async () => {
    const { home, run } = gap.machine(['crane']);
    const file = join(home, 'notes.txt');
    const args = ['bundle', 'create', file, '--dist', gap.dist(gap.inside.host, [gap.sources[2]])];
    writeFileSync(file, 'mine');
    expect(await run(...args)).toMatchObject(failure(1, /not a bundle\n.*--force/));
    expect(readFileSync(file, 'utf8')).toBe('mine');
    await run(...args, '--force');
    const first = readFileSync(file);
    expect(await run(...args)).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('will be replaced'),
    });
    expect(readFileSync(file).equals(first)).toBe(true);
  });
});
