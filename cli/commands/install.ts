import type { Command } from 'commander';
import type { ApplyFlags } from '../actions/apply.js';
import { addCommand, repeated, type ClusterFlags, type InputFlags } from '../flags.js';

export function addInstallCommands(program: Command): void {
  program.commandsGroup('Install:');

  addCommand(program, {
    usage: 'diff',
    description: 'show what apply would change; exit 1 if anything',
    examples: ['diff', 'diff --dist dist -o json'],
    input: 'config-or-dist',
    cluster: true,
  }).action(async (flags: ClusterFlags & InputFlags) =>
    (await import('../actions/diff.js')).diffAction(flags),
  );

  addCommand(program, {
    usage: 'apply',
    description: 'install or reconcile Knative, and wait until it is ready',
    examples: ['apply', 'apply --dry-run', 'apply --dist dist --context prod --yes', 'apply --adopt'],
    input: 'config-or-dist',
    cluster: true,
  })
    .option('--dry-run', 'run the checks and show the changes, but change nothing')
    .option('--adopt', 'take over objects that were installed by hand')
    .option('--force-conflicts', 'overwrite fields that someone else has changed')
    .option('--skip-check <id>', 'waive one check; may be repeated', repeated)
    .action(async (flags: ApplyFlags) => (await import('../actions/apply.js')).applyAction(flags));
}
