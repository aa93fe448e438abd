import { parseImage } from '../../../core/image.js';
import { allContainers, type Manifest, type Typed } from '../../../core/manifest.js';
import { COMPONENT_LABEL, MANAGER } from '../../../core/markers.js';
import { ISTIOD, REVISION_LABEL, SIDECAR, TAG_LABEL } from '../../../releases/third-parties/istio.js';
import { liveIn, releaseOf } from '../../knative/discover.js';
import type { Inventory } from '../../knative/inventory.js';
import { domainOf } from '../../kube/cluster-domain.js';
import type { Cluster } from '../../kube/cluster.js';
import type { Workload } from '../../kube/pods.js';
import type { Snapshot } from '../../kube/snapshot.js';

/** The inventory with Istio's field. This is a stored format: add, never change. */
export interface IstioInventory extends Inventory {
  /** The Istio that we installed with istioctl. `digest` is its IstioOperator's, once the install has finished. */
  readonly istioctl?: { readonly version: string; readonly namespace: string; readonly digest?: string };
}

const ISTIOD_SELECTOR = 'app=istiod';

/** Every istiod: one for each revision. The gateway's namespace need not be theirs. */
export async function findIstiods(snapshot: Snapshot, likely: string): Promise<Typed<'Deployment'>[]> {
  const near = (await liveIn(snapshot, likely, 'Deployment')).filter(isIstiod);
  return near.length > 0 ? near : snapshot.list('Deployment', { labelSelector: ISTIOD_SELECTOR });
}

/** The istiods of a revision, or of the one that a tag of that name points at. They may be in any namespace. */
export async function istiodsOfRevision(snapshot: Snapshot, name: string): Promise<Typed<'Deployment'>[]> {
  const [tag] = await snapshot.list('MutatingWebhookConfiguration', {
    labelSelector: `${TAG_LABEL}=${name}`,
  });
  const revision = tag?.metadata.labels?.[REVISION_LABEL] ?? name;
  const all = await snapshot.list('Deployment', { labelSelector: ISTIOD_SELECTOR });
  return all.filter((istiod) => revisionOf(istiod) === revision);
}

export function revisionOf({ metadata }: Workload): string {
  return metadata.labels?.[REVISION_LABEL] ?? 'default';
}

export function isIstiod({ metadata }: Workload): boolean {
  return metadata.labels?.app === ISTIOD || metadata.name === ISTIOD;
}

export function istioVersionOf(istiod: Workload): string | undefined {
  const tag = parseImage(istiod.spec?.template.spec?.containers[0]?.image ?? '')?.tag ?? '';
  return /^v?(\d+\.\d+\.\d+)/.exec(tag)?.[1] ?? releaseOf(istiod);
}

export function isInjected(namespace: Typed<'Namespace'> | undefined): boolean {
  const labels = namespace?.metadata.labels ?? {};
  return 'istio-injection' in labels ? labels['istio-injection'] === 'enabled' : 'istio.io/rev' in labels;
}

/** The `--domain` of istiod or of a gateway. */
export function domainArgumentOf(workload: Workload): string | undefined {
  const args = allContainers(workload.spec?.template.spec)
    .filter(({ name }) => name === 'discovery' || name === SIDECAR || isIstiod(workload))
    .flatMap(({ args = [] }) => args.flatMap((argument) => argument.split('=')));
  const index = args.indexOf('--domain');
  return index < 0 ? undefined : domainOf(args[index + 1]?.replace(/^.*?\.svc\./, ''));
}

/** Every Istio control plane of the cluster. */
export function listIstiods(cluster: Pick<Cluster, 'list'>): Promise<Typed<'Deployment'>[]> {
  return cluster.list('Deployment', { labelSelector: ISTIOD_SELECTOR });
}

/** The version in the tag of istiod's image. */
export function istiodVersion(istiod: Typed<'Deployment'>): string | undefined {
  return /:(\d+\.\d+\.\d+)[^/]*$/.exec(istiod.spec?.template.spec?.containers[0]?.image ?? '')?.[1];
}

/**
 * True for an istiod that we installed: from its manifest, or by istioctl, which the inventory's `istioctl` records.
 * istioctl also labels what it installs with the name of the IstioOperator.
 */
export function isOurIstiod({ metadata }: Manifest, recorded?: { readonly namespace: string }): boolean {
  const labels = metadata.labels ?? {};
  return (
    labels[COMPONENT_LABEL] === 'istio' ||
    (labels['install.operator.istio.io/owning-resource'] ?? '').endsWith(MANAGER) ||
    (metadata.name === 'istiod' && metadata.namespace === recorded?.namespace)
  );
}
