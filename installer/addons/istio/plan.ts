import { isKind, keyOf, type Manifest, type ObjectRef, type Typed } from '../../../core/manifest.js';
import type { Installation, IstioSettings } from '../../../core/settings.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { minorOf } from '../../../releases/version.js';
import { digestOf } from '../../engine/fields/compare.js';
import type { Problem } from '../../engine/problems.js';
import { NotReady, Session } from '../../engine/session.js';
import { wholeChange } from '../../engine/types.js';
import { pullProblems } from '../../engine/wait/pulls.js';
import type { External, PlanOptions, Survey } from '../../knative/plan/types.js';
import type { Cluster } from '../../kube/cluster.js';
import { rolloutProblem } from '../../kube/pods.js';
import { refTo } from '../../kube/resources.js';
import { differenceOf, tagDifferences, tagObjects } from './drift.js';
import { Istioctl, IstioctlFailed, requireIstioctl } from './istioctl.js';
import { istiodVersion, type IstioInventory } from './istiod.js';
import { listIstioctlObjects } from './objects.js';

type Istiod = Typed<'Deployment'>;

/** What must be there, and rolled out, after `istioctl install`. */
export function istioEssentials({ namespace, gateway }: IstioSettings): ObjectRef[] {
  const kinds = ['Deployment', 'Service'] as const;
  return ['istiod', gateway.service].flatMap((name) => kinds.map((kind) => refTo(kind, { name, namespace })));
}

/** What istioctl has to do for an install, or has left of an earlier one. */
export async function planIstioctl(
  cluster: Cluster,
  { settings, istioOperator: operator }: Installation,
  survey: Promise<Survey>,
  { removeShared }: PlanOptions,
): Promise<External> {
  const { istio, ingress } = settings;
  if (istio && operator) {
    const istioctl = await requireIstioctl(cluster, istio.version);
    const [generated, { inventory }] = await Promise.all([istioctl.generate(operator), survey]);
    return compare(cluster, istioctl, { istio, operator, generated }, inventory);
  }
  // Under another provider our Istio stays ours. As `existing` it becomes the user's.
  const inventory: IstioInventory | undefined = (await survey).inventory;
  const recorded = istio ? undefined : inventory?.istioctl;
  const mayServeGateways = PROVIDERS[ingress.provider].gatewayObjects;
  const objects = recorded && !mayServeGateways ? await listIstioctlObjects(cluster, recorded.namespace) : [];
  const goes = removeShared && !mayServeGateways;
  const isNews = recorded && !goes && inventory?.plan.istio?.install === 'istioctl';
  return {
    leftovers: objects.filter((object) => !isKind(object, 'CustomResourceDefinition')),
    warnings: isNews
      ? [
          'the Istio that istioctl installed stays, since other workloads may use it; --remove-shared removes it',
        ]
      : [],
    record: (isDone): Partial<IstioInventory> => ({ istioctl: isDone && goes ? undefined : recorded }),
  };
}

/** Compares the cluster with the output of `istioctl manifest generate`. */
async function compare(
  cluster: Cluster,
  istioctl: Istioctl,
  { istio, operator, generated }: { istio: IstioSettings; operator: Manifest; generated: Manifest[] },
  inventory: IstioInventory | undefined,
): Promise<External> {
  const digest = digestOf(operator);
  const isRecorded = inventory?.istioctl?.digest === digest;
  const essentials = istioEssentials(istio);
  const live = await cluster.getAll([
    ...generated,
    ...essentials,
    ...tagObjects(istio).map(({ ref }) => ref),
  ]);
  const differences = [
    ...generated.map((object) => differenceOf(object, live.get(keyOf(object)), generated, isRecorded)),
    ...tagDifferences(istio, generated, live),
  ].filter(({ action }) => action !== 'none');
  const isComplete = essentials.every((ref) => live.has(keyOf(ref)));
  if (differences.length === 0 && !(isRecorded && isComplete)) {
    const action = isComplete ? 'update' : 'create';
    differences.push(wholeChange(operator, action, 'it has not been installed as it is now'));
  }
  const isHealthy = essentials.every((ref) => !rolloutProblem(live.get(keyOf(ref))));
  const needsInstall = differences.length > 0 || !isHealthy;
  const { version, namespace } = istio;
  return {
    differences,
    workloads: essentials,
    label: 'operator.istio.io/component',
    install: needsInstall ? (session) => install(session, istioctl.path, istio, operator) : undefined,
    record: (isDone): Partial<IstioInventory> => ({
      istioctl: { version, namespace, digest: isDone || !needsInstall ? digest : undefined },
    }),
  };
}

async function install(
  session: Session,
  binary: string,
  istio: IstioSettings,
  operator: Manifest,
): Promise<void> {
  const { deadline, progress } = session;
  const essentials = istioEssentials(istio);
  const causes = async (watched: Cluster): Promise<Problem[]> =>
    pullProblems(watched, await watched.existing(essentials));
  try {
    await progress.step(`Installing Istio ${istio.version} with istioctl`, () =>
      session.watchDuring('installing Istio', causes, ({ cluster }) =>
        new Istioctl(binary, cluster).install(operator, deadline.remaining),
      ),
    );
  } catch (error) {
    if (!(error instanceof IstioctlFailed && error.isNotReady)) throw error;
    throw new NotReady('installing Istio', error.message.split('\n'), deadline.milliseconds);
  }
  const [istiod] = await session.withRetry('reading istiod', (cluster) =>
    cluster.existing<Istiod>(essentials.slice(0, 1)),
  );
  const running = istiod && istiodVersion(istiod);
  if (running && minorOf(running) !== minorOf(istio.version))
    progress.warn(`istiod's image says ${running}, though istioctl was to install ${istio.version}`);
}
