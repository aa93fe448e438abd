import { Refused } from '../../core/errors.js';
import { keyOf, nameOf } from '../../core/manifest.js';
import type { ResolvedSettings } from '../../core/settings.js';
import { counted } from '../../core/text.js';
import { withLock } from '../../installer/state/lock.js';
import { refOf } from '../../installer/kube/objects.js';
import { uninstall as carryOut } from '../../installer/operations/uninstall/index.js';
import {
  planUninstall,
  type UninstallOptions,
  type UninstallPlan,
} from '../../installer/operations/uninstall/plan.js';
import { confirm, connect } from '../connect.js';
import type { ClusterFlags, InputFlags } from '../flags.js';
import { loadInstallation } from '../input.js';
import { print, printJson } from '../output.js';
import { createProgress } from '../progress.js';

export interface UninstallFlags extends ClusterFlags, InputFlags, UninstallOptions {
  readonly dryRun?: boolean;
}

export async function uninstall(flags: UninstallFlags): Promise<void> {
  const progress = createProgress(flags);
  const given = (flags.config ?? flags.dist) ? (await loadInstallation(flags, progress)).settings : undefined;
  const connection = await connect(flags, progress);
  const shown = await planUninstall(connection.cluster, flags);
  if (!shown)
    return report(flags, undefined, [], `Nothing of ours is installed in context "${connection.context}".`);
  refuseOtherInstall(given, shown);
  if (flags.dryRun)
    return report(flags, shown, [], [...removalsOf(shown), ...consequencesOf(shown)].join('\n'));

  for (const line of consequencesOf(shown)) progress.info(line);
  const knative = `Knative ${shown.inventory.plan.version}`;
  await confirm(
    flags.purge ? `Purge ${knative}, its CRDs and every Knative Service` : `Uninstall ${knative}`,
    connection,
    flags,
  );
  const options = { command: 'uninstall', timeout: flags.timeout, progress };
  await withLock(connection.cluster, options, async (cluster) => {
    // The question may have stood open for long.
    const plan = await planUninstall(cluster, flags);
    if (plan && !flags.yes) refuseUnseenLoss(shown, plan);
    const kept = plan ? await carryOut(cluster, plan, options) : [];
    for (const reason of kept) progress.warn(reason);
    report(flags, plan, kept, `${knative} is ${flags.purge ? 'purged' : 'uninstalled'}.`);
  });
}

function refuseOtherInstall(
  given: ResolvedSettings | undefined,
  { inventory: { plan: settings } }: UninstallPlan,
): void {
  if (!given || given.namespace === settings.namespace) return;
  throw new Refused(
    `Knative is installed in namespace ${settings.namespace}, and the configuration says ${given.namespace}`,
    'Check the context. To remove this install, leave out --config and --dist.',
  );
}

function refuseUnseenLoss(shown: UninstallPlan, plan: UninstallPlan): void {
  const seen = new Set(shown.lost.map(keyOf));
  const unseen = plan.lost.find((object) => !seen.has(keyOf(object)));
  if (unseen)
    throw new Refused(
      `${nameOf(unseen)} has appeared since the list was shown; nothing was changed`,
      'Run the same command again.',
    );
}

function removalsOf({ objects, crds, purge, takeBacks, inventory }: UninstallPlan): string[] {
  return [
    ...[...objects, ...(purge ? crds : [])].map((object) => `- ${nameOf(object)}`),
    ...(inventory.istioctl ? [`- Istio ${inventory.istioctl.version}, which istioctl installed`] : []),
    ...takeBacks
      .filter(({ patch }) => patch)
      .map(({ object }) => `~ ${nameOf(object)} stays, without our fields`),
  ];
}

function consequencesOf({ purge, lost, services }: UninstallPlan): string[] {
  if (purge)
    return lost.length > 0
      ? ['These will be lost, with their Revisions:', ...lost.map((object) => `  ${nameOf(object)}`)]
      : [];
  const stopped = `${counted(services.length, 'Knative Service')} will stay, and get no traffic until a reinstall.`;
  return [...(services.length > 0 ? [stopped] : []), 'The CRDs stay; --purge removes them.'];
}

function report(
  flags: UninstallFlags,
  plan: UninstallPlan | undefined,
  kept: readonly string[],
  text: string,
): void {
  if (flags.output === 'text') return print(text);
  printJson({
    dryRun: flags.dryRun ?? false,
    version: plan?.inventory.plan.version,
    objects: plan ? [...plan.objects, ...(plan.purge ? plan.crds : [])].map(refOf) : [],
    lost: plan?.lost.map(refOf) ?? [],
    kept,
  });
}
