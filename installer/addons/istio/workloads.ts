import type { IstioSettings } from '../../../core/settings.js';
import { ISTIO_NAMESPACE } from '../../../releases/third-parties/istio.js';
import { liveIn } from '../../knative/discover.js';
import { isSelectedBy, type Workload } from '../../kube/pods.js';
import { Snapshot } from '../../kube/snapshot.js';
import type { KnownInstall } from '../common/checks.js';
import { findIstiods, isIstiod, istioVersionOf } from './istiod.js';

export async function gatewayWorkloads(
  snapshot: Snapshot,
  { namespace, gateway }: IstioSettings,
): Promise<Workload[]> {
  const workloads = [
    await liveIn(snapshot, namespace, 'Deployment'),
    await liveIn(snapshot, namespace, 'DaemonSet'),
  ];
  return workloads.flat().filter((workload) => isSelectedBy(workload, gateway.selector));
}

/** The istiods that steer Knative's gateways, and the gateway that the settings select. */
export async function istioWorkloads(
  snapshot: Snapshot,
  { provider, settings, gateways }: KnownInstall,
): Promise<Workload[]> {
  const istio = settings?.istio;
  const homes = gateways.map(({ namespace }) => namespace);
  if (provider !== 'istio' && !istio) {
    const beside = await Promise.all(homes.map((home) => snapshot.within(home, 'Deployment')));
    return beside.flat().filter(isIstiod);
  }
  return [
    ...(await findIstiods(snapshot, istio?.namespace ?? homes[0] ?? ISTIO_NAMESPACE)),
    ...(istio ? await gatewayWorkloads(snapshot, istio) : []),
  ];
}

/** The version of Istio that a workload of its runs. */
export function istioReleaseOf(workload: Workload): string | undefined {
  return isIstiod(workload) || workload.metadata.labels?.istio ? istioVersionOf(workload) : undefined;
}
