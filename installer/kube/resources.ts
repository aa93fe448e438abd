import type { BuiltInKind, Manifest, Typed } from '../../core/manifest.js';

export interface Resource {
  readonly apiVersion: string;
  readonly plural: string;
}

const resource = (apiVersion: string, plural: string): Resource => ({ apiVersion, plural });

/** The kinds that checks read. A name with a dot tells apart kinds that two groups have. */
export const RESOURCES = {
  APIService: resource('apiregistration.k8s.io/v1', 'apiservices'),
  ConfigMap: resource('v1', 'configmaps'),
  CronJob: resource('batch/v1', 'cronjobs'),
  CustomResourceDefinition: resource('apiextensions.k8s.io/v1', 'customresourcedefinitions'),
  DaemonSet: resource('apps/v1', 'daemonsets'),
  Deployment: resource('apps/v1', 'deployments'),
  EndpointSlice: resource('discovery.k8s.io/v1', 'endpointslices'),
  Event: resource('v1', 'events'),
  Job: resource('batch/v1', 'jobs'),
  Lease: resource('coordination.k8s.io/v1', 'leases'),
  MutatingWebhookConfiguration: resource('admissionregistration.k8s.io/v1', 'mutatingwebhookconfigurations'),
  Namespace: resource('v1', 'namespaces'),
  NetworkPolicy: resource('networking.k8s.io/v1', 'networkpolicies'),
  Node: resource('v1', 'nodes'),
  Pod: resource('v1', 'pods'),
  PodDisruptionBudget: resource('policy/v1', 'poddisruptionbudgets'),
  ReplicaSet: resource('apps/v1', 'replicasets'),
  Service: resource('v1', 'services'),
  StatefulSet: resource('apps/v1', 'statefulsets'),
  ValidatingWebhookConfiguration: resource(
    'admissionregistration.k8s.io/v1',
    'validatingwebhookconfigurations',
  ),
  'IPPool.calico': resource('crd.projectcalico.org/v1', 'ippools'),
  'ClusterIssuer.cert-manager': resource('cert-manager.io/v1', 'clusterissuers'),
  'Gateway.gateway-api': resource('gateway.networking.k8s.io/v1', 'gateways'),
  'PeerAuthentication.istio': resource('security.istio.io/v1beta1', 'peerauthentications'),
  'Configuration.knative': resource('serving.knative.dev/v1', 'configurations'),
  'DomainMapping.knative': resource('serving.knative.dev/v1beta1', 'domainmappings'),
  'Ingress.knative': resource('networking.internal.knative.dev/v1alpha1', 'ingresses'),
  'Revision.knative': resource('serving.knative.dev/v1', 'revisions'),
  'Route.knative': resource('serving.knative.dev/v1', 'routes'),
  'Service.knative': resource('serving.knative.dev/v1', 'services'),
} as const;

export type ReadKind = keyof typeof RESOURCES;

export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason?: string;
  readonly message?: string;
}

/** An object of a kind that has no type here. Each reader narrows the fields that it needs. */
export interface CustomObject extends Manifest {
  spec?: Record<string, unknown>;
  status?: { conditions?: Condition[]; [field: string]: unknown };
}

export type ObjectOf<Kind extends ReadKind> = Kind extends BuiltInKind ? Typed<Kind> : CustomObject;

export const plainKind = (kind: ReadKind): string => kind.replace(/\..*/, '');

export function pathOf(kind: ReadKind, namespace?: string, name?: string): string {
  const { apiVersion, plural } = RESOURCES[kind];
  const scope = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
  const item = name ? `/${encodeURIComponent(name)}` : '';
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}${scope}/${plural}${item}`;
}

/** The name that `kubectl get` takes, with the group, so that a custom kind of the same name is not meant. */
export function kubectlNameOf(kind: ReadKind): string {
  const { apiVersion, plural } = RESOURCES[kind];
  const [group, version] = apiVersion.split('/');
  return version ? `${plural}.${version}.${group}` : plural;
}

export function conditionOf(
  object: { status?: { conditions?: readonly Condition[] } },
  type: string,
): Condition | undefined {
  return object.status?.conditions?.find((condition) => condition.type === type);
}

export function named<Item extends Manifest>(objects: readonly Item[], name: string): Item | undefined {
  return objects.find((object) => object.metadata.name === name);
}
