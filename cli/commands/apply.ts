import { Option } from 'commander';
import { ChangeRefused } from '../../api/errors.js';
import { describeRemovals } from '../../core/removals.js';
import {
  addCommand,
  repeated,
  serviceIds,
  type ClusterFlags,
  type DocumentedCommand,
} from '../flags/common.js';
import { clusterOptionsOf } from '../terminal/options.js';
import { print, printJson } from '../terminal/output.js';
import { formatAccess, formatApps } from '../text/access.js';
import { formatUnproven } from '../text/images.js';

export function addApply(program: DocumentedCommand): void {
  addCommand(program, {
    usage: 'apply',
    description: 'install or reconcile Knative, and wait until it is ready',
    examples: [
      'apply',
      'apply --dry-run',
      'apply --dist dist --context prod --yes',
      'apply --adopt',
      'apply --adopt-from operator',
    ],
    input: 'config-or-dist',
    cluster: true,
  })
    .option('--dry-run', 'run the checks and show the changes, but change nothing')
    .option('--adopt', 'take over objects that were installed by hand')
    .addOption(
      new Option(
        '--adopt-from <installer>',
        'take the install over from the Knative Operator or from Helm',
      ).choices(['operator', 'helm']),
    )
    .option('--force-conflicts', 'overwrite what someone else has changed, added or applied')
    .option('--prune', 'delete what has left a folder of apps, or your own charts')
    .option('--delete-data', 'delete the claims, volumes and Secrets that would be disowned')
    .option('--owner <name>', 'the name of a folder of apps (default: its repository and path)')
    .option('--remove-shared', 'remove an Istio, Contour or cert-manager that others still use')
    .option(
      '--stop-traffic',
      'remove Eventing or its broker while in use, or restart a channel that would lose events',
    )
    .option('--skip-check <id>', 'waive one check; may be repeated', repeated)
    .option('--skip-image-proof', 'do not have the cluster pull new images first')
    .option(
      '--ignore-service <namespace/name>',
      'neither wait for it nor prove images for it; may be repeated',
      serviceIds,
    )
    .action(run);
}

async function run(flags: ClusterFlags): Promise<void> {
  const { apply } = await import('../../api/apply.js');
  const { describeEffects, describeLeft, formatChanges, summarize } = await import('../text/changes.js');
  const { showFaults, throwWithChecks } = await import('../text/findings.js');
  const options = clusterOptionsOf(flags);
  const { progress } = options;
  const result = await apply({
    ...options,
    onReview({ checks, report, refused }) {
      if (report && flags.dryRun && flags.output === 'text') print(formatChanges(report));
      showFaults(checks, progress);
      if (refused || !report) return;
      for (const warning of report.warnings) progress.warn(warning);
      if (!flags.dryRun)
        progress.info(
          [
            `Plan: ${summarize(report, 'planned')}.`,
            ...describeRemovals(report),
            ...describeEffects(report),
          ].join('\n'),
        );
    },
  }).catch((error: unknown) => {
    if (error instanceof ChangeRefused && flags.output === 'json')
      printJson({ ...error.report, ready: false, checks: error.checks });
    return throwWithChecks(error, flags);
  });
  if (flags.output === 'json') printJson(result);
  else if (result.ready && result.apps)
    print([`Your apps are ready (${summarize(result, 'done')}).`, ...formatApps(result.apps)].join('\n'));
  else if (result.ready)
    print(`Knative ${result.version} is ready (${summarize(result, 'done')}).\n${formatAccess(result)}`);
  else if (result.unprovenImages.length > 0) print(formatUnproven(result.unprovenImages).slice(1));
  if (result.ready && flags.output === 'text' && result.left.length > 0)
    print(describeLeft(result).join('\n'));
}
