import { ofKind } from '../../../core/manifest.js';
import { phaseOf } from '../../../core/markers.js';
import { counted } from '../../../core/text.js';
import { withAllMissingRights } from '../../checks/rights/missing.js';
import { isSame } from '../../engine/fields/compare.js';
import { entriesAfter, entriesBefore } from '../../engine/inventory.js';
import { pruneStep } from '../../engine/prune.js';
import { NotReady, Session } from '../../engine/session.js';
import { runStages } from '../../engine/stages.js';
import { waitForCrds } from '../../engine/wait/crds.js';
import { writeForeignFields } from '../../engine/write.js';
import { inPhase } from '../../knative/plan/types.js';
import type { AppliedApp } from '../../knative/stages/apps.js';
import { Cluster } from '../../kube/cluster.js';
import { Deadline, retrying } from '../../kube/retry.js';
import type { ApplyRunOptions, ApplyResult } from '../apply/index.js';
import { PlanChanged, whenConfirmed } from '../change.js';
import { ChangeRefused, TimedOut } from '../errors.js';
import { reportOfChanges } from '../report.js';
import { waitForAppsOrExplain } from '../wait-for-apps.js';
import { planApps, type AppsPlan, type Folder } from './plan.js';
import { writeRecords } from './records.js';
import { lacksRights, rightsToApplyApps } from './rights.js';

/** Applies a folder of apps, and waits until they are ready. It takes no lock, and deletes only with `prune`. */
export async function applyApps(
  cluster: Cluster,
  folder: Folder,
  options: ApplyRunOptions,
): Promise<ApplyResult> {
  const { timeout, progress } = options;
  async function review(shown?: AppsPlan): Promise<AppsPlan> {
    const { plan, refusal } = await progress.step('Checking the cluster', () =>
      retrying(cluster, new Deadline(timeout), async () => {
        const made = await planApps(cluster, folder, options).catch((error: unknown) =>
          withAllMissingRights(error, cluster, 'apps', rightsToApplyApps(folder)),
        );
        return { plan: made, refusal: made.refusals[0] ?? (await lacksRights(cluster, made)) };
      }),
    );
    const { report } = plan;
    if (!isSame(report, shown?.report)) options.onReview?.({ checks: [], report, refused: Boolean(refusal) });
    if (refusal) throw new ChangeRefused(refusal, [], report);
    return plan;
  }

  const first = await review();
  if (options.dryRun) return { ...first.report, checks: [], unprovenImages: [] };
  const action = `Apply ${counted(folder.objects.length, 'object')} of your apps, and nothing of Knative itself,`;
  return whenConfirmed(
    cluster,
    first,
    () => action,
    options,
    async (confirmed) => {
      // The plan may go out of date while the prompt waits for an answer.
      const plan = options.confirm ? await review(confirmed) : confirmed;
      if (!isSame(plan.report, confirmed.report)) throw new PlanChanged(plan);
      return executeApps(new Session(cluster, timeout, progress), plan, options).catch((error: unknown) => {
        throw error instanceof NotReady
          ? new TimedOut(error, plan.report.version, error.problems, [])
          : error;
      });
    },
  );
}

async function executeApps(
  session: Session,
  planned: AppsPlan,
  { ignoreServices }: ApplyRunOptions,
): Promise<ApplyResult> {
  const { objects, foreignFields, removals, records } = planned;
  const all = objects.map(({ object }) => object);
  const crds = inPhase(planned, 'crds').filter(({ needsWrite }) => needsWrite);
  const newCrds = ofKind(
    crds.map(({ object }) => object),
    'CustomResourceDefinition',
  );
  const hasWrites = objects.some(({ needsWrite }) => needsWrite);
  let plan = planned;
  let apps: AppliedApp[] = [];
  await runStages(session, [
    {
      title: 'Applying the namespaces',
      changes: inPhase(planned, 'namespaces'),
      gates: [
        (each) => writeForeignFields(each, foreignFields),
        async (each) => hasWrites && writeRecords(each, records, entriesBefore(plan)),
      ],
    },
    { title: 'Applying the CRDs', changes: crds, gates: [(each) => waitForCrds(each, newCrds)] },
    {
      title: 'Applying your apps',
      changes: objects.filter(({ object }) => !['crds', 'namespaces'].includes(phaseOf(object))),
      gates: [
        (each) => writeRecords(each, records, entriesAfter(plan, removals)),
        async (each) => (apps = await waitForAppsOrExplain(each, all, ignoreServices)),
        // What may replace it is ready by now.
        async (each) => (plan = await pruneStep(each, plan, removals)),
        async (each) => removals.length > 0 && writeRecords(each, records, entriesAfter(plan)),
      ],
    },
  ]);
  return { ...reportOfChanges(plan, planned.report.version), ready: true, domains: [], dnsRecords: [], apps };
}
