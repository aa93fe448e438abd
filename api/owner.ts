import { realpathSync } from 'node:fs';
import { CannotRun, orError } from '../core/errors.js';
import { INSTALL_OWNER } from '../core/markers.js';
import { printable } from '../core/text.js';
import { ProgramMissing, runProgram, type RunResult } from '../io/program.js';
import type { CommonOptions } from './options.js';

export interface OwnerOptions {
  /**
   * The name by which the cluster knows a folder of apps. Default: the path of its git repository's remote `origin`
   * and its place in that repository; outside one, its absolute path.
   */
  readonly owner?: string;
}

const LONGEST = 1000;

export async function ownerNameOf(
  folder: string,
  { owner, signal }: OwnerOptions & CommonOptions,
): Promise<string> {
  if (owner === undefined) return (await nameInRepository(folder, signal)) ?? realpathSync(folder);
  if (owner !== '' && owner === printable(owner) && owner.length <= LONGEST && owner !== INSTALL_OWNER)
    return owner;
  throw new CannotRun(
    `"${printable(owner)}" cannot name a folder of apps`,
    'Give --owner one short line, such as team-a/shop.',
  );
}

/** Without the host or a login, so that it is the same over SSH and HTTPS, and holds no credential. */
async function nameInRepository(folder: string, signal?: AbortSignal): Promise<string | undefined> {
  const git = (...args: string[]): Promise<RunResult | ProgramMissing> =>
    orError(ProgramMissing, runProgram('git', args, { cwd: folder, signal }));
  const [remote, prefix] = await Promise.all([
    git('remote', 'get-url', 'origin'),
    git('rev-parse', '--show-prefix'),
  ]);
  if (remote instanceof ProgramMissing || prefix instanceof ProgramMissing || !remote.ok || !prefix.ok)
    return undefined;
  const path = remote.stdout.replace(/^(\w[\w+.-]*:\/\/[^/]*|[^/]*:)\/*/, '').replace(/(\.git)?\/*$/, '');
  return `${path.toLowerCase()}:${prefix.stdout.replace(/\/$/, '') || '.'}`;
}
