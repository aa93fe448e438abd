import { addCommand, repeated, type ClusterFlags, type DocumentedCommand } from '../flags/common.js';
import { clusterOptionsOf } from '../terminal/options.js';

export function addCheck(program: DocumentedCommand): void {
  addCommand(program, {
    usage: 'check',
    description: 'tell whether this can be installed here; changes nothing',
    examples: ['check', 'check --dist dist -o json', 'check --skip-check capacity'],
    input: 'config-or-dist',
    cluster: true,
  })
    .option('--skip-check <id>', 'waive a check; may be repeated', repeated)
    .action(run);
}

async function run(flags: ClusterFlags): Promise<void> {
  const { check } = await import('../../api/check.js');
  const { printFindings, throwWithChecks } = await import('../text/findings.js');
  const { checks } = await check(clusterOptionsOf(flags)).catch((error: unknown) =>
    throwWithChecks(error, flags),
  );
  printFindings({ checks }, flags, true);
}
