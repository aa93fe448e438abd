import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import process from 'node:process';
import { execa } from 'execa';
import { extract } from 'tar';
import { bundleCli } from '../../scripts/bundle-cli.js';

/** Unpacks the package once for all files, in a scratch folder that also holds their temporary files. */
export default async function pack({ rootDir }) {
  const { E2E_KUBECONFIG, E2E_CONTEXT, E2E_PACKAGE } = process.env;
  // Each file then refuses to run, and says why.
  if (!E2E_KUBECONFIG || !E2E_CONTEXT) return;
  const scratch = mkdtempSync(join(tmpdir(), 'ckn-e2e-'));
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
  const packed = async () => {
    const { stdout } = await execa('npm', ['pack', '--silent', '--pack-destination', scratch], {
      cwd: rootDir,
    });
    return join(scratch, stdout.split('\n').at(-1));
  };
  await extract({ file: E2E_PACKAGE ? resolve(E2E_PACKAGE) : await packed(), cwd: scratch });
  await bundleCli(rootDir, join(scratch, 'package/lib/unaware'), [withoutNewestMinor]);
  process.env.TEST_SCRATCH = scratch;
}

/** Builds the command line as it was before the newest minor came out. */
const withoutNewestMinor = {
  name: 'without-newest-minor',
  setup(build) {
    build.onLoad({ filter: /records\.json$/ }, ({ path }) => {
      const text = readFileSync(path, 'utf8');
      const minor = Object.keys(JSON.parse(text).serving).at(-1).replace(/\d+$/, '');
      const records = JSON.parse(text, (key, value) => (key.startsWith(minor) ? undefined : value));
      return { contents: JSON.stringify(records), loader: 'json' };
    });
  },
};
