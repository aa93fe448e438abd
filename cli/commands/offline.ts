import { Argument, InvalidArgumentError, Option, type Command } from 'commander';
import { parseRegistryPrefix } from '../../core/image.js';
import {
  ARCHITECTURES,
  DEFAULT_BASE_URL,
  SYSTEMS,
  TOOL_NAMES,
  type ToolName,
} from '../../installer/offline/tools/names.js';
import type { BundleCreateFlags } from '../actions/bundle-create.js';
import type { BundlePushFlags } from '../actions/bundle-push.js';
import type { ImageFlags } from '../actions/images.js';
import type { MirrorFlags } from '../actions/mirror.js';
import type { ToolsFlags } from '../actions/tools.js';
import { addCommand, once } from '../flags.js';

export function addOfflineCommands(program: Command): void {
  program.commandsGroup('Work offline:');

  const tools = addCommand(program, {
    usage: 'tools',
    description: 'download the matching istioctl and kn into the cache',
    examples: ['tools istioctl kn', 'tools istioctl --from 1.20', 'tools kn --os darwin --arch arm64'],
    input: 'config-or-dist',
  })
    .addArgument(
      new Argument('[names...]', 'the tools (default: all that the install uses)').choices(TOOL_NAMES),
    )
    .addOption(
      new Option('--base-url <url>', `what stands in for ${DEFAULT_BASE_URL}`)
        .argParser(once)
        .env('CDK8S_KNATIVE_BASE_URL'),
    )
    .action(async (names: ToolName[], flags: ToolsFlags) =>
      (await import('../actions/tools.js')).tools(names, flags),
    );
  add(tools, [fromOption(), ...platformOptions()]);

  const images = addCommand(program, {
    usage: 'images',
    description: 'list every image that the install can pull, as SOURCE TARGET',
    examples: ['images', 'images --from 1.20 --smoke -o json'],
    input: 'config-or-dist',
  }).action(async (flags: ImageFlags) => (await import('../actions/images.js')).images(flags));
  add(images, imageOptions());

  const mirror = addCommand(program, {
    usage: 'mirror',
    description: 'copy those images to your registry',
    examples: ['mirror', 'mirror --from 1.20 --smoke --tool skopeo'],
    input: 'config-or-dist',
  }).action(async (flags: MirrorFlags) => (await import('../actions/mirror.js')).mirror(flags));
  add(mirror, [...imageOptions(), ...copyOptions()]);

  addBundleCommands(program.command('bundle').description('carry an install across an air gap, in one file'));
}

function addBundleCommands(bundle: Command): void {
  bundle.addHelpText(
    'after',
    '\nExamples:\n  $ cdk8s-knative bundle create knative.tar\n  $ cdk8s-knative bundle push knative.tar',
  );

  const create = addCommand(bundle, {
    usage: 'create <file>',
    description: 'write the images, the configuration and what it needs to one file',
    examples: ['bundle create knative.tar', 'bundle create upgrade.tar --from 1.20 --smoke'],
    input: 'config-or-dist',
  })
    .option('--force', 'replace a file that is not a bundle of this release')
    .action(async (file: string, flags: BundleCreateFlags) =>
      (await import('../actions/bundle-create.js')).bundleCreate(file, flags),
    );
  add(create, [...imageOptions(), ...copyOptions(), ...platformOptions()]);

  const push = addCommand(bundle, {
    usage: 'push <file>',
    description: 'verify a bundle, push its images and unpack its configuration',
    examples: ['bundle push knative.tar', 'bundle push knative.tar --out site --config other-registry.yaml'],
  })
    .option('--out <dir>', "where to unpack the configuration (default: the file's name, without .tar)", once)
    .option('--force', 'replace files there that differ')
    .option('-c, --config <file>', "push to this configuration's mirrors (default: the bundle's own)", once)
    .addOption(
      new Option('--dist <dir>', "push to this folder's mirrors").argParser(once).conflicts('config'),
    )
    .action(async (file: string, flags: BundlePushFlags) =>
      (await import('../actions/bundle-push.js')).bundlePush(file, flags),
    );
  add(push, copyOptions());
}

function add(command: Command, options: readonly Option[]): void {
  for (const option of options) command.addOption(option);
}

function fromOption(): Option {
  return new Option('--from <version>', 'add what an upgrade from this release passes through')
    .argParser(once)
    .conflicts('dist');
}

function imageOptions(): Option[] {
  return [fromOption(), new Option('--smoke', 'add the image that `smoke` deploys')];
}

function platformOptions(): Option[] {
  return [
    new Option('--os <system>', "the system that the tools will run on (default: this machine's)").choices(
      SYSTEMS,
    ),
    new Option('--arch <processor>', "its processor (default: this machine's)").choices(ARCHITECTURES),
  ];
}

function copyOptions(): Option[] {
  return [
    new Option('--tool <program>', 'the program that copies (default: the one installed)').choices([
      'crane',
      'skopeo',
    ]),
    new Option('--parallel <count>', 'how many images move at once').argParser(parseCount).default(4),
    new Option(
      '--insecure-registry <host>',
      'accept plain HTTP or any certificate from it; repeatable',
    ).argParser(addHost),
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
