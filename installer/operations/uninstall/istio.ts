import { Refused } from '../../../core/errors.js';
import { ofKind, type Manifest, type Typed } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import { findIstioctl, Istioctl, isOurIstiod, listIstiods } from '../../state/istioctl.js';
import type { Cluster } from '../../kube/cluster.js';
import { deleteObjects, listObjects } from '../../kube/objects.js';
import type { Inventory } from '../../state/inventory.js';
import type { Session } from '../../reconcile/session.js';
import { isWebhookConfiguration } from '../../state/webhooks.js';

/** istioctl labels what it installs with the name of the IstioOperator. */
const OURS = new URLSearchParams({
  labelSelector: `install.operator.istio.io/owning-resource in (${MANAGER},installed-state-${MANAGER})`,
}).toString();
const ADMISSION = '/apis/admissionregistration.k8s.io/v1';
const COLLECTIONS = [
  ...['deployments', 'daemonsets'].map((plural) => `/apis/apps/v1/${plural}`),
  ...['services', 'configmaps', 'serviceaccounts'].map((plural) => `/api/v1/${plural}`),
  ...['roles', 'rolebindings', 'clusterroles', 'clusterrolebindings'].map(
    (plural) => `/apis/rbac.authorization.k8s.io/v1/${plural}`,
  ),
  '/apis/autoscaling/v2/horizontalpodautoscalers',
  '/apis/policy/v1/poddisruptionbudgets',
];

export async function istioctlCrds(cluster: Cluster): Promise<Typed<'CustomResourceDefinition'>[]> {
  if ((await listIstiods(cluster)).some((istiod) => !isOurIstiod(istiod))) return [];
  return ofKind(
    await listObjects(cluster, `/apis/apiextensions.k8s.io/v1/customresourcedefinitions?${OURS}`),
    'CustomResourceDefinition',
  );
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
    await session.persist('removing Istio', async (cluster) => {
      const leftovers: Manifest[] = await webhooksOf(cluster, recorded.namespace);
      for (const collection of COLLECTIONS)
        leftovers.push(...(await listObjects(cluster, `${collection}?${OURS}`)));
      await deleteObjects(cluster, leftovers);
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
    await new Istioctl(binary.path, cluster).run([...args, ...cluster.connectionFlags], deadline.remaining);
  } catch (error) {
    cluster.options.signal?.throwIfAborted();
    if (!(error instanceof Refused)) throw error;
    progress.warn(`${error.message}\nIstio's objects are deleted by their label instead.`);
  }
}

async function webhooksOf(cluster: Cluster, namespace: string): Promise<Manifest[]> {
  const lists = await Promise.all(
    ['mutating', 'validating'].map((type) =>
      listObjects(cluster, `${ADMISSION}/${type}webhookconfigurations`),
    ),
  );
  return lists
    .flat()
    .filter(isWebhookConfiguration)
    .filter(({ webhooks = [] }) =>
      webhooks.some(
        ({ clientConfig: { service } }) => service?.name === 'istiod' && service.namespace === namespace,
      ),
    );
}
