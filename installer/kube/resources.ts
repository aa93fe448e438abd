import type { BuiltInKind, Manifest, ObjectRef, Typed } from '../../core/manifest.js';

/** A kind, and what the API's paths call it. */
export interface Resource {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
}

const API_VERSIONS = {
  APIService: 'apiregistration.k8s.io/v1',
  ClusterRole: 'rbac.authorization.k8s.io/v1',
  ClusterRoleBinding: 'rbac.authorization.k8s.io/v1',
  ConfigMap: 'v1',
  CronJob: 'batch/v1',
  CustomResourceDefinition: 'apiextensions.k8s.io/v1',
  DaemonSet: 'apps/v1',
  Deployment: 'apps/v1',
  EndpointSlice: 'discovery.k8s.io/v1',
  Event: 'v1',
  HorizontalPodAutoscaler: 'autoscaling/v2',
  Job: 'batch/v1',
  Lease: 'coordination.k8s.io/v1',
  LimitRange: 'v1',
  MutatingWebhookConfiguration: 'admissionregistration.k8s.io/v1',
  Namespace: 'v1',
  NetworkPolicy: 'networking.k8s.io/v1',
  Node: 'v1',
  PersistentVolumeClaim: 'v1',
  Pod: 'v1',
  PodDisruptionBudget: 'policy/v1',
  ReplicaSet: 'apps/v1',
  ResourceQuota: 'v1',
  Role: 'rbac.authorization.k8s.io/v1',
  RoleBinding: 'rbac.authorization.k8s.io/v1',
  Service: 'v1',
  ServiceAccount: 'v1',
  StatefulSet: 'apps/v1',
  ValidatingWebhookConfiguration: 'admissionregistration.k8s.io/v1',

  'IPPool.calico': 'crd.projectcalico.org/v1',
  'Certificate.cert-manager': 'cert-manager.io/v1',
  'ClusterIssuer.cert-manager': 'cert-manager.io/v1',
  'Gateway.gateway-api': 'gateway.networking.k8s.io/v1',
  'HTTPRoute.gateway-api': 'gateway.networking.k8s.io/v1',
  'PeerAuthentication.istio': 'security.istio.io/v1beta1',
  'ClusterResourceQuota.openshift': 'quota.openshift.io/v1',
  'Broker.knative': 'eventing.knative.dev/v1',
  'ClusterDomainClaim.knative': 'networking.internal.knative.dev/v1alpha1',
  'Configuration.knative': 'serving.knative.dev/v1',
  'DomainMapping.knative': 'serving.knative.dev/v1beta1',
  'Ingress.knative': 'networking.internal.knative.dev/v1alpha1',
  'Revision.knative': 'serving.knative.dev/v1',
  'Route.knative': 'serving.knative.dev/v1',
  'Service.knative': 'serving.knative.dev/v1',
} as const;

/** The kinds that are listed by name. A name with a dot tells apart kinds that two groups have. */
export type ReadKind = keyof typeof API_VERSIONS;

export const RESOURCES = Object.fromEntries(
  Object.entries(API_VERSIONS).map(([name, apiVersion]) => {
    const kind = name.replace(/\..*/, '');
    return [name, { apiVersion, kind, plural: pluralOf(kind) }];
  }),
) as Record<ReadKind, Resource>;

/** The plural of one of Kubernetes' own kinds. A CRD may name any other. */
export function pluralOf(kind: string): string {
  const name = kind.toLowerCase();
  if (name === 'endpoints') return name;
  return name.endsWith('s') ? `${name}es` : `${name.replace(/([^aeiou])y$/, '$1ie')}s`;
}

/** The kind that a CRD brings, in a version that it serves: if it can, the stored one, which needs no conversion. */
export function definedBy({ spec }: Typed<'CustomResourceDefinition'>): Resource {
  const versions = spec.versions.filter(({ served }) => served);
  const version = (versions.find(({ storage }) => storage) ?? versions[0])?.name;
  return { apiVersion: `${spec.group}/${version}`, kind: spec.names.kind, plural: spec.names.plural };
}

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

export type ObjectOf<Kind extends ReadKind | Resource> = Kind extends BuiltInKind
  ? Typed<Kind>
  : CustomObject;

export function groupPath(apiVersion: string): string {
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}`;
}

export function collectionPath({ apiVersion, plural }: Resource, namespace?: string): string {
  return `${groupPath(apiVersion)}${namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ''}/${plural}`;
}

export function pathOf(kind: ReadKind, namespace?: string, name?: string): string {
  return `${collectionPath(RESOURCES[kind], namespace)}${name ? `/${encodeURIComponent(name)}` : ''}`;
}

export function refTo(kind: ReadKind, metadata: ObjectRef['metadata']): ObjectRef {
  return refOf({ ...RESOURCES[kind], metadata });
}

export function refOf({ apiVersion, kind, metadata: { name, namespace } }: ObjectRef): ObjectRef {
  return { apiVersion, kind, metadata: { name, namespace } };
}

export function conditionOf(
  object: { status?: { conditions?: readonly Condition[] } },
  type: string,
): Condition | undefined {
  return object.status?.conditions?.find((condition) => condition.type === type);
}

/** The conditions that say why an object is not ready. One that is False stops the others, which then stay Unknown. */
export function openConditions({ status }: CustomObject): Condition[] {
  const open = status?.conditions?.filter((one) => one.status !== 'True' && one.reason) ?? [];
  const failed = open.filter((one) => one.status === 'False');
  return failed.length > 0 ? failed : open;
}

export function isReady(object: Parameters<typeof conditionOf>[0]): boolean {
  return conditionOf(object, 'Ready')?.status === 'True';
}

export function named<Item extends Manifest>(objects: readonly Item[], name: string): Item | undefined {
  return objects.find((object) => object.metadata.name === name);
}
