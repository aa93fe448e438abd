import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import process from 'node:process';
import { execa } from 'execa';
import { extract } from 'tar';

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
  process.env.TEST_SCRATCH = scratch;
}
