import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import process from 'node:process';
import { bundleCli } from '../../scripts/bundle-cli.js';

/** Builds the command line once, in a scratch folder that also holds every test's temporary files. */
export default async function globalSetup({ rootDir }) {
  const scratch = mkdtempSync(join(tmpdir(), 'ckn-'));
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
  writeFileSync(join(scratch, 'package.json'), '{"type": "module"}');
  await bundleCli(rootDir, join(scratch, 'bin'));
  process.env.TEST_SCRATCH = scratch;
  // A test must not find what the user has downloaded, such as istioctl.
  process.env.CDK8S_KNATIVE_CACHE = join(scratch, 'cache');
  // The suite is bound by CPU, and the Go programs spend much of theirs collecting garbage and waking threads.
  process.env.GOGC ??= '400';
  process.env.GOMAXPROCS ??= '1';
  // No test leaves loopback, and each of hundreds of Node processes would parse these certificates.
  delete process.env.NODE_EXTRA_CA_CERTS;
}
