import { constants } from 'node:fs';
import { access, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header, Pax } from 'tar';
import { CannotRun, codeOf, messageOf } from '../../../core/errors.js';
import type { Files } from '../../../core/manifest.js';
import { writeAtomically } from '../../../io/atomic.js';
import type { CheckResult } from '../../checks/check.js';
import type { DoctorContext } from '../../checks/doctor/context.js';
import { Collection } from './collect.js';

const FOLDER = 'knative-support';
const OWNER_ONLY = 0o600;
const BLOCK = 512;

/** Refuses a path that a bundle cannot be written to, before the cluster is read. */
export async function requireWritable(file: string): Promise<void> {
  const remedy = 'Name a file in a folder that exists, such as --bundle knative-support.tar.gz.';
  const existing = await stat(file).catch(() => undefined);
  if (existing && !existing.isFile())
    throw new CannotRun(`cannot write ${file}: it is not a regular file`, remedy);
  await access(dirname(file), constants.W_OK).catch((error: unknown) => {
    throw new CannotRun(
      `cannot write ${file}: ${codeOf(error) === 'ENOENT' ? 'its folder does not exist' : messageOf(error)}`,
      remedy,
    );
  });
}

/** Writes a tar.gz of objects, events, logs and findings, whole or not at all. No Secret is ever read. */
export async function writeSupportBundle(
  file: string,
  context: DoctorContext,
  checks: readonly CheckResult[],
  report: (checks: CheckResult[]) => string,
): Promise<void> {
  const files = await new Collection(context).files(checks, report);
  await writeAtomically(file, (partial) =>
    writeFile(partial, gzipSync(archive(files)), { mode: OWNER_ONLY, flag: 'wx' }),
  );
}

/** Built in memory, so that no unpacked copy is ever on disk. */
function archive(files: Files): Buffer {
  const mtime = new Date();
  const entries = Object.keys(files)
    .sort()
    .flatMap((name) => {
      const body = Buffer.from(files[name] ?? '');
      const path = `${FOLDER}/${name}`;
      const header = new Header({ path, mode: OWNER_ONLY, size: body.length, type: 'File', mtime });
      const block = Buffer.alloc(BLOCK);
      const needsLongName = header.encode(block);
      const padding = Buffer.alloc((BLOCK - (body.length % BLOCK)) % BLOCK);
      return [...(needsLongName ? [new Pax({ path }).encode()] : []), block, body, padding];
    });
  return Buffer.concat([...entries, Buffer.alloc(2 * BLOCK)]);
}
