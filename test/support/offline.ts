import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { request as forward } from 'node:http';
import { basename, join } from 'node:path';
import { mirrorImage } from '../../core/mirror.js';
import { EXTRAS } from '../../core/settings.js';
import { cli } from './cli.js';
import { folderWith } from './files.js';
import { privateCa } from './private-ca.js';
import { condaProgram, programOnPath } from './programs.js';
import { dockerLogin, startRegistry, type Registry } from './registry.js';
import { NO_PROXIES, startServer } from './server.js';
import { synthesized } from './synth.js';

export const COPIERS = { crane: condaProgram('crane'), skopeo: programOnPath('skopeo') };
export type CopierName = keyof typeof COPIERS;

/** A reason for `describeUnless`. */
export const noRegistries = [
  programOnPath('docker-registry'),
  programOnPath('openssl'),
  ...Object.values(COPIERS),
].find(({ missing }) => missing)?.missing;

/** A plain-HTTP registry behind a relay, which records requests and can leave some unanswered. */
async function relayTo(registry: Registry) {
  const control = { hold: undefined as RegExp | undefined, onHold: () => {} };
  const server = await startServer((request, response) => {
    const { method, url, headers } = request;
    if (control.hold?.test(`${method} ${url}`)) return control.onHold();
    const onward = forward(`http://${registry.host}${url}`, { method, headers, agent: false }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    request.on('error', () => onward.destroy()).pipe(onward.on('error', () => response.destroy()));
  });
  return {
    ...server,
    /** Resolves at the first request that matches, such as `GET /v2/app/blobs/…`. None gets an answer until `release`. */
    hold: (hold: RegExp) => new Promise<void>((onHold) => Object.assign(control, { hold, onHold })),
    release: () => void (control.hold = undefined),
    /** The requests since the last call. */
    takeLog: () => server.requests.splice(0).map(({ method, url }) => `${method} ${url}`),
  };
}

/** An open registry with three images, and a private one with TLS and a password. */
export async function startAirGap() {
  const ca = privateCa();
  const [outside, inside] = await Promise.all([startRegistry(), startRegistry(ca)]);
  const relay = await relayTo(outside);
  const architectures = ['amd64', 'arm64'];
  const digests = {
    'app/list': await outside.addImage('app/list', '1.0.0', { format: 'docker', architectures }),
    'app/index': await outside.addImage('app/index', 'hidden', { architectures }),
    'app/single': await outside.addImage('app/single', 'v1', { format: 'docker' }),
  };
  const sources = [
    `${relay.host}/app/index@${digests['app/index']}`,
    `${relay.host}/app/list:1.0.0`,
    `${relay.host}/app/single:v1@${digests['app/single']}`,
  ];
  const base = (await synthesized('version: 1.22.0\ningress: {provider: kourier}')).files();
  // Whatever is not on loopback would go to this proxy, which passes nothing on.
  const wall = await startServer((_request, response) => response.writeHead(403).end());

  return {
    ca,
    outside,
    inside,
    relay,
    digests,
    sources,
    /** A synthesized folder whose plan lists `images` and mirrors them to `mirror`. */
    dist(mirror: string | undefined, images = sources, caBundle = ca.ca) {
      const folder = folderWith(base);
      const plan = JSON.parse(readFileSync(join(folder, EXTRAS.plan), 'utf8'));
      Object.assign(plan.registry, {
        mirrors: mirror && { [relay.host]: mirror },
        caBundle: caBundle || undefined,
      });
      plan.images = images.map((source) => ({ source, target: mirrorImage(source, plan.registry) }));
      writeFileSync(join(folder, EXTRAS.plan), JSON.stringify(plan));
      return folder;
    },
    /** A machine of its own, logged in to the private registry, with only `programs` on PATH. */
    machine(programs: CopierName[], password?: string) {
      const [home, bin] = [folderWith(), folderWith()];
      for (const { path } of programs.map((name) => COPIERS[name]))
        symlinkSync(path, join(bin, basename(path)));
      const env = {
        ...{ ...NO_PROXIES, HTTP_PROXY: wall.url, HTTPS_PROXY: wall.url, NO_PROXY: '127.0.0.1,localhost' },
        ...{ PATH: bin, HOME: home, CDK8S_KNATIVE_CACHE: join(home, 'cache') },
        DOCKER_CONFIG: dockerLogin(inside.host, password),
        // With this, `cli` reuses a process.
        KUBECONFIG: join(home, 'no-kubeconfig'),
      };
      return { home, env, run: (...args: string[]) => cli(args, { cwd: home, env }) };
    },
    /** The digest of each of the three images that `registry` holds whole below `prefix`. */
    async arrivedAt(prefix: string, registry = inside) {
      const references = { 'app/list': '1.0.0', 'app/index': digests['app/index'], 'app/single': 'v1' };
      const found = Object.entries(references).map(async ([name, reference]) => [
        name,
        await registry.wholeDigest(`${prefix}/${name}`, reference),
      ]);
      return Object.fromEntries(await Promise.all(found));
    },
    stop: () => Promise.all([relay.stop(), wall.stop(), outside.stop(), inside.stop()]),
  };
}

export type AirGap = Awaited<ReturnType<typeof startAirGap>>;
