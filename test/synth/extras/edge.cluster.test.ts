import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { request } from 'undici';
import { eventually } from '../../support/cluster/eventually.js';
import { folderWith } from '../../support/files.js';
import { programOnPath } from '../../support/programs.js';
import { serveFiles } from '../../support/server.js';
import { describeUnless } from '../../support/skip.js';
import { synthesized } from '../../support/synth.js';

const haproxy = programOnPath('haproxy');
const zoneChecker = programOnPath('named-checkzone');

const EDGE = { address: '192.0.2.10', nodes: ['192.0.2.21'] };
const config = (more: object = {}, service: object = { nodePorts: { http: 30080, https: 30443 } }) =>
  JSON.stringify({
    version: '1.22.0',
    domain: 'apps.example.com',
    ingress: { provider: 'kourier', service },
    edge: EDGE,
    ...more,
  });
const folderOf = async (yaml: string) => folderWith((await synthesized(yaml)).files());

async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as any).port as number);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

describeUnless(haproxy.missing)('haproxy.cfg', () => {
  test('HAProxy passes each port to its node port, and around a node that is down', async () => {
    const backEnds = { http: await serveFiles({ '/': 'http' }), https: await serveFiles({ '/': 'https' }) };
    const [http, https] = await freePorts(2);
    const edge = { ...EDGE, bind: '127.0.0.1', ports: { http, https }, nodes: ['127.0.0.2', '127.0.0.1'] };
    const folder = await folderOf(
      config({ edge }, { nodePorts: { http: backEnds.http.port, https: backEnds.https.port } }),
    );
    const child = execa(haproxy.path, ['-db', '-f', join(folder, 'extras/haproxy.cfg')], { reject: false });
    let log = '';
    child.stdout.on('data', (chunk) => (log += chunk));
    try {
      await eventually('both health checks fail', () => log.match(/node-1 is DOWN/g)?.length === 2);
      const get = async (port: number) =>
        (await request(`http://127.0.0.1:${port}/`, { reset: true })).body.text();
      expect(await Promise.all([http, http, https, https].map(get))).toEqual([
        'http',
        'http',
        'https',
        'https',
      ]);
    } finally {
      child.kill('SIGKILL');
      await Promise.all([child, backEnds.http.stop(), backEnds.https.stop()]);
    }
  });

  test.each([
    [EDGE, ['bind *:80', 'bind *:443', '192.0.2.21:30080 check', '192.0.2.21:30443 check']],
    [
      { address: '2001:db8::10', nodes: ['2001:db8::21', 'localhost', 'LOCALHOST'] },
      ['bind :::80 v4v6', 'node-2 localhost:30080 check\n\n'],
    ],
  ])('is valid for %j', async (edge, lines) => {
    const files = (await synthesized(config({ edge }))).files();
    const checked = await execa(haproxy.path, ['-c', '-f', 'extras/haproxy.cfg'], { cwd: folderWith(files) });
    expect(checked.stderr).not.toMatch(/WARNING/);
    for (const line of lines) expect(files['extras/haproxy.cfg']).toContain(line);
  });
});

describeUnless(zoneChecker.missing)('dns.zone', () => {
  const records = async (folder: string, zone: string, file: string) => {
    const { stdout } = await execa(zoneChecker.path, [
      '-i',
      'local',
      '-D',
      zone,
      join(folder, 'extras', file),
    ]);
    return stdout.replace(/[ \t]+/g, ' ').match(/^\*.*/gm);
  };

  test.each([
    ['192.0.2.10', 'A 192.0.2.10'],
    ['2001:db8::10', 'AAAA 2001:db8::10'],
    ['lb.example.com', 'CNAME lb.example.com.'],
  ])('points the wildcard at %s', async (address, record) => {
    const folder = await folderOf(config({ edge: { ...EDGE, address } }));
    expect(await records(folder, 'apps.example.com', 'dns.zone')).toEqual([
      `*.apps.example.com. 300 IN ${record}`,
    ]);
  });

  test('each domain that the wildcard misses gets a zone of its own', async () => {
    const names = ['example.org', 'team.apps.example.com', 'svc.cluster.local'];
    const domains = Object.fromEntries(names.map((name) => [name, { selector: { zone: name } }]));
    const files = (await synthesized(config({ domains }))).files();
    expect(Object.keys(files).filter((path) => path.endsWith('.zone'))).toEqual([
      'extras/dns.zone',
      'extras/dns/example.org.zone',
    ]);
    expect(await records(folderWith(files), 'example.org', 'dns/example.org.zone')).toEqual([
      '*.example.org. 300 IN A 192.0.2.10',
    ]);
  });
});
