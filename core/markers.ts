import { GATEWAY_API_GROUP } from '../releases/providers/gateway-api.js';
import type { ProviderComponent } from '../releases/providers/index.js';
import type { ControlledWorkload } from '../releases/third-parties/descriptor.js';
import { DEPENDENCIES, thirdPartyNamed, type ThirdPartyName } from '../releases/third-parties/index.js';
import { groupOf, isKind, ofKind, type Manifest } from './manifest.js';

/** Our field manager, and the value of the managed-by label. */
export const MANAGER = 'cdk8s-knative';

/** The value of the name label on Knative's own objects. */
export const APPLICATION = 'knative-serving';

export const MANAGED_BY_LABEL = 'app.kubernetes.io/managed-by';
export const NAME_LABEL = 'app.kubernetes.io/name';
export const VERSION_LABEL = 'app.kubernetes.io/version';
export const REVISION_LABEL = 'serving.knative.dev/revision';
export const COMPONENT_LABEL = 'cdk8s-knative/component';
export const PHASE_LABEL = 'cdk8s-knative/phase';

/** Marks an object that belongs to its users, such as their namespace: it is created if missing, and never deleted. */
export const SHARED_ANNOTATION = 'cdk8s-knative/shared';

/** Names who applied an object that has no component label: a folder of apps, or the install for your own charts. */
export const OWNER_ANNOTATION = 'cdk8s-knative/owner';
export const INSTALL_OWNER = 'the install';

/** Carries the plan in the output of a CDK8s app that uses the library, which has no plan file. */
export const PLAN_ANNOTATION = 'cdk8s-knative/plan';

/** Likewise, on a single component: its registry settings, and the sources of its images. */
export const REGISTRY_ANNOTATION = 'cdk8s-knative/registry';

export type { ThirdPartyName };

export type ComponentName =
  | 'serving-crds'
  | 'serving-core'
  | 'serving-hpa'
  | 'post-install'
  | 'net-certmanager'
  | 'net-http01'
  | 'mesh'
  | 'tls'
  | 'guardrails'
  | 'manifests'
  | 'network-policies'
  | 'monitoring'
  | ProviderComponent
  | ThirdPartyName;

/** The order of an install. Each phase needs only those before it. */
export const PHASES = [
  'crds',
  // Injection labels must be in place before any pod is created.
  'namespaces',
  // Other projects' software: istiod must be ready before a pod that it injects.
  'dependencies',
  // ConfigMaps come before the webhook configurations, which would block them until the webhook runs.
  'config',
  'workloads',
  // Custom resources, which a webhook may have to admit.
  'resources',
  'jobs',
  // The objects of a user's own charts.
  'apps',
] as const;
export type Phase = (typeof PHASES)[number];

export function componentOf(object: Manifest): ComponentName | undefined {
  return object.metadata.labels?.[COMPONENT_LABEL] as ComponentName | undefined;
}

/** True for an object of an install, ours or from the official files. */
export function isPartOfKnative(object: Manifest): boolean {
  const application = object.metadata.labels?.[NAME_LABEL] ?? '';
  return componentOf(object) !== undefined || [APPLICATION, 'knative-eventing'].includes(application);
}

export function isThirdParty(component: string | undefined): component is ThirdPartyName {
  return thirdPartyNamed(component) !== undefined;
}

/** True for a third party that is not Eventing, and so must run before Knative starts. */
export function isDependency(component: string | undefined): component is ThirdPartyName {
  return DEPENDENCIES.some(({ name }) => name === component);
}

/** The facts of a Deployment that its software's own controller scales. */
export function controlledWorkload(object: Manifest): ControlledWorkload | undefined {
  const all = isKind(object, 'Deployment') ? thirdPartyNamed(componentOf(object))?.controlledWorkloads : [];
  return all?.find(({ name }) => name === object.metadata.name);
}

/** True for one of the user's own objects, from the key `manifests`. */
export function isFromManifests(object: Manifest): boolean {
  return componentOf(object) === 'manifests';
}

/** True for an object that a user wrote: in `manifests`, in a chart of their own, or in a folder of apps. */
export function isUsersOwn(object: Manifest): boolean {
  return isFromManifests(object) || !componentOf(object);
}

/** True for a label or an annotation that Helm or the Knative Operator keeps for itself. */
export function isBookkeeping(key: string): boolean {
  return /^(manifestival$|(meta\.)?helm\.sh\/)/.test(key);
}

export function isShared(object: Manifest): boolean {
  return object.metadata.annotations?.[SHARED_ANNOTATION] === 'true';
}

/** The names of the Namespaces that ask for Istio's sidecar. */
export function labelledForInjection(objects: readonly Manifest[]): string[] {
  return ofKind(objects, 'Namespace')
    .filter(
      ({ metadata: { labels } }) => labels?.['istio-injection'] === 'enabled' || labels?.['istio.io/rev'],
    )
    .map(({ metadata }) => metadata.name);
}

const WORKLOAD_PHASE_KINDS = new Set([
  'Deployment',
  'DaemonSet',
  'StatefulSet',
  'HorizontalPodAutoscaler',
  'PodDisruptionBudget',
  'MutatingWebhookConfiguration',
  'ValidatingWebhookConfiguration',
]);

/** Custom resources of the platform, without which a pod does not start. */
const NEEDED_BY_PODS = new Set(['NetworkAttachmentDefinition', 'SecurityContextConstraints']);

/** The phase that an object's label names, or else the one that its kind and component call for. */
export function phaseOf(object: Manifest): Phase {
  const labelled = PHASES.find((phase) => phase === object.metadata.labels?.[PHASE_LABEL]);
  if (labelled) return labelled;
  if (isKind(object, 'CustomResourceDefinition')) return 'crds';
  if (isKind(object, 'Namespace')) return 'namespaces';

  const component = componentOf(object);
  if (!component) return 'apps';
  if (component === 'post-install') return 'jobs';
  // Under default-deny no pod starts without them, istiod included.
  if (component === 'network-policies') return 'dependencies';
  // The mTLS policy must hold before the first injected pod starts.
  if (component === 'mesh') return 'config';
  if (isCustomResource(object) && !NEEDED_BY_PODS.has(object.kind)) return 'resources';
  if (isDependency(component)) return 'dependencies';
  return WORKLOAD_PHASE_KINDS.has(object.kind) ? 'workloads' : 'config';
}

/** The objects by phase. Within a phase they keep their order. */
export function inPhaseOrder(objects: readonly Manifest[]): Manifest[] {
  return objects.toSorted((a, b) => PHASES.indexOf(phaseOf(a)) - PHASES.indexOf(phaseOf(b)));
}

export function isCustomResource(object: Manifest): boolean {
  const group = groupOf(object);
  return group.includes('.') && (!group.endsWith('.k8s.io') || group === GATEWAY_API_GROUP);
}
