import { redact } from '../../core/disclosure/redact.js';
import { typeOf, type Manifest, type Typed } from '../../core/manifest.js';
import { APPLICATION, NAME_LABEL, VERSION_LABEL } from '../../core/markers.js';
import { DEFAULT_NAMESPACE, type Provider } from '../../core/settings.js';
import { qualified } from '../../core/text.js';
import { DEFAULT_PROVIDER, PROVIDER_NAMES, PROVIDERS } from '../../releases/providers/index.js';
import { bareVersion } from '../../releases/version.js';
import { FORBIDDEN, ignoring } from '../kube/api-error.js';
import type { Cluster } from '../kube/cluster.js';
import { conditionOf, named, RESOURCES, type ObjectOf } from '../kube/resources.js';
import { type Snapshot } from '../kube/snapshot.js';

export const SERVING_WEBHOOK = 'webhook.serving.knative.dev';
export const CORE_WORKLOADS = ['activator', 'autoscaler', 'controller', 'webhook'];
export const DEFAULT_INGRESS_CLASS = PROVIDERS[DEFAULT_PROVIDER].ingressClass;

/** A Knative Serving install, whoever made it. */
export interface FoundKnative {
  readonly namespace: string;
  /** Serving's release, from its controller's label. */
  readonly version?: string;
  /** The networking layer whose controller is installed; of several, the one that the ingress class names. */
  readonly provider?: Provider;
  /** The net-* release. */
  readonly ingressVersion?: string;
  /** The class in force, which is Istio's when `config-network` names none. */
  readonly ingressClass: string;
  /** Knative's own Deployments in its namespace. */
  readonly deployments: readonly Typed<'Deployment'>[];
}

/** Finds Knative Serving in any namespace, or only in the given one. Undefined when there is none. */
export async function findKnative(snapshot: Snapshot, given?: string): Promise<FoundKnative | undefined> {
  const namespace = given ?? (await likelyNamespace(snapshot));
  const inNamespace = await snapshot.within(namespace, 'Deployment');
  if (!inNamespace.some(isServingCore)) return undefined;

  const deployments = inNamespace.filter(isKnativeWorkload);
  const configMaps = await ignoring(FORBIDDEN, snapshot.within(namespace, 'ConfigMap'));
  const network = named(configMaps ?? [], 'config-network')?.data;
  const ingressClass = network?.['ingress-class'] ?? network?.['ingress.class'] ?? DEFAULT_INGRESS_CLASS;
  const installed = PROVIDER_NAMES.filter((name) => named(deployments, PROVIDERS[name].controller));
  const provider = installed.find((name) => name === providerOfClass(ingressClass)) ?? installed[0];
  return {
    namespace,
    version: ['controller', 'webhook', ...CORE_WORKLOADS]
      .map((name) => releaseOf(named(deployments, name)))
      .find(Boolean),
    provider,
    ingressVersion: provider && releaseOf(named(deployments, PROVIDERS[provider].controller)),
    ingressClass,
    deployments,
  };
}

export function providerOfClass(ingressClass: string): Provider | undefined {
  return PROVIDER_NAMES.find((name) => PROVIDERS[name].ingressClass === ingressClass);
}

/** The release in an object's labels. A build from source says `devel`, which is none. */
export function releaseOf(object: Manifest | undefined): string | undefined {
  const labels = object?.metadata.labels;
  const label = labels?.[VERSION_LABEL] ?? labels?.['serving.knative.dev/release'] ?? '';
  return /^\d+\.\d+/.test(bareVersion(label)) ? bareVersion(label) : undefined;
}

/** Charts and overlays may replace the labels, so the names count too. */
export function isKnativeWorkload({ metadata: { name, labels } }: Manifest): boolean {
  const hasKnownName = CORE_WORKLOADS.includes(name) || /^(net-|autoscaler-|domain-?mapping)/.test(name);
  return hasKnownName || labels?.[NAME_LABEL] === APPLICATION;
}

// Other projects have a `controller` and a `webhook` too.
function isServingCore({ metadata: { name, labels } }: Manifest): boolean {
  return name === 'activator' || (CORE_WORKLOADS.includes(name) && labels?.[NAME_LABEL] === APPLICATION);
}

async function likelyNamespace(snapshot: Snapshot): Promise<string> {
  const labelled = await ignoring(
    FORBIDDEN,
    snapshot.list('Deployment', { labelSelector: `${NAME_LABEL}=${APPLICATION}` }),
  );
  const candidates = [...new Set(labelled?.filter(isServingCore).map(({ metadata }) => metadata.namespace))];
  if (candidates.length === 1 && candidates[0]) return candidates[0];

  const webhooks = await ignoring(FORBIDDEN, snapshot.list('MutatingWebhookConfiguration'));
  const registered = named(webhooks ?? [], SERVING_WEBHOOK)?.webhooks?.[0]?.clientConfig.service?.namespace;
  return registered ?? candidates[0] ?? DEFAULT_NAMESPACE;
}

/** The live objects of a namespace. One that does not exist yet has none, which spares the read. */
export async function liveIn<Kind extends 'DaemonSet' | 'Deployment' | 'Service'>(
  snapshot: Snapshot,
  namespace: string,
  kind: Kind,
): Promise<ObjectOf<Kind>[]> {
  return (await snapshot.mayHave(namespace)) ? snapshot.within(namespace, kind) : [];
}

export interface UserService {
  /** `namespace/name`. */
  readonly id: string;
  readonly isReady: boolean;
  readonly reason?: string;
}

/** Every Knative Service that is not being deleted. */
export async function userServices(cluster: Cluster): Promise<UserService[]> {
  const services = await cluster.list('Service.knative');
  return services
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .map((service) => {
      const { status, reason, message } = conditionOf(service, 'Ready') ?? {};
      const said = message && redact(message, [service]);
      return { id: qualified(service), isReady: status === 'True', reason: said ?? reason };
    });
}

export function isKnativeService(object: Manifest): boolean {
  return typeOf(object) === typeOf(RESOURCES['Service.knative']);
}
