import { InvalidArgumentError, Option, type Command } from 'commander';
import type { UninstallFlags } from '../actions/uninstall.js';
import type { UpgradeFlags } from '../actions/upgrade.js';
import { addCommand, once, repeated, type ClusterFlags } from '../flags.js';

export function addLifecycleCommands(program: Command): void {
  program.commandsGroup('Look after an install:');

  addCommand(program, {
    usage: 'status',
    description: 'show the releases, workloads, gateway address and domain',
    examples: ['status', 'status -o json'],
    input: 'config-or-dist',
    cluster: true,
  }).action(async (flags: ClusterFlags) => (await import('../actions/status.js')).status(flags));

  addCommand(program, {
    usage: 'upgrade',
    description: 'walk to the configured release, one minor at a time',
    examples: ['upgrade --dry-run', 'upgrade --to 1.20 --yes', 'upgrade --rollback'],
    input: 'config',
    cluster: true,
  })
    .option('--to <release>', 'stop at this release (default: the configured one)', once)
    .addOption(
      new Option('--rollback', 'return from a step that failed before its migration').conflicts('to'),
    )
    .option('--dry-run', 'check and show the route, and change nothing')
    .option('--force-conflicts', 'overwrite fields that someone else has changed')
    .option('--skip-check <id>', 'waive a check; may be repeated', repeated)
    .option('--ignore-service <namespace/name>', 'do not wait for it; may be repeated', serviceIds)
    .action(async (flags: UpgradeFlags) => (await import('../actions/upgrade.js')).upgrade(flags));

  addCommand(program, {
    usage: 'uninstall',
    description: 'remove what we installed',
    examples: ['uninstall', 'uninstall --stop-traffic', 'uninstall --purge --dry-run'],
    input: 'config-or-dist',
    cluster: true,
  })
    .option('--stop-traffic', 'go ahead while Knative Services exist; they and the CRDs stay')
    .option('--purge', 'delete every Knative Service and the CRDs too')
    .option('--dry-run', 'show what would be removed, and change nothing')
    .action(async (flags: UninstallFlags) => (await import('../actions/uninstall.js')).uninstall(flags));
}

function serviceIds(value: string, previous?: readonly string[]): string[] {
  if (!/^[^/\s]+\/[^/\s]+$/.test(value)) throw new InvalidArgumentError('Write namespace/name.');
  return repeated(value, previous);
}
