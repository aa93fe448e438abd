import { join, parse, resolve } from 'node:path';
import { loadConfig } from '../config/load.js';
import { LockFiles } from '../config/lock-file.js';
import { CannotRun, ExplainedError } from '../core/errors.js';
import type { Manifest } from '../core/manifest.js';
import { changesTo, type FileChange } from '../synth/folder/changes.js';
import type { Documents } from '../synth/folder/phase-files.js';
import { refuseUnsafeStep, writeFolder } from '../synth/folder/write.js';
import { saveOrWarn, type LockedConfig } from '../synth/lock.js';
import { omissionsOf } from '../synth/omissions.js';
import { synthesize } from '../synth/synthesize.js';
import { DEFAULT_CONFIG, type CommonOptions } from './options.js';

export interface SynthOptions extends CommonOptions {
  /** The configuration files. Several go to `<dist>/<name>/`. Default: `knative.yaml`. */
  readonly config?: readonly string[];
  /** Where to write. Default: `dist`. */
  readonly dist?: string;
  /** Plain manifests, or Helm charts. Default: `plain`. */
  readonly format?: 'plain' | 'helm';
  /** Writes nothing, and tells whether the output is stale. */
  readonly check?: boolean;
  /** Under Flux or Argo CD, replaces output that is not of this minor or the one before. */
  readonly allowVersionJump?: boolean;
  /** With `check`, called for each file that differs. */
  readonly onStale?: (dist: string, change: FileChange) => void;
  /** Called for each configuration that fails. The others go on. `isOneOfMany` tells that there are others. */
  readonly onError?: (error: ExplainedError, config: string, isOneOfMany: boolean) => void;
}

interface Job {
  readonly config: string;
  readonly dist: string;
}

export interface SynthOutcome extends Job {
  readonly status: 'written' | 'current' | 'stale' | 'failed';
  readonly version?: string;
  /** With `check`, the files that differ. */
  readonly stale?: readonly string[];
  /** With `check`, the entries that `knative.lock` lacks. */
  readonly unlocked?: readonly string[];
  readonly error?: string;
}

/** Writes the manifests of each configuration, offline. One that fails is a result. */
export async function synth(options: SynthOptions = {}): Promise<{ configurations: SynthOutcome[] }> {
  const jobs = jobsOf(options);
  const configurations: SynthOutcome[] = [];
  const documents = jobs.length > 1 ? new Map<string, string>() : undefined;
  const locks = new LockFiles();
  for (const job of jobs) {
    try {
      configurations.push(
        await run(
          { ...loadConfig(job.config), locks },
          job,
          options,
          jobs.length > 1 ? `${job.config}: ` : '',
          documents,
        ),
      );
    } catch (error) {
      options.signal?.throwIfAborted();
      if (!(error instanceof ExplainedError)) throw error;
      options.onError?.(error, job.config, jobs.length > 1);
      configurations.push({ ...job, status: 'failed', error: error.message });
    }
  }
  if (!options.check) for (const file of locks.all()) saveOrWarn(file, options.progress);
  return { configurations };
}

/** The objects of one configuration, as a List. It writes no file. */
export async function synthObjects(
  options: Pick<SynthOptions, 'config' | keyof CommonOptions> = {},
): Promise<{ apiVersion: 'v1'; kind: 'List'; items: readonly Manifest[] }> {
  const { progress, signal } = options;
  const [job, ...more] = jobsOf(options);
  if (!job || more.length > 0)
    throw new CannotRun(
      '--stdout takes one configuration',
      'Run it once for each, or write them with --dist.',
    );
  const loaded = loadConfig(job.config);
  const { installation, warnings } = await synthesize(loaded, progress, signal);
  for (const warning of [...warnings, ...omissionsOf(loaded.config, installation)]) progress?.warn(warning);
  return { apiVersion: 'v1', kind: 'List', items: installation.objects };
}

function jobsOf({ config = [DEFAULT_CONFIG], dist = 'dist' }: SynthOptions): Job[] {
  const files = [...new Map(config.map((file) => [resolve(file), file])).values()];
  if (config.length === 1) return files.map((file) => ({ config: file, dist }));
  const owners = new Map<string, string>();
  return files.map((file) => {
    const { name } = parse(file);
    // Lower case, since two folders that differ only in case are one on macOS and Windows.
    const owner = owners.get(name.toLowerCase());
    if (owner)
      throw new CannotRun(
        `${owner} and ${file} would both go to ${join(dist, name)}`,
        'Give each file a base name of its own.',
      );
    if (/^\.*$/.test(name))
      throw new CannotRun(`${file} has no base name to call its folder by`, 'Rename the file.');
    owners.set(name.toLowerCase(), file);
    return { config: file, dist: join(dist, name) };
  });
}

async function run(
  loaded: LockedConfig,
  job: Job,
  options: SynthOptions,
  prefix: string,
  documents?: Documents,
): Promise<SynthOutcome> {
  const { progress, signal } = options;
  const isHelm = options.format === 'helm';
  const make = isHelm ? (await import('../synth/helm/index.js')).synthesizeCharts : synthesize;
  const synthesis = await make(loaded, progress, signal);
  const { settings, objects } = synthesis.installation;
  for (const warning of synthesis.warnings) progress?.warn(prefix + warning);
  if (!options.check) {
    if (!options.allowVersionJump) refuseUnsafeStep(job.dist, settings);
    writeFolder(job.dist, synthesis.files(documents));
    progress?.info(
      `Wrote Knative ${settings.version} with ${settings.ingress.provider} to ${job.dist} (${isHelm ? 'Helm charts' : `${objects.length} objects`}).`,
    );
    return { ...job, status: 'written', version: settings.version };
  }
  const changes = changesTo(job.dist, synthesis.files(documents));
  const { unlocked } = synthesis;
  if (changes.length + unlocked.length === 0) progress?.info(`${job.dist} is up to date.`);
  for (const change of changes) options.onStale?.(job.dist, change);
  return {
    ...job,
    status: changes.length + unlocked.length > 0 ? 'stale' : 'current',
    version: settings.version,
    stale: changes.map(({ path }) => path),
    ...(unlocked.length > 0 && { unlocked }),
  };
}
