import { Argument, Option, type Command } from 'commander';
import type { InitFlags } from '../actions/init.js';
import type { SynthFlags } from '../actions/synth.js';
import { addCommand, DEFAULT_CONFIG, once, type CommonFlags } from '../flags.js';

export const SHELLS = ['bash', 'zsh', 'fish'] as const;

export function addFileCommands(program: Command): void {
  program.commandsGroup('Configure:');

  addCommand(program, {
    usage: 'init',
    description: `write a short ${DEFAULT_CONFIG}`,
    examples: [
      'init',
      'init --provider kourier --domain apps.example.com',
      'init --from-cluster --context prod',
    ],
    input: 'config',
    cluster: true,
  })
    .option('--from-cluster', 'describe the install that the cluster has')
    .addOption(
      new Option('--release <version>', "Knative Serving's release (default: the newest)").conflicts(
        'fromCluster',
      ),
    )
    .addOption(
      new Option('--provider <name>', 'the networking layer')
        .choices(['istio', 'kourier', 'contour', 'gateway-api'])
        .conflicts('fromCluster'),
    )
    .addOption(new Option('--domain <domain>', 'the domain of Knative Services').conflicts('fromCluster'))
    .option('--stdout', 'print the configuration, and write no file')
    .option('--force', 'replace a file that is there')
    .action(async (flags: InitFlags) => (await import('../actions/init.js')).init(flags));

  addCommand(program, {
    usage: 'synth',
    description: 'write the manifests, offline',
    examples: ['synth', 'synth --check', 'synth --config clusters/*.yaml --dist out'],
  })
    .option(
      '-c, --config <files...>',
      `the configuration; several go to <dist>/<name>/ (default: ${DEFAULT_CONFIG})`,
    )
    .option('--dist <dir>', 'where to write (default: dist)', once)
    .addOption(new Option('--stdout', 'print the objects, and write no file').conflicts(['dist', 'check']))
    .option('--check', 'write nothing; show the differences and exit 1 when the output is stale')
    .option(
      '--allow-version-jump',
      'under Flux or Argo CD, replace output that is not of this minor or the one before',
    )
    .action(async (flags: SynthFlags) => (await import('../actions/synth.js')).synth(flags));

  addCommand(program, {
    usage: 'versions',
    description: 'list the known releases',
    examples: ['versions', 'versions -o json'],
  }).action(async (flags: CommonFlags) => (await import('../actions/versions.js')).versions(flags));

  addCommand(program, {
    usage: 'completion',
    description: 'print a shell completion script',
    examples: ['completion bash > /etc/bash_completion.d/cdk8s-knative', 'completion fish | source'],
  })
    .addArgument(new Argument('<shell>', 'the shell').choices(SHELLS))
    .action(async (shell: (typeof SHELLS)[number]) =>
      (await import('../actions/completion.js')).completion(program, shell),
    );
}
