import { Option } from 'commander';
import type { RouteReport } from '../../api/index.js';
import {
  addCommand,
  once,
  repeated,
  serviceIds,
  type ClusterFlags,
  type DocumentedCommand,
} from '../flags/common.js';
import { appOption } from '../flags/offline.js';
import { clusterOptionsOf } from '../terminal/options.js';
import { printResult, table } from '../terminal/output.js';
import { formatUnproven } from '../text/images.js';

const PAUSED =
  'The upgrade is paused before its migration. `cdk8s-knative upgrade` finishes it, and `cdk8s-knative upgrade --rollback` goes back.';

export function addUpgrade(program: DocumentedCommand): void {
  addCommand(program, {
    usage: 'upgrade',
    description: 'walk to the configured release, one minor at a time',
    examples: ['upgrade --dry-run', 'upgrade --to 1.20 --yes', 'upgrade --pause', 'upgrade --rollback'],
    input: 'config',
    cluster: true,
  })
    .addOption(appOption())
    .option('--to <release>', 'stop at this release (default: the configured one)', once)
    .addOption(
      new Option(
        '--rollback',
        'return from an unfinished or paused step, or go back to the configured release',
      ).conflicts(['to', 'pause']),
    )
    .option('--pause', 'stop before the migration Jobs; the next upgrade runs them')
    .option('--dry-run', 'check and show the route, and change nothing')
    .option('--force-conflicts', 'overwrite fields that someone else has changed')
    .option('--delete-data', 'delete the claims, volumes and Secrets that would be disowned')
    .option('--remove-shared', 'remove an Istio, Contour or cert-manager that others still use')
    .option(
      '--stop-traffic',
      'remove Eventing or its broker while in use, or restart a channel that would lose events',
    )
    .option('--skip-check <id>', 'waive a check; may be repeated', repeated)
    .option('--skip-image-proof', "do not have the cluster pull a step's images first")
    .option(
      '--ignore-service <namespace/name>',
      'neither wait for it nor prove images for it; may be repeated',
      serviceIds,
    )
    .action(run);
}

async function run(flags: ClusterFlags): Promise<void> {
  const { upgrade } = await import('../../api/upgrade.js');
  const { showFaults, throwWithChecks } = await import('../text/findings.js');
  const options = clusterOptionsOf(flags);
  let route: string | undefined;
  const result = await upgrade({
    ...options,
    onRoute(found) {
      route = formatRoute(found);
      if (!flags.dryRun) options.progress.info(route);
    },
    onReview: ({ checks }) => showFaults(checks, options.progress),
  }).catch((error: unknown) => throwWithChecks(error, flags));
  printResult(flags, result, ({ dryRun, to, paused, unprovenImages = [] }) => {
    const pause = paused ? `\n${PAUSED}` : '';
    if (!route) return `Knative is at ${to} already. \`cdk8s-knative apply\` applies other changes.${pause}`;
    return dryRun ? route + formatUnproven(unprovenImages) : `Knative ${to} is ready.${pause}`;
  });
}

function formatRoute({ provider, from, steps, migratesFirst }: RouteReport): string {
  const columns = [
    ['SERVING', 'version'],
    [`NET-${provider.toUpperCase()}`, 'ingressVersion'],
    ['ISTIO', 'istioVersion'],
    ['EVENTING', 'eventingVersion'],
  ] as const;
  const shown = columns.filter(([, key]) => steps.some((step) => step[key]));
  const route = table([
    ['STEP', ...shown.map(([title]) => title)],
    ...[from, ...steps].map((releases, index) => [
      index === 0 ? 'now' : String(index),
      ...shown.map(([, key]) => releases[key] ?? '-'),
    ]),
  ]);
  return migratesFirst
    ? `${route}\nObjects in an old version (status.storedVersions) are migrated first.`
    : route;
}
