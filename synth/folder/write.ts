import { existsSync, mkdirSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readPlanFile } from '../../config/plan-file.js';
import { CannotRun, codeOf, messageOf, Refused } from '../../core/errors.js';
import type { Files } from '../../core/manifest.js';
import { UNFINISHED_MARKER, type ResolvedSettings } from '../../core/settings.js';
import { resolveVersion } from '../../releases/index.js';
import { minorDistance, minorOf, nextMinor } from '../../releases/version.js';
import { changesTo, ownFiles, type FileChange } from './changes.js';
import { hasGeneratedHeader } from './phase-files.js';

const STAGING = '.cdk8s-knative-staging';

/**
 * Replaces the earlier output in `folder`, whole or not at all, and leaves every other file alone.
 * The folder itself stays in place: it may hold a user's files, or be a mount or the working directory.
 */
export function writeFolder(folder: string, files: Files): void {
  try {
    if (existsSync(folder) && !statSync(folder).isDirectory())
      throw new CannotRun(`${folder} is not a folder`, 'Name another with --dist.');
    const changes = changesTo(folder, files);
    refuseToOverwrite(folder, changes);
    if (changes.length > 0) replace(folder, changes);
    rmSync(join(folder, UNFINISHED_MARKER), { force: true });
  } catch (error) {
    if (!codeOf(error)) throw error;
    throw new CannotRun(
      `could not write to ${folder}: ${messageOf(error)}`,
      'Check the path, its permissions and the free space. The earlier output is as it was.',
    );
  }
}

function refuseToOverwrite(folder: string, changes: readonly FileChange[]): void {
  const foreign = changes.filter(
    ({ before, isOurs }) => before !== undefined && !isOurs && !hasGeneratedHeader(before),
  );
  if (foreign.length === 0) return;
  throw new Refused(
    `synth would overwrite files that it did not write: ${foreign.map(({ path }) => join(folder, path)).join(', ')}`,
    'Move them away, or name another folder with --dist.',
  );
}

/** Everything slow or likely to fail happens in a staging folder. Only renames touch the output. */
function replace(folder: string, changes: readonly FileChange[]): void {
  const staging = join(folder, STAGING);
  const marker = join(folder, UNFINISHED_MARKER);
  const wasUnfinished = existsSync(marker);
  const undo: (() => void)[] = [];
  const move = (from: string, to: string): void => {
    mkdirSync(dirname(to), { recursive: true });
    renameSync(from, to);
    undo.unshift(() => renameSync(to, from));
  };
  mkdirSync(staging, { recursive: true });
  try {
    for (const [index, { after }] of changes.entries()) {
      if (after !== undefined) writeFileSync(join(staging, `new-${index}`), after);
    }
    // Should the process be killed now, `apply` refuses the folder, and the next synth knows its files.
    writeFileSync(marker, [...ownFiles(folder), ...changes.map(({ path }) => path)].join('\n'));
    for (const [index, { path, before, after }] of changes.entries()) {
      if (before !== undefined) move(join(folder, path), join(staging, `old-${index}`));
      if (after !== undefined) move(join(staging, `new-${index}`), join(folder, path));
    }
  } catch (error) {
    for (const step of undo) step();
    if (!wasUnfinished) rmSync(marker, { force: true });
    throw error;
  } finally {
    rmSync(staging, { recursive: true, force: true });
    for (const { path } of changes) removeEmptyParents(folder, path);
  }
}

function removeEmptyParents(folder: string, path: string): void {
  try {
    for (let parent = dirname(path); parent !== '.'; parent = dirname(parent))
      rmdirSync(join(folder, parent));
  } catch {
    // rmdir fails at the first folder that is not empty, which is where to stop.
  }
}

/** An engine applies whatever is committed, so synth is the last place that can see a skipped minor. */
export function refuseUnsafeStep(folder: string, settings: ResolvedSettings): void {
  const stored = settings.gitops && readPlanFile(folder);
  const earlier = stored?.version;
  const distance = earlier ? minorDistance(earlier, settings.version) : 0;
  if (!earlier) return;
  const escape = 'If no cluster runs the output that is there, add --allow-version-jump.';
  if (distance === 0 || distance === 1) {
    const [from, to] = [stored.istio, settings.istio];
    if (
      from?.install !== 'manifest' ||
      to?.install !== 'manifest' ||
      minorDistance(from.version, to.version) <= 1
    )
      return;
    throw new Refused(
      `${folder} holds Istio ${from.version}; going to ${to.version} would skip ${nextMinor(from.version)}, and Istio upgrades one minor at a time`,
      `First commit a manifest of that minor as ingress.istio.manifest.source, and let it become ready. ${escape}`,
    );
  }
  if (distance < 0) {
    throw new Refused(
      `${folder} holds Knative ${earlier}, and Knative cannot go back to ${minorOf(settings.version)}`,
      escape,
    );
  }
  const next = nextMinor(earlier);
  throw new Refused(
    `${folder} holds Knative ${earlier}; going to ${settings.version} would skip ${next}, and Knative upgrades one minor at a time`,
    `Set "version: ${resolveVersion('serving', next) ? next : `${next}.0`}", commit that and let it become ready, then go on. ${escape}`,
  );
}
