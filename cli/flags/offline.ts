import { InvalidArgumentError, Option, type Command } from 'commander';
import { ARCHITECTURES, DEFAULT_CONFIG, DEFAULT_PARALLEL, SYSTEMS } from '../../api/options.js';
import { parseRegistryPrefix } from '../../core/image.js';
import { once, type CommonFlags } from './common.js';

export interface CopyFlags extends CommonFlags {
  readonly insecureRegistry?: readonly string[];
}

export function addOptions(command: Command, options: readonly Option[]): void {
  for (const option of options) command.addOption(option);
}

export function appOption(): Option {
  return new Option(
    '--app <command>',
    `a CDK8s app to run (default: with no ${DEFAULT_CONFIG}, that of cdk8s.yaml)`,
  )
    .argParser(once)
    .conflicts(['config', 'dist']);
}

export function routeOptions(): Option[] {
  const from = new Option('--from <version>', 'add what an upgrade from this release passes through');
  return [appOption(), from.argParser(once).conflicts('dist')];
}

export function imageOptions(): Option[] {
  return [...routeOptions(), new Option('--smoke', 'add the image that `smoke` deploys')];
}

export function platformOptions(): Option[] {
  return [
    new Option('--os <system>', "the system that the tools will run on (default: this machine's)").choices(
      SYSTEMS,
    ),
    new Option('--arch <processor>', "its processor (default: this machine's)").choices(ARCHITECTURES),
  ];
}

export function copyOptions(): Option[] {
  return [
    new Option('--tool <program>', 'the program that copies (default: the one installed)').choices([
      'crane',
      'skopeo',
    ]),
    new Option('--parallel <count>', 'how many images move at once')
      .argParser(parseCount)
      .default(DEFAULT_PARALLEL),
    new Option(
      '--insecure-registry <host>',
      'accept plain HTTP or any certificate from it; repeatable',
    ).argParser(addHost),
    new Option('--skip-signatures', "leave out the images' signatures, attestations and SBOMs"),
  ];
}

function parseCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 64) return Number(text);
  throw new InvalidArgumentError('Write a whole number from 1 to 64.');
}

function addHost(text: string, previous: readonly string[] = []): string[] {
  const [host] = parseRegistryPrefix(text)?.split('/') ?? [];
  if (host) return [...previous, host];
  throw new InvalidArgumentError('Write a registry as host[:port].');
}
