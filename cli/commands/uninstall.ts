import type { RemovalReport } from '../../api/index.js';
import { nameOf } from '../../core/manifest.js';
import { addCommand, type ClusterFlags, type DocumentedCommand } from '../flags/common.js';
import { clusterOptionsOf } from '../terminal/options.js';
import { printResult } from '../terminal/output.js';

interface UninstallFlags extends ClusterFlags {
  readonly purge?: boolean;
}

export function addUninstall(program: DocumentedCommand): void {
  addCommand(program, {
    usage: 'uninstall',
    description: 'remove what we installed',
    examples: ['uninstall', 'uninstall --stop-traffic', 'uninstall --purge --dry-run'],
    input: 'config-or-dist',
    cluster: true,
  })
    .option(
      '--stop-traffic',
      'go ahead while Knative Services, Brokers or the like exist; they and the CRDs stay',
    )
    .option('--purge', 'delete those objects and the CRDs too')
    .option('--delete-data', 'delete the claims, volumes and Secrets that would be disowned')
    .option('--remove-shared', 'remove an Istio, Contour or cert-manager that others still use')
    .option('--dry-run', 'show what would be removed, and change nothing')
    .action(run);
}

async function run(flags: UninstallFlags): Promise<void> {
  const { uninstall } = await import('../../api/uninstall.js');
  const options = clusterOptionsOf(flags);
  let text = '';
  const result = await uninstall({
    ...options,
    onPlan(plan) {
      for (const warning of plan.warnings) options.progress.warn(warning);
      if (!plan.version) text = `Nothing of ours is installed in context "${plan.context}".`;
      else if (flags.dryRun) text = [...removalsOf(plan), ...consequencesOf(plan, flags)].join('\n');
      else {
        const lines = [...removalsOf(plan), ...consequencesOf(plan, flags)];
        for (const line of lines) options.progress.info(line);
        text = `Knative ${plan.version} is ${flags.purge ? 'purged' : 'uninstalled'}.`;
      }
    },
  });
  printResult(flags, result, () => text);
}

function removalsOf({ objects, restored, kept }: RemovalReport): string[] {
  return [
    ...objects.map((object) => `- ${nameOf(object)}`),
    ...restored.map((object) => `~ ${nameOf(object)} stays, without our fields`),
    ...kept.map((reason) => `= ${reason}`),
  ];
}

function consequencesOf({ lost, traffic }: RemovalReport, { purge }: UninstallFlags): string[] {
  if (purge)
    return lost.length > 0
      ? ['These will be lost, with their Revisions:', ...lost.map((object) => `  ${nameOf(object)}`)]
      : [];
  const stopped = `${traffic} will stay, and get no traffic until a reinstall.`;
  return [...(traffic ? [stopped] : []), 'The CRDs stay; --purge removes them.'];
}
