import type { GatewayServiceConfig } from '../../../../config/types.js';
import { podTemplateOf } from '../../../../core/manifest.js';
import { ISTIO_GATEWAY_PORTS } from '../../../../releases/third-parties/istio.js';
import { atLeast } from '../../../../releases/version.js';
import { configureGatewayService } from '../../../base/edit/gateway-service.js';
import { mergeResources } from '../../../base/edit/resources.js';
import type { Outline } from './outline.js';

/** The `k8s` block of a component. istioctl merges each field into what its charts render. */
export function k8sBlock(
  outline: Outline,
  rendering: Rendering,
  service?: GatewayServiceConfig,
): Record<string, unknown> {
  const { name, settings, deployment, container, range, isScaled, budget } = outline;
  const pod = podTemplateOf(deployment)?.spec;
  return {
    ...(service && serviceFields(name, service)),
    hpaSpec: isScaled
      ? { ...range, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name } }
      : undefined,
    resources: settings.resources && mergeResources(undefined, settings.resources),
    strategy: settings.rollout && { rollingUpdate: deployment.spec?.strategy?.rollingUpdate },
    podDisruptionBudget: budget,
    readinessProbe: settings.probes?.readiness && container.readinessProbe,
    // An overlay fills in a reference, which the API's own types before 1.24 spell in another way.
    env: container.env?.map(({ name, value }) => ({ name, value })),
    nodeSelector: pod?.nodeSelector,
    tolerations: needsTolerationsOverlay(outline, rendering) ? undefined : pod?.tolerations,
    affinity: needsAffinityOverlay(outline, rendering) ? undefined : pod?.affinity,
    priorityClassName: pod?.priorityClassName,
    podAnnotations: settings.annotations,
    overlays: overlaysFor(outline, rendering, service),
  };
}

/** A list of ports replaces the chart's own, so all three are restated. */
function serviceFields(name: string, settings: GatewayServiceConfig): Record<string, unknown> {
  const ports = ISTIO_GATEWAY_PORTS.map((port) => ({ ...port }));
  const service = { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec: { ports } };
  const { loadBalancerClass, ipFamilyPolicy, ...ownFields } = settings;
  configureGatewayService(service, ownFields);
  return { service: service.spec, serviceAnnotations: settings.annotations };
}

/** The API has no field for a Service's labels, and before 1.24 none for these two. */
function servicePatches({
  labels = {},
  loadBalancerClass,
  ipFamilyPolicy,
}: GatewayServiceConfig): PathValue[] {
  return [...set('metadata.labels', labels), ...set('spec', { loadBalancerClass, ipFamilyPolicy })];
}

export interface Rendering {
  /** Istio's version. */
  readonly version: string;
  readonly isOpenShift: boolean;
  /** Set when the workload's image is not the one that the chart would choose. */
  readonly image?: string;
}

/** Sets a field of a rendered object, or removes it when there is no value. */
interface PathValue {
  readonly path: string;
  readonly value?: unknown;
}

interface Overlay {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly patches: readonly PathValue[];
}

const POD = 'spec.template.spec';

// The charts take these from the container's limits, and a variable cannot have a value as well.
const DERIVED_VARIABLES = ['GOMAXPROCS', 'GOMEMLIMIT', 'ISTIO_CPU_LIMIT'];

/** What the IstioOperator has no field for. Of several overlays for one object, old istioctls keep only the last. */
function overlaysFor(outline: Outline, rendering: Rendering, service: GatewayServiceConfig = {}): Overlay[] {
  const { name } = outline;
  const deploymentPatches = [
    ...podPatches(outline, rendering),
    ...containerPatches(outline, rendering),
    ...metadataPatches(outline),
    ...fixedIdPatches(outline, rendering),
  ];
  return [
    { apiVersion: 'apps/v1', kind: 'Deployment', name, patches: deploymentPatches },
    {
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      name,
      patches: budgetPatches(outline, rendering),
    },
    { apiVersion: 'v1', kind: 'Service', name, patches: servicePatches(service) },
  ].filter(({ patches }) => patches.length > 0);
}

