import type { PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import { ofKind, podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { REVISION_LABEL } from '../../../core/markers.js';
import { selects } from '../../../core/selectors.js';
import { REVISION_PODS, type Network, type Peer, type PodGroup } from '../../../releases/network.js';
import { FORBIDDEN, ignoring } from '../../kube/api-error.js';
import { isLive } from '../../kube/pods.js';
import { endOf, type End } from '../shared/network-policy.js';
import { workloadNamespaces, type PreflightContext } from './context.js';

const DNS_NAMESPACES = ['kube-system', 'openshift-dns'];

/** Finds the pods and addresses that the peers of an install's flows stand for, as they will be after apply. */
export class FlowEnds {
  private constructor(
    private readonly context: PreflightContext,
    private readonly network: Network,
    private readonly labels: ReadonlyMap<string, Record<string, string>>,
  ) {}

  static async read(context: PreflightContext, network: Network): Promise<FlowEnds> {
    const live = (await ignoring(FORBIDDEN, context.snapshot.list('Namespace'))) ?? [];
    const ours = ofKind([...context.objects, ...context.foreignFields], 'Namespace');
    const labels = new Map<string, Record<string, string>>();
    for (const { metadata } of [...live, ...ours])
      labels.set(metadata.name, { ...labels.get(metadata.name), ...metadata.labels });
    return new FlowEnds(context, network, labels);
  }

  /** The pods that a group has now, a Service at zero included. */
  async existing(group: PodGroup): Promise<PodTemplateSpec[]> {
    const { snapshot } = this.context;
    const pods = group.namespace
      ? (await snapshot.within(group.namespace, 'Pod')).filter(isLive)
      : templatesOf(await snapshot.list('Deployment', { labelSelector: REVISION_LABEL }));
    return pods.filter(({ metadata }) => selects(group.selector, metadata?.labels));
  }

  /** A pod with no labels but those by which its group is selected. */
  typical({ selector }: PodGroup, namespace: string): PodTemplateSpec {
    const required = (selector.matchExpressions ?? []).map(({ key, values }) => [key, values?.[0] ?? 'any']);
    const labels = { ...(Object.fromEntries(required) as Record<string, string>), ...selector.matchLabels };
    return { metadata: { namespace, labels } };
  }

  async of(peer: Peer): Promise<End[]> {
    if (typeof peer === 'string') return [this.elsewhere(peer)];
    const pods = await this.context.snapshot.once(`pods of ${peer.namespace}/${peer.name}`, () =>
      this.podsOf(peer),
    );
    if (peer.isForeign && pods.length === 0) return [this.elsewhere('any address')];
    return pods.map((pod) => endOf(pod, this.labels.get(pod.metadata?.namespace ?? '')));
  }

  /** The ports behind the Service of the API server or of DNS, which are what a policy sees. */
  async behindService(peer: Peer): Promise<{ end: End; ports: number[] } | undefined> {
    if (peer !== 'the API server' && peer !== 'DNS') return undefined;
    const labelSelector = 'kubernetes.io/service-name in (kubernetes,kube-dns,dns-default)';
    const slices =
      (await ignoring(FORBIDDEN, this.context.snapshot.list('EndpointSlice', { labelSelector }))) ?? [];
    const namespaces = peer === 'DNS' ? DNS_NAMESPACES : ['default'];
    const slice = slices.find(({ metadata }) => namespaces.includes(metadata.namespace ?? ''));
    const ports = (slice?.ports ?? [])
      .filter(({ protocol }) => (protocol === 'UDP') === (peer === 'DNS'))
      .flatMap(({ port }) => port ?? []);
    if (ports.length === 0) return undefined;
    // A node-local cache answers at another address.
    if (peer === 'DNS') return { end: this.elsewhere(peer), ports };
    return { end: { namespaces: [], address: slice?.endpoints?.[0]?.addresses[0] }, ports };
  }

  private async podsOf(group: PodGroup): Promise<PodTemplateSpec[]> {
    const { objects, postInstall, settings } = this.context;
    if (group.isForeign) return (await ignoring(FORBIDDEN, this.existing(group))) ?? [];
    if (group.namespace) {
      const planned = templatesOf([...objects, ...postInstall]).filter(
        ({ metadata }) =>
          metadata?.namespace === group.namespace && selects(group.selector, metadata?.labels),
      );
      return planned.length > 0 ? planned : [this.typical(group, group.namespace)];
    }
    const existing = (await ignoring(FORBIDDEN, this.existing(group))) ?? [];
    if (group !== REVISION_PODS) return existing;
    const listed = [...workloadNamespaces(settings), ...(settings.networkPolicies?.namespaces ?? [])];
    // With no Service anywhere, one in a namespace without policies still shows what Knative's own pods may reach.
    const empty = [...new Set(listed.length + existing.length > 0 ? listed : [''])].filter(
      (name) => !existing.some(({ metadata }) => metadata?.namespace === name),
    );
    return [...existing, ...empty.map((name) => this.typical(group, name))];
  }

  /** Something that may be outside the cluster, or a pod in any namespace that is not Knative's. */
  private elsewhere(peer: Exclude<Peer, PodGroup>): End {
    const known = this.network.groups.flatMap(({ namespace, isForeign }) => (isForeign ? [] : namespace));
    const names =
      peer === 'DNS' ? DNS_NAMESPACES : [...this.labels.keys()].filter((name) => !known.includes(name));
    return {
      namespaces: names.map((name) => ({ 'kubernetes.io/metadata.name': name, ...this.labels.get(name) })),
    };
  }
}

function templatesOf(workloads: readonly Manifest[]): PodTemplateSpec[] {
  return workloads.flatMap((workload) => {
    const template = podTemplateOf(workload);
    const { name, namespace } = workload.metadata;
    return template ? { ...template, metadata: { ...template.metadata, name, namespace } } : [];
  });
}
