import { Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_CONFIG, DEFAULT_TIMEOUT_MS } from '../../api/options.js';

export interface CommonFlags {
  readonly output: 'text' | 'json';
  readonly verbose?: boolean;
}

/** Every other flag has the name of its option in api/, and is passed on as it is. */
export interface ClusterFlags extends CommonFlags {
  readonly yes?: boolean;
  readonly dryRun?: boolean;
  readonly skipCheck?: readonly string[];
  readonly ignoreService?: readonly string[];
}

interface CommandSpec {
  /** The name, and any arguments: `tools <names...>`. */
  readonly usage: string;
  readonly description: string;
  /** Command lines for `--help`, without the program's name. */
  readonly examples: readonly [string, ...string[]];
  /** Adds `--config`; `config-or-dist` adds `--dist` too. */
  readonly input?: 'config' | 'config-or-dist';
  /** Adds the flags of a command that talks to a cluster. */
  readonly cluster?: boolean;
}

/** A command that keeps its examples, for the manual. */
export class DocumentedCommand extends Command {
  declare readonly commands: readonly DocumentedCommand[];
  examples: readonly string[] = [];

  override createCommand(name?: string): DocumentedCommand {
    return new DocumentedCommand(name);
  }
}

/** Adds a command with the flags that all commands of its sort share. */
export function addCommand(parent: DocumentedCommand, spec: CommandSpec): Command {
  const command = parent.command(spec.usage).description(spec.description);
  if (spec.input)
    command.option('-c, --config <file>', `the configuration (default: ${DEFAULT_CONFIG})`, once);
  if (spec.input === 'config-or-dist') command.addOption(distOption('a synthesized folder, used as it is'));
  if (spec.cluster) {
    command
      .option('--kubeconfig <file>', "the kubeconfig (default: kubectl's)", once)
      .option('--context <name>', "the kubeconfig's context (default: the current one)", once)
      .addOption(
        new Option('--timeout <duration>', 'how long to wait')
          .argParser(parseDuration)
          .default(DEFAULT_TIMEOUT_MS, '5m'),
      )
      .option('-y, --yes', 'do not ask before changing the cluster');
  }
  command.examples = spec.examples;
  return command
    .addOption(
      new Option('-o, --output <format>', 'the format of stdout').choices(['text', 'json']).default('text'),
    )
    .option('--verbose', 'show each program and request')
    .addHelpText(
      'after',
      `\nExamples:\n${spec.examples.map((line) => `  $ cdk8s-knative ${line}`).join('\n')}`,
    );
}

export function distOption(description: string): Option {
  return new Option('--dist <dir>', description).argParser(once).conflicts('config');
}

/** The parser of a flag that may be repeated. */
export function repeated(value: string, previous: readonly string[] = []): string[] {
  return [...previous, value];
}

/** The parser of a flag that names a target. An unset shell variable must not fall back to the default one. */
export function once(value: string, previous?: string): string {
  if (value === '') throw new InvalidArgumentError('It is empty.');
  if (previous !== undefined && previous !== value) throw new InvalidArgumentError('Give this flag once.');
  return value;
}

export function namespaceName(value: string, previous?: string): string {
  if (/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/.test(value)) return once(value, previous);
  throw new InvalidArgumentError('A namespace has lower-case letters, digits and hyphens.');
}

const MILLISECONDS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const LONGEST_TIMER = 2 ** 31 - 1;

/** Milliseconds for `90s`, `5m` or `1h30m`. A bare number is seconds. */
export function parseDuration(text: string): number {
  const duration = /^[\d.]+$/.test(text) ? `${text}s` : text;
  const parts = [...duration.matchAll(/(\d+(?:\.\d+)?)(ms|s|m|h)/gy)];
  const total = parts.reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (MILLISECONDS[unit] ?? 0),
    0,
  );
  if (parts.map(([part]) => part).join('') !== duration || total <= 0 || total > LONGEST_TIMER) {
    throw new InvalidArgumentError(
      'Write a duration such as 90s, 5m or 1h30m, above zero and under 24 days.',
    );
  }
  return Math.ceil(total);
}

export function serviceIds(value: string, previous?: readonly string[]): string[] {
  if (!/^[^/\s]+\/[^/\s]+$/.test(value)) throw new InvalidArgumentError('Write namespace/name.');
  return repeated(value, previous);
}
