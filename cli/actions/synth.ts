import { join, parse, resolve } from 'node:path';
import { loadConfig } from '../../config/load.js';
import { CannotRun, ExplainedError, Refused } from '../../core/errors.js';
import type { Progress } from '../../core/progress.js';
import { toYamlStream } from '../../core/yaml.js';
import { changesTo, type FileChange } from '../../synth/folder/changes.js';
import { refuseUnsafeStep } from '../../synth/folder/release-step.js';
import { writeFolder } from '../../synth/folder/write.js';
import { synthesize } from '../../synth/synthesize.js';
import { DEFAULT_CONFIG, type CommonFlags } from '../flags.js';
import { print, printError, printJson } from '../output.js';
import { createProgress } from '../progress.js';

export interface SynthFlags extends CommonFlags {
  readonly config?: readonly string[];
  readonly dist?: string;
  readonly stdout?: boolean;
  readonly check?: boolean;
  readonly allowVersionJump?: boolean;
}

interface Job {
  readonly config: string;
  readonly dist: string;
}

interface Outcome extends Job {
  readonly status: 'written' | 'current' | 'stale' | 'failed';
  readonly version?: string;
  /** With `--check`, the files that differ. */
  readonly stale?: readonly string[];
  readonly error?: string;
}

export async function synth(flags: SynthFlags): Promise<void> {
  const progress = createProgress(flags);
  const jobs = jobsOf(flags);
  if (flags.stdout) return printObjects(jobs, flags, progress);

  const outcomes: Outcome[] = [];
  let exitCode = 0;
  for (const job of jobs) {
    try {
      outcomes.push(await run(job, flags, progress, jobs.length > 1 ? `${job.config}: ` : ''));
    } catch (error) {
      if (!(error instanceof ExplainedError)) throw error;
      // A base that many files extend has its own name in the error, so say which file this was.
      const isNamed = jobs.length === 1 || error.message.startsWith(job.config);
      printError(isNamed ? error.message : `in ${job.config}: ${error.message}`, error.remedy);
      outcomes.push({ ...job, status: 'failed', error: error.message });
      exitCode = Math.max(exitCode, error.exitCode);
    }
  }
  if (flags.output === 'json') printJson({ configurations: outcomes });
  const stale = outcomes.filter(({ status }) => status === 'stale').map(({ dist }) => dist);
  process.exitCode = exitCode;
  if (stale.length > 0 && exitCode === 0) {
    throw new Refused(
      `the output is stale: ${stale.join(', ')}`,
      'Run the same command without --check, and commit the result.',
    );
  }
}

function jobsOf({ config = [DEFAULT_CONFIG], dist = 'dist' }: SynthFlags): Job[] {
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

async function run(job: Job, flags: SynthFlags, progress: Progress, prefix: string): Promise<Outcome> {
  const synthesis = await synthesize(loadConfig(job.config), progress);
  const { settings, objects } = synthesis.installation;
  for (const warning of synthesis.warnings) progress.warn(prefix + warning);
  if (!flags.check) {
    if (!flags.allowVersionJump) refuseUnsafeStep(job.dist, settings);
    writeFolder(job.dist, synthesis.files());
    progress.info(
      `Wrote Knative ${settings.version} with ${settings.ingress.provider} to ${job.dist} (${objects.length} objects).`,
    );
    return { ...job, status: 'written', version: settings.version };
  }
  const changes = changesTo(job.dist, synthesis.files());
  if (changes.length === 0) progress.info(`${job.dist} is up to date.`);
  if (flags.output === 'text') for (const change of changes) print(await describeChange(job.dist, change));
  return {
    ...job,
    status: changes.length > 0 ? 'stale' : 'current',
    version: settings.version,
    stale: changes.map(({ path }) => path),
  };
}

async function describeChange(folder: string, { path, before, after }: FileChange): Promise<string> {
  const name = join(folder, path);
  if (before === undefined) return `${name} is missing`;
  if (after === undefined) return `${name} is no longer part of the output`;
  if (before.replaceAll('\r\n', '\n') === after)
    return `${name} has Windows line ends; mark it "eol=lf" in .gitattributes`;
  const { createTwoFilesPatch } = await import('diff');
  return createTwoFilesPatch(name, name, before, after, 'on disk', 'synthesized', { context: 3 });
}

async function printObjects(
  [job, ...more]: readonly Job[],
  flags: SynthFlags,
  progress: Progress,
): Promise<void> {
  if (!job || more.length > 0)
    throw new CannotRun(
      '--stdout takes one configuration',
      'Run it once for each, or write them with --dist.',
    );
  const { installation, warnings } = await synthesize(loadConfig(job.config), progress);
  for (const warning of warnings) progress.warn(warning);
  if (installation.istioOperator)
    progress.warn('Istio comes through istioctl, so it is not among these objects.');
  if (flags.output === 'json') printJson({ apiVersion: 'v1', kind: 'List', items: installation.objects });
  else print(toYamlStream(installation.objects));
}
