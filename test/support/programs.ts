import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execaSync } from 'execa';
import { CACHE, condaProgram, type Found, isExecutable, kubernetesPrograms } from './conda.js';

export {
  condaProgram,
  type Found,
  kubernetesPrograms,
  NEWEST_KUBERNETES,
  OLDEST_KUBERNETES,
} from './conda.js';

/** A program that the system's package manager installs, such as haproxy. */
export function programOnPath(name: string): Found {
  const path = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
    .map((folder) => join(folder, name))
    .find(isExecutable);
  return path ? { path } : { path: name, missing: `${name} is not on PATH` };
}

/** conda-forge has none, and Debian's package would start a server, so that is only unpacked. */
export function promtool(): Found {
  const onPath = programOnPath('promtool');
  if (!onPath.missing) return onPath;
  const path = join(CACHE, 'promtool/usr/bin/promtool');
  // It has a package of its own since Debian 13.
  for (const name of ['promtool', 'prometheus']) {
    if (isExecutable(path)) break;
    const cwd = mkdtempSync(join(tmpdir(), 'promtool-'));
    mkdirSync(CACHE, { recursive: true });
    execaSync('apt-get', ['download', name], { cwd, reject: false });
    for (const file of readdirSync(cwd)) execaSync('dpkg', ['-x', file, join(CACHE, 'promtool')], { cwd });
    rmSync(cwd, { recursive: true });
  }
  return isExecutable(path)
    ? { path }
    : { path, missing: `${onPath.missing}, and apt could not download it` };
}

/** A reason for `describeUnless`, when `startCluster` cannot run this release here. */
export function noControlPlane(version?: string): string | undefined {
  return condaProgram('etcd').missing ?? kubernetesPrograms(version).missing;
}
