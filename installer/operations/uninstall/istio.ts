import { Refused } from '../../../core/errors.js';
import type { Manifest, Typed } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import { ISTIOD } from '../../../releases/third-parties/istio.js';
import type { Cluster } from '../../kube/cluster.js';
import { deleteObjects } from '../../kube/write.js';
import type { Session } from '../../reconcile/session.js';
import type { Inventory } from '../../state/inventory.js';
import { findIstioctl, isOurIstiod, Istioctl, listIstiods } from '../../state/istioctl.js';
import { listWebhookConfigurations } from '../../state/webhooks.js';

/** istioctl labels what it installs with the name of the IstioOperator. */
const OURS = {
  labelSelector: `install.operator.istio.io/owning-resource in (${MANAGER},installed-state-${MANAGER})`,
};

const KINDS = [
  'Deployment',
  'DaemonSet',
  'Service',
  'ConfigMap',
  'ServiceAccount',
  'Role',
  'RoleBinding',
  'ClusterRole',
  'ClusterRoleBinding',
  'HorizontalPodAutoscaler',
  'PodDisruptionBudget',
] as const;

export async function istioctlCrds(cluster: Cluster): Promise<Typed<'CustomResourceDefinition'>[]> {
  if ((await listIstiods(cluster)).some((istiod) => !isOurIstiod(istiod))) return [];
  return cluster.list('CustomResourceDefinition', OURS);
}

/**
 * Removes the Istio that istioctl installed for us. `istioctl uninstall` leaves a webhook and the shared roles, and
 * fails after an interrupted run, so what it leaves is deleted by label. Its `--purge` would take users' objects too.
 */
export async function removeIstio(
  session: Session,
  recorded: NonNullable<Inventory['istioctl']>,
): Promise<void> {
  await session.progress.step(`Removing Istio ${recorded.version}`, async () => {
    await runIstioctl(session, recorded);
    await session.withRetry('removing Istio', async (cluster) => {
      await deleteObjects(cluster, await webhooksOf(cluster, recorded.namespace));
      await deleteObjects(cluster, (await Promise.all(KINDS.map((kind) => cluster.list(kind, OURS)))).flat());
    });
  });
}

async function runIstioctl(
  { cluster, progress, deadline }: Session,
  recorded: NonNullable<Inventory['istioctl']>,
): Promise<void> {
  if (!(await listIstiods(cluster)).some((istiod) => isOurIstiod(istiod, recorded))) return;
  const binary = await findIstioctl(recorded.version, cluster.options.signal);
  if (binary?.version !== recorded.version) return;
  const args = ['uninstall', '-y', '--revision=default', `--istioNamespace=${recorded.namespace}`];
  try {
    await new Istioctl(binary.path, cluster).run([...args, ...cluster.flags], deadline.remaining);
  } catch (error) {
    cluster.options.signal?.throwIfAborted();
    if (!(error instanceof Refused)) throw error;
    progress.warn(`${error.message}\nIstio's objects are deleted by their label instead.`);
  }
}

async function webhooksOf(cluster: Cluster, namespace: string): Promise<Manifest[]> {
  return (await listWebhookConfigurations(cluster)).filter(({ webhooks = [] }) =>
    webhooks.some(
      ({ clientConfig: { service } }) => service?.name === ISTIOD && service.namespace === namespace,
    ),
  );
}