/** Before 1.24 the API has its own copy of Kubernetes' types, and refuses the fields that the copy lacks. */
function needsAffinityOverlay({ settings }: Outline, { version }: Rendering): boolean {
  const isNewer = /"(namespaceSelector|(mis)?matchLabelKeys)":/.test(JSON.stringify(settings.affinity ?? {}));
  return isNewer && !atLeast(version, '1.24');
}

/** Before 1.23 that copy reads `tolerationSeconds: 0`, which evicts at once, as no value, which never does. */
function needsTolerationsOverlay({ deployment }: Outline, { version }: Rendering): boolean {
  const { tolerations = [] } = podTemplateOf(deployment)?.spec ?? {};
  return tolerations.some(({ tolerationSeconds }) => tolerationSeconds === 0) && !atLeast(version, '1.23');
}

function podPatches(outline: Outline, rendering: Rendering): PathValue[] {
  const { affinity, tolerations, topologySpreadConstraints, hostNetwork, dnsPolicy } =
    podTemplateOf(outline.deployment)?.spec ?? {};
  return set(POD, {
    affinity: needsAffinityOverlay(outline, rendering) ? affinity : undefined,
    tolerations: needsTolerationsOverlay(outline, rendering) ? tolerations : undefined,
    topologySpreadConstraints,
    hostNetwork,
    dnsPolicy,
  });
}

function containerPatches({ container, settings }: Outline, { image }: Rendering): PathValue[] {
  const path = containerPath(container.name);
  const { livenessProbe, startupProbe } = container;
  return [
    ...set(path, { image, livenessProbe, startupProbe }),
    // Before 1.24 a zero in the field reads as no value.
    ...(settings.probes?.readiness?.initialDelaySeconds === 0
      ? set(`${path}.readinessProbe`, { initialDelaySeconds: 0 })
      : []),
    ...DERIVED_VARIABLES.filter((name) => typeof settings.env?.[name] === 'string').map((name) => ({
      path: `${path}.env.[name:${name}].valueFrom`,
    })),
    ...(container.env ?? [])
      .filter(({ valueFrom }) => valueFrom)
      .map((value) => ({ path: `${path}.env.[name:${value.name}]`, value })),
  ];
}

function metadataPatches({ settings: { labels = {}, annotations } }: Outline): PathValue[] {
  return [
    ...set('metadata.labels', labels),
    ...set('spec.template.metadata.labels', labels),
    // As one map, because istioctl reads a lone text that holds ": " as YAML.
    ...set('metadata', { annotations }),
  ];
}

/** From 1.20 the charts leave the ids out on OpenShift themselves. */
function fixedIdPatches({ container }: Outline, { version, isOpenShift }: Rendering): PathValue[] {
  if (!isOpenShift || atLeast(version, '1.20')) return [];
  return [
    ...['runAsUser', 'runAsGroup', 'fsGroup'].map((id) => `${POD}.securityContext.${id}`),
    ...['runAsUser', 'runAsGroup'].map((id) => `${containerPath(container.name)}.securityContext.${id}`),
  ].map((path) => ({ path }));
}

/** Only from 1.25 does a maximum always displace the chart's minimum, and a budget with both is refused. */
function budgetPatches({ budget }: Outline, { version }: Rendering): PathValue[] {
  if (budget?.maxUnavailable === undefined || atLeast(version, '1.25')) return [];
  return [{ path: 'spec.minAvailable' }, ...set('spec', { maxUnavailable: budget.maxUnavailable })];
}

function containerPath(name: string): string {
  return `${POD}.containers.[name:${name}]`;
}

function set(parent: string, fields: Readonly<Record<string, unknown>>): PathValue[] {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([field, value]) => ({ path: `${parent}.${field.replaceAll('.', '\\.')}`, value }));
}
