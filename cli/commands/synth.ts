import { join } from 'node:path';
import { Option } from 'commander';
import { DEFAULT_CONFIG } from '../../api/options.js';
import { CannotRun, Refused } from '../../core/errors.js';
import type { FileChange } from '../../api/index.js';
import { LOCK_FILE } from '../../core/lock.js';
import { addCommand, once, type CommonFlags, type DocumentedCommand } from '../flags/common.js';
import { print, printError, printJson, printResult } from '../terminal/output.js';
import { createProgress } from '../terminal/progress.js';

interface SynthFlags extends CommonFlags {
  readonly format?: 'plain' | 'helm';
  readonly stdout?: boolean;
  readonly check?: boolean;
}

export function addSynth(program: DocumentedCommand): void {
  addCommand(program, {
    usage: 'synth',
    description: 'write the manifests, offline',
    examples: [
      'synth',
      'synth --check',
      'synth --format helm --dist charts',
      'synth --config clusters/*.yaml --dist out',
    ],
  })
    .option(
      '-c, --config <files...>',
      `the configuration; several go to <dist>/<name>/ (default: ${DEFAULT_CONFIG})`,
    )
    .option('--dist <dir>', 'where to write (default: dist)', once)
    .addOption(
      new Option('--format <format>', 'plain manifests, or Helm charts (default: plain)').choices([
        'plain',
        'helm',
      ]),
    )
    .addOption(new Option('--stdout', 'print the objects, and write no file').conflicts(['dist', 'check']))
    .option('--check', 'write nothing; show the differences and exit 1 when the output is stale')
    .option(
      '--allow-version-jump',
      'under Flux or Argo CD, replace output that is not of this minor or the one before',
    )
    .action((flags: SynthFlags) => (flags.stdout ? printObjects(flags) : run(flags)));
}

async function run(flags: SynthFlags): Promise<void> {
  const { synth } = await import('../../api/synth.js');
  const diff = flags.check && flags.output === 'text' ? await import('diff') : undefined;
  let exitCode = 0;
  const result = await synth({
    ...flags,
    progress: createProgress(flags),
    onStale: diff && ((dist, change) => print(describeChange(dist, change, diff))),
    onError(error, config, isOneOfMany) {
      // A base that many files extend has its own name in the error, so say which file this was.
      const isNamed = !isOneOfMany || error.message.startsWith(config);
      printError(isNamed ? error.message : `in ${config}: ${error.message}`, error.remedy);
      exitCode = Math.max(exitCode, error.exitCode);
    },
  });
  if (flags.output === 'json') printJson(result);
  const stale = result.configurations.filter(({ status }) => status === 'stale').map(({ dist }) => dist);
  process.exitCode = exitCode;
  const unlocked = result.configurations.flatMap(({ config, unlocked: entries }) =>
    entries ? `\n  ${config}: ${entries.join(', ')}` : [],
  );
  if (unlocked.length > 0 && exitCode === 0) {
    throw new Refused(
      `${LOCK_FILE} lacks entries:${unlocked.join('')}`,
      'Run `cdk8s-knative lock`, then this command without --check, and commit the result.',
    );
  }
  if (stale.length > 0 && exitCode === 0) {
    throw new Refused(
      `the output is stale: ${stale.join(', ')}`,
      'Run the same command without --check, and commit the result.',
    );
  }
}

function describeChange(
  folder: string,
  { path, before, after }: FileChange,
  diff: typeof import('diff'),
): string {
  const name = join(folder, path);
  if (before === undefined) return `${name} is missing`;
  if (after === undefined) return `${name} is no longer part of the output`;
  if (before.replaceAll('\r\n', '\n') === after)
    return `${name} has Windows line ends; mark it "eol=lf" in .gitattributes`;
  return diff.createTwoFilesPatch(name, name, before, after, 'on disk', 'synthesized', { context: 3 });
}

async function printObjects(flags: SynthFlags): Promise<void> {
  if (flags.format === 'helm')
    throw new CannotRun('charts are folders, which --stdout cannot print', 'Write them with --dist.');
  const { synthObjects } = await import('../../api/synth.js');
  const { toYamlStream } = await import('../../core/yaml.js');
  const list = await synthObjects({ ...flags, progress: createProgress(flags) });
  printResult(flags, list, ({ items }) => toYamlStream(items));
}
