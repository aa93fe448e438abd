import { closeSync, copyFileSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, posix } from 'node:path';
import { unzipSync } from 'fflate';
import { list } from 'tar';
import { CannotRun, messageOf } from '../../../core/errors.js';

/** Writes the program in a downloaded asset to `file`. No path of an archive is ever used. */
export function extractProgram(asset: string, program: string, file: string): void {
  try {
    if (asset.endsWith('.tar.gz')) fromTar(asset, program, file);
    else if (asset.endsWith('.zip')) fromZip(asset, program, file);
    else copyFileSync(asset, file);
  } catch (error) {
    throw new CannotRun(
      `could not unpack ${basename(asset)}: ${messageOf(error)}`,
      'Check the free space, and that the server has the published file.',
    );
  }
}

function fromTar(archive: string, program: string, file: string): void {
  const output = openSync(file, 'w');
  let isFound = false;
  try {
    list({
      file: archive,
      sync: true,
      strict: true,
      onReadEntry: (entry) => {
        if (isFound || entry.type !== 'File' || posix.basename(entry.path) !== program) return;
        isFound = true;
        entry.on('data', (chunk) => writeFileSync(output, chunk));
      },
    });
  } finally {
    closeSync(output);
  }
  if (!isFound) throw new Error(`it holds no ${program}`);
}

function fromZip(archive: string, program: string, file: string): void {
  const entries = unzipSync(readFileSync(archive), {
    filter: ({ name }) => posix.basename(name) === program,
  });
  const [bytes] = Object.values(entries);
  if (!bytes) throw new Error(`it holds no ${program}`);
  writeFileSync(file, bytes);
}
