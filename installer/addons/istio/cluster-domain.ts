import { qualified } from '../../../core/text.js';
import { fail, pass, skip, type Outcome } from '../../engine/check.js';
import type { Snapshot } from '../../kube/snapshot.js';
import { knownClusterDomains } from '../common/checks.js';
import { domainArgumentOf } from './istiod.js';
import type { Workload } from '../../kube/pods.js';

/** Compares the `--domain` of istiod and the gateways with the cluster's domain. */
export async function judgeIstioDomain(snapshot: Snapshot, workloads: readonly Workload[]): Promise<Outcome> {
  const stated = workloads.flatMap((workload) => {
    const domain = domainArgumentOf(workload);
    return domain ? [{ name: qualified(workload), domain }] : [];
  });
  if (stated.length === 0) return skip('no istiod or Istio gateway states a cluster domain');
  const { all, source } = await knownClusterDomains(snapshot);
  const wrong = stated.filter(({ domain }) => !all.includes(domain));
  if (!wrong[0]) return pass(`Istio uses the cluster's domain, ${stated[0]?.domain}`);
  return fail(
    `Istio uses the cluster domain ${wrong[0].domain}, but the cluster's is ${all[0]}, so it cannot route to Knative's Services`,
    `Set clusterDomain: ${all[0]} and apply. For an Istio of your own, install it again with values.global.proxy.clusterDomain=${all[0]}, and restart the pods that have sidecars.`,
    {
      evidence: [
        ...wrong.map(({ name, domain }) => `${name} runs with --domain for ${domain}`),
        `${all[0]} is from ${source}`,
      ],
    },
  );
}
