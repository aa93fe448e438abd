import { Option } from 'commander';
import { DEFAULT_CONFIG } from '../../api/options.js';
import { PROVIDER_NAMES } from '../../releases/providers/index.js';
import { addCommand, type ClusterFlags, type DocumentedCommand } from '../flags/common.js';
import { clusterOptionsOf } from '../terminal/options.js';
import { print, printJson } from '../terminal/output.js';

const SOURCES = ['fromCluster', 'fromFile'];

export function addInit(program: DocumentedCommand): void {
  addCommand(program, {
    usage: 'init',
    description: `write a short ${DEFAULT_CONFIG}`,
    examples: [
      'init',
      'init --provider kourier --domain apps.example.com',
      'init --from-cluster --context prod',
      'init --from-file knative-serving.yaml',
    ],
    input: 'config',
    cluster: true,
  })
    .option('--from-cluster', 'describe the install that the cluster has')
    .addOption(
      new Option(
        '--eventing-manifest <source>',
        "with --from-cluster, Eventing's release files (default: the official URL)",
      ).implies({ fromCluster: true }),
    )
    .addOption(
      new Option(
        '--release-files <source>',
        'with --from-cluster, the files of a release that we do not know (default: the official URLs)',
      ).implies({ fromCluster: true }),
    )
    .addOption(
      new Option(
        '--from-file <file>',
        "translate the Knative Operator's KnativeServing and KnativeEventing",
      ).conflicts('fromCluster'),
    )
    .addOption(
      new Option('--release <version>', "Knative Serving's release (default: the newest)").conflicts(SOURCES),
    )
    .addOption(
      new Option('--provider <name>', 'the networking layer').choices(PROVIDER_NAMES).conflicts(SOURCES),
    )
    .addOption(new Option('--domain <domain>', 'the domain of Knative Services').conflicts(SOURCES))
    .option('--stdout', 'print the configuration, and write no file')
    .option('--force', 'replace a file that is there')
    .action(run);
}

async function run(flags: ClusterFlags & { readonly stdout?: boolean }): Promise<void> {
  const { init } = await import('../../api/init.js');
  const write = flags.output === 'text' ? print : () => undefined;
  const result = await init({ ...clusterOptionsOf(flags), write: flags.stdout ? write : undefined });
  if (flags.output === 'json') printJson(result);
}
