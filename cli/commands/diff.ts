import { addCommand, type ClusterFlags, type DocumentedCommand } from '../flags/common.js';
import { clusterOptionsOf } from '../terminal/options.js';
import { printResult } from '../terminal/output.js';

export function addDiff(program: DocumentedCommand): void {
  addCommand(program, {
    usage: 'diff',
    description: 'show what apply would change; exit 1 if anything',
    examples: ['diff', 'diff --dist dist -o json'],
    input: 'config-or-dist',
    cluster: true,
  })
    .option('--prune', 'as if to delete what has left a folder of apps, or your own charts')
    .option('--delete-data', 'as if to delete the claims, volumes and Secrets that would be disowned')
    .option('--owner <name>', 'the name of a folder of apps (default: its repository and path)')
    .action(run);
}

async function run(flags: ClusterFlags): Promise<void> {
  const { diff } = await import('../../api/diff.js');
  const { formatChanges } = await import('../text/changes.js');
  const options = clusterOptionsOf(flags, 'Nothing was changed.');
  const report = await diff(options);
  for (const warning of report.warnings) options.progress.warn(warning);
  for (const { message, remedy } of report.refusals)
    options.progress.warn(`apply would stop: ${message}\n  ${remedy}`);
  printResult(flags, report, formatChanges);
  if (report.changed) process.exitCode = 1;
}
