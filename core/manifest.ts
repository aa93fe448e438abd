import type * as admission from 'kubernetes-types/admissionregistration/v1.js';
import type * as extensions from 'kubernetes-types/apiextensions/v1.js';
import type * as apps from 'kubernetes-types/apps/v1.js';
import type * as autoscaling from 'kubernetes-types/autoscaling/v2.js';
import type * as batch from 'kubernetes-types/batch/v1.js';
import type * as coordination from 'kubernetes-types/coordination/v1.js';
import type * as core from 'kubernetes-types/core/v1.js';
import type * as discovery from 'kubernetes-types/discovery/v1.js';
import type * as meta from 'kubernetes-types/meta/v1.js';
import type * as networking from 'kubernetes-types/networking/v1.js';
import type * as policy from 'kubernetes-types/policy/v1.js';
import type * as rbac from 'kubernetes-types/rbac/v1.js';

/** A Kubernetes object as plain data. */
export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: meta.ObjectMeta & { name: string };
  [field: string]: unknown;
}

interface BuiltInKinds {
  ClusterRole: rbac.ClusterRole;
  ClusterRoleBinding: rbac.ClusterRoleBinding;
  ConfigMap: core.ConfigMap;
  CustomResourceDefinition: extensions.CustomResourceDefinition;
  DaemonSet: apps.DaemonSet;
  Deployment: apps.Deployment;
  EndpointSlice: discovery.EndpointSlice;
  Endpoints: core.Endpoints;
  Event: core.Event;
  HorizontalPodAutoscaler: autoscaling.HorizontalPodAutoscaler;
  Job: batch.Job;
  Lease: coordination.Lease;
  LimitRange: core.LimitRange;
  MutatingWebhookConfiguration: admission.MutatingWebhookConfiguration;
  Namespace: core.Namespace;
  NetworkPolicy: networking.NetworkPolicy;
  Node: core.Node;
  PersistentVolume: core.PersistentVolume;
  PersistentVolumeClaim: core.PersistentVolumeClaim;
  Pod: core.Pod;
  PodDisruptionBudget: policy.PodDisruptionBudget;
  ReplicaSet: apps.ReplicaSet;
  ResourceQuota: core.ResourceQuota;
  Role: rbac.Role;
  RoleBinding: rbac.RoleBinding;
  Secret: core.Secret;
  Service: core.Service;
  ServiceAccount: core.ServiceAccount;
  StatefulSet: apps.StatefulSet;
  ValidatingWebhookConfiguration: admission.ValidatingWebhookConfiguration;
}

export type BuiltInKind = keyof BuiltInKinds;
export type Typed<Kind extends BuiltInKind> = Manifest & BuiltInKinds[Kind];

export type Crd = Typed<'CustomResourceDefinition'>;

/** What names an object, whatever else it holds. */
export interface ObjectRef {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly namespace?: string };
}

export function groupOf(object: Pick<ObjectRef, 'apiVersion'>): string {
  const slash = object.apiVersion.indexOf('/');
  return slash < 0 ? '' : object.apiVersion.slice(0, slash);
}

/** True for Kubernetes' own kind of that name: a Knative Service is not a `Service`. */
export function isKind<Kind extends BuiltInKind>(object: Manifest, kind: Kind): object is Typed<Kind> {
  return object.kind === kind && /^[^.]*$|\.k8s\.io$/.test(groupOf(object));
}

export function ofKind<Kind extends BuiltInKind>(objects: readonly Manifest[], kind: Kind): Typed<Kind>[] {
  return objects.filter((object) => isKind(object, kind));
}

/** Without `namespace`, the first of that name in any. */
export function findNamed<Kind extends BuiltInKind>(
  objects: readonly Manifest[],
  kind: Kind,
  name: string,
  namespace?: string,
): Typed<Kind> | undefined {
  return ofKind(objects, kind).find(
    ({ metadata }) => metadata.name === name && (namespace === undefined || metadata.namespace === namespace),
  );
}

/** The keys of a ConfigMap. One that is absent has none. */
export function configMapData(
  objects: readonly Manifest[],
  name: string,
  namespace?: string,
): Record<string, string> {
  return findNamed(objects, 'ConfigMap', name, namespace)?.data ?? {};
}

/** An object's identity. It leaves out the API version, which changes between releases. */
export function keyOf(object: ObjectRef): string {
  return [groupOf(object), object.kind, object.metadata.namespace ?? '', object.metadata.name].join('/');
}

/** An object's name for people: `Deployment knative-serving/activator`. */
export function nameOf({ kind, metadata }: ObjectRef): string {
  return `${kind} ${metadata.namespace ? `${metadata.namespace}/` : ''}${metadata.name}`;
}

/** The object as it would be had it never had these annotations. */
export function withoutAnnotations(object: Manifest, keys: readonly string[]): Manifest {
  const { annotations = {}, ...metadata } = object.metadata;
  if (!keys.some((key) => key in annotations)) return object;
  const kept = Object.entries(annotations).filter(([key]) => !keys.includes(key));
  return {
    ...object,
    metadata: { ...(kept.length > 0 && { annotations: Object.fromEntries(kept) }), ...metadata },
  };
}

const WORKLOAD_KINDS = ['Deployment', 'DaemonSet', 'StatefulSet', 'ReplicaSet', 'Job'] as const;

export function podTemplateOf(object: Manifest): core.PodTemplateSpec | undefined {
  return WORKLOAD_KINDS.some((kind) => isKind(object, kind))
    ? (object as Typed<'Deployment'>).spec?.template
    : undefined;
}

/** A workload's containers, init containers included. */
export function containersOf(object: Manifest): core.Container[] {
  return allContainers(podTemplateOf(object)?.spec);
}

export function allContainers(pod: core.PodSpec | undefined): core.Container[] {
  return [...(pod?.initContainers ?? []), ...(pod?.containers ?? [])];
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Files for a synthesized folder, by path within it, with `/` between folders. */
export type Files = Readonly<Record<string, string>>;

export function isManifest(document: unknown): document is Manifest {
  return (
    isRecord(document) &&
    typeof document.apiVersion === 'string' &&
    typeof document.kind === 'string' &&
    isRecord(document.metadata) &&
    typeof (document.metadata.name ?? document.metadata.generateName) === 'string'
  );
}

export type WebhookConfiguration =
  Typed<'MutatingWebhookConfiguration'> | Typed<'ValidatingWebhookConfiguration'>;

export function isWebhookConfiguration(object: Manifest): object is WebhookConfiguration {
  return isKind(object, 'MutatingWebhookConfiguration') || isKind(object, 'ValidatingWebhookConfiguration');
}

/** `Kind`, or `Kind.group`. */
export function typeOf(object: Pick<ObjectRef, 'apiVersion' | 'kind'>): string {
  const group = groupOf(object);
  return group ? `${object.kind}.${group}` : object.kind;
}
