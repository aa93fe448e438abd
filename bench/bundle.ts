import { mkdtemp, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { replaceableImages } from '../constructs/base/customize/images.js';
import { QUEUE_PROXY_IMAGES } from '../constructs/serving/core/configuration.js';
import { condaProgram } from '../test/support/programs.js';
import { startRegistry, type Registry } from '../test/support/registry.js';
import { synthesized } from '../test/support/synth.js';
import type { Measurement } from './measurement.js';
import { runCli } from './run-measured.js';

const BUNDLE_MEGABYTES = Number(process.env.BUNDLE_MEGABYTES ?? 2000);
const LIMIT_MEGABYTES = 300;
const ARCHITECTURES = ['amd64', 'arm64'];
const BASE = { version: '1.22.0', ingress: { provider: 'kourier' } };

/** The peak memory of `bundle create` and `bundle push`, with crane and with skopeo, between loopback registries. */
export async function measure(): Promise<Measurement[]> {
  const folder = await mkdtemp(join(tmpdir(), 'bundle-bench-'));
  // The registries keep their data there too.
  process.env.TEST_SCRATCH = folder;
  const source = await startRegistry();
  try {
    const images = await addImages(source);
    return [...(await carry('crane', images, folder)), ...(await carry('skopeo', images, folder))];
  } finally {
    await source.stop();
    delete process.env.TEST_SCRATCH;
    await rm(folder, { recursive: true, force: true });
  }
}

/** A replacement for each of the install's images, which together fill the bundle. */
async function addImages(registry: Registry): Promise<Record<string, string>> {
  const { objects, postInstall } = (await synthesized(JSON.stringify(BASE))).installation;
  const names = replaceableImages([...objects, ...postInstall], QUEUE_PROXY_IMAGES);
  const layerBytes = Math.ceil((BUNDLE_MEGABYTES * 1e6) / names.length / ARCHITECTURES.length);
  for (const name of names)
    await registry.addImage(name, '1.0.0', { architectures: ARCHITECTURES, layerBytes });
  return Object.fromEntries(names.map((name) => [name, `${registry.host}/${name}:1.0.0`]));
}

async function carry(tool: string, images: Record<string, string>, parent: string): Promise<Measurement[]> {
  const cwd = await mkdtemp(join(parent, `${tool}-`));
  const PATH = dirname(condaProgram('crane').path) + delimiter + process.env.PATH;
  const options = { cwd, env: { PATH, CDK8S_KNATIVE_CACHE: join(cwd, 'cache') } };
  const target = await startRegistry();
  try {
    await writeFile(
      join(cwd, 'knative.yaml'),
      JSON.stringify({ ...BASE, registry: { images, mirrors: { '*': target.host } } }),
    );
    const measurements: Measurement[] = [];
    for (const verb of ['create', 'push']) {
      const run = await runCli(['bundle', verb, 'knative.tar', '--tool', tool], options);
      const name = `bundle ${verb}, ${Math.round((await stat(join(cwd, 'knative.tar'))).size / 1e6)} MB, ${tool}`;
      measurements.push(
        { name: `${name}: peak memory`, value: run.megabytes, unit: 'MB', limit: LIMIT_MEGABYTES },
        { name, value: run.seconds, unit: 's' },
      );
    }
    return measurements;
  } finally {
    await target.stop();
    await rm(cwd, { recursive: true, force: true });
  }
}
