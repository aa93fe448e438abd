import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { CannotRun } from '../../../core/errors.js';
import type { CarriedFile } from './create.js';
import { isSafePath } from './format.js';

/** What a synthesized folder holds: its manifests and its extras, and none of the user's other files. */
export async function distFiles(folder: string): Promise<CarriedFile[]> {
  const manifests = (await readdir(folder)).filter((name) => /\.(ya?ml|json)$/.test(name));
  const extras = existsSync(join(folder, 'extras'))
    ? await readdir(join(folder, 'extras'), { recursive: true })
    : [];
  const files: CarriedFile[] = [];
  for (const name of [...manifests, ...extras.map((name) => join('extras', name))].sort()) {
    const file = join(folder, name);
    const path = `dist/${name.replaceAll(sep, '/')}`;
    if (!(await stat(file)).isFile()) continue;
    if (!isSafePath(path))
      throw new CannotRun(`the name of ${file} is not valid on every system`, 'Rename the file.');
    files.push({ path, content: await readFile(file) });
  }
  return files;
}
