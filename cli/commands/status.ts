import type { GatewayStatus, InstalledStatus, WorkloadStatus } from '../../api/index.js';
import { Refused } from '../../core/errors.js';
import type { Progress } from '../../core/progress.js';
import { listed, printable } from '../../core/text.js';
import { addCommand, namespaceName, type ClusterFlags, type DocumentedCommand } from '../flags/common.js';
import { clusterOptionsOf } from '../terminal/options.js';
import { paint, print, printJson, printResult, table } from '../terminal/output.js';

export function addStatus(program: DocumentedCommand): void {
  addCommand(program, {
    usage: 'status',
    description: 'show the releases, workloads, gateway address and domain',
    examples: ['status', 'status -o json', 'status --namespace shop'],
    input: 'config-or-dist',
    cluster: true,
  })
    .option(
      '-n, --namespace <name>',
      'show the Services, domains and Triggers of this namespace instead',
      namespaceName,
    )
    .action((flags: ClusterFlags & { readonly namespace?: string }) =>
      flags.namespace ? runForNamespace(flags, flags.namespace) : run(flags),
    );
}

async function runForNamespace(flags: ClusterFlags, namespace: string): Promise<void> {
  const { status } = await import('../../api/status.js');
  const options = clusterOptionsOf(flags);
  const found = await status({ ...options, namespace });
  printResult(flags, found, ({ apps }) => {
    if (apps.length === 0) return `${namespace} has no Service, domain or Trigger.`;
    const rows = apps.map(({ kind, name, ready, url = '-' }) => [
      kind,
      name,
      ready ? paint('green', 'ready') : paint('yellow', 'not ready'),
      printable(url),
    ]);
    const causes = apps.flatMap(({ kind, name, cause }) => (cause ? `${kind} ${name}: ${cause}` : []));
    return [table([['KIND', 'NAME', 'STATE', 'URL'], ...rows]), causes.join('\n')]
      .filter(Boolean)
      .join('\n\n');
  });
  if (found.ready) return;
  options.progress.warn(`\`cdk8s-knative doctor --namespace ${namespace}\` says more, and how to mend it`);
  process.exitCode = 1;
}

async function run(flags: ClusterFlags): Promise<void> {
  const { status } = await import('../../api/status.js');
  const options = clusterOptionsOf(flags);
  const found = await status(options);
  const { context } = found;
  if (flags.output === 'json') printJson(found);
  if (!found.installed) {
    throw new Refused(
      `Knative Serving is not installed in context "${context}"`,
      'Install it with `cdk8s-knative apply`.',
    );
  }
  if (flags.output === 'text') print(formatStatus(found, context));
  advise(found, found.configuredVersion, options.progress);
  if (!found.ready) process.exitCode = 1;
}

function advise(
  { ready, unfinished, paused, version, blockedServices, notReadyObjects }: InstalledStatus,
  configured: string | undefined,
  progress: Progress,
): void {
  if (configured && configured !== version) progress.warn(`the configuration names Knative ${configured}`);
  const failures = blockedServices.map(({ image, cause }) => printable(`cannot pull ${image}: ${cause}`));
  for (const failure of new Set(failures)) {
    const services = blockedServices.filter((_, index) => failures[index] === failure);
    progress.warn(`new pods of ${listed(services.map(({ service }) => service))} ${failure}`);
  }
  for (const problem of notReadyObjects) progress.warn(problem);
  if (paused) progress.warn('an upgrade is paused before its migration; `cdk8s-knative upgrade` finishes it');
  if (unfinished)
    progress.warn(
      `an ${unfinished} is under way or did not finish; \`cdk8s-knative ${unfinished}\` goes on with it`,
    );
  else if (!ready) progress.warn('Knative is not ready; `cdk8s-knative doctor` says why');
}

function formatStatus(found: InstalledStatus, context: string): string {
  const { ingress, gateway, domain, domains, services, quota, eventing } = found;
  const selected = Object.keys(domains).map((name) => `${name} (by label)`);
  const summary = [
    ['Context', context],
    [
      'Serving',
      `${found.version ?? 'an unknown release'} in ${found.namespace}, managed by ${found.managedBy}`,
    ],
    ['Ingress', [ingress.provider ?? 'none', ingress.version ?? ''].join(' ')],
    ['Gateway', gateway ? `${addressOf(gateway)} (${gateway.namespace}/${gateway.name})` : 'none found'],
    ['Domain', [domain ?? 'none: Services are reachable only inside the cluster', ...selected].join(', ')],
    ...(services ? [['Services', `${services.ready} of ${services.total} Ready`]] : []),
    ...(eventing ? [['Eventing', describeEventing(eventing)]] : []),
  ];
  return [
    summary.map((row) => row.map(printable)),
    [['NAMESPACE', 'WORKLOAD', 'VERSION', 'READY', 'STATE'], ...found.workloads.map(workloadRow)],
    quota.length > 0
      ? [['QUOTA', 'USED', 'TOTAL'], ...quota.map(({ resource, used, total }) => [resource, used, total])]
      : [],
  ]
    .map(table)
    .filter(Boolean)
    .join('\n\n');
}

function describeEventing({
  version = 'an unknown release',
  namespace,
  resources = {},
}: NonNullable<InstalledStatus['eventing']>): string {
  const counts = Object.entries(resources).map(([kind, { ready, total }]) => `${kind} ${ready} of ${total}`);
  return `${version} in ${namespace}${counts.length > 0 ? `; Ready: ${counts.join(', ')}` : ''}`;
}

function addressOf({ addresses, ports }: GatewayStatus): string {
  if (addresses.length > 0) return addresses.join(', ');
  const nodePorts = ports.filter(({ port, nodePort }) => nodePort && [80, 443].includes(port));
  return nodePorts.length > 0
    ? `no address; node ports ${nodePorts.map(({ port, nodePort }) => `${port}:${nodePort}`).join(', ')}`
    : 'no address';
}

function workloadRow(workload: WorkloadStatus): string[] {
  const { namespace, name, version = '-', readyReplicas, replicas, state } = workload;
  const colour = state === 'ready' ? 'green' : 'yellow';
  return [namespace, name, version, `${readyReplicas}/${replicas}`, paint(colour, state)];
}
