import { expect, test } from '@jest/globals';
import {
  cli,
  configure,
  deployHello,
  eventing,
  hideNewestMinor,
  installed,
  json,
  kubectl,
  queueProxy,
  settings,
  underRequests,
} from './cluster.js';

const { from, to, releaseFiles } = settings;

const jobsOf = async (version: string) =>
  kubectl([
    'get',
    'jobs',
    '--all-namespaces',
    `--selector=app.kubernetes.io/version=${version}`,
    '--output=name',
  ]);

test.each([
  ['Serving alone', {}],
  ['Serving with Eventing', { eventing: eventing() }],
])('%s goes up to a release that is not known, and back again, and no request fails', async (_, more) => {
  hideNewestMinor();
  await installed(from, more);
  const url = await deployHello();
  const [before, statusBefore] = [await queueProxy(), await json(['status'])];

  const lines = await underRequests(url, async () => {
    configure(to, { ...more, releaseFiles });
    expect((await cli(['upgrade', '--pause', '--timeout=10m'])).all).toContain(
      'has not been compared with our model',
    );
    expect(await json(['status'])).toMatchObject({ version: to, ready: true, paused: true });
    expect(await json(['diff'])).toMatchObject({ changes: [] });
    expect([await jobsOf(to), (await queueProxy()) === before]).toEqual(['', false]);
    await cli(['upgrade', '--timeout=10m']);
    expect(await jobsOf(to)).toContain('storage-version-migration');

    configure(from, { ...more, releaseFiles });
    await cli(['upgrade', '--rollback', '--timeout=10m']);
  });

  console.log(`${lines.length} requests`);
  expect(lines.filter((line) => line !== 'exit 0')).toEqual([]);
  expect(lines.length).toBeGreaterThan(20);
  expect(await queueProxy()).toBe(before);
  const status = await json(['status']);
  expect(status).toMatchObject({ version: from, ready: true, services: { ready: 1 } });
  expect(status.eventing?.version).toBe(statusBefore.eventing?.version);
  expect(await json(['diff'])).toMatchObject({ changes: [] });
});
