import type { PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import { parseImage } from '../../../core/image.js';
import type { Typed } from '../../../core/manifest.js';
import { releaseOf } from '../../state/discover.js';
import { ISTIOD_SELECTOR } from '../../state/istioctl.js';
import type { Snapshot } from '../../kube/snapshot.js';
import { fail, pass, skip, type Outcome } from '../check.js';
import { domainOf, knownClusterDomains } from '../cluster-domain.js';
import { qualified } from '../../../core/text.js';
import { liveIn } from './live.js';
import { allContainers, type Workload } from './pods.js';

export const ISTIO_NAMESPACE = 'istio-system';

const INJECT = 'sidecar.istio.io/inject';

/** Every istiod: one for each revision. The gateway's namespace need not be theirs. */
export async function findIstiods(snapshot: Snapshot, likely: string): Promise<Typed<'Deployment'>[]> {
  const near = (await liveIn(snapshot, likely, 'Deployment')).filter(isIstiod);
  return near.length > 0 ? near : snapshot.list('Deployment', { labelSelector: ISTIOD_SELECTOR });
}

export function isIstiod({ metadata }: Workload): boolean {
  return metadata.labels?.app === 'istiod' || metadata.name === 'istiod';
}

export function istioVersionOf(istiod: Workload): string | undefined {
  const tag = parseImage(istiod.spec?.template.spec?.containers[0]?.image ?? '')?.tag ?? '';
  return /^v?(\d+\.\d+\.\d+)/.exec(tag)?.[1] ?? releaseOf(istiod);
}

export function isInjected(namespace: Typed<'Namespace'> | undefined): boolean {
  const labels = namespace?.metadata.labels ?? {};
  return 'istio-injection' in labels ? labels['istio-injection'] === 'enabled' : 'istio.io/rev' in labels;
}

/** Whether Istio injects such a pod in a labelled namespace. The label outranks the annotation. */
export function takesSidecar({ metadata, spec }: PodTemplateSpec): boolean {
  const choice = metadata?.labels?.[INJECT] ?? metadata?.annotations?.[INJECT];
  return !spec?.hostNetwork && choice !== 'false';
}

/** Holds the `--domain` of istiod and the gateways against the cluster's own. */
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

function domainArgumentOf(workload: Workload): string | undefined {
  const args = allContainers(workload.spec?.template.spec)
    .filter(({ name }) => name === 'discovery' || name === 'istio-proxy' || isIstiod(workload))
    .flatMap(({ args = [] }) => args.flatMap((argument) => argument.split('=')));
  const index = args.indexOf('--domain');
  return index < 0 ? undefined : domainOf(args[index + 1]?.replace(/^.*?\.svc\./, ''));
}
