import type { Container, Toleration } from 'kubernetes-types/core/v1.js';
import type { KnativeConfig, WorkloadConfig } from '../../../../config/types.js';
import { ofKind, type Typed } from '../../../../core/manifest.js';
import type { Problem } from '../../../../core/problem.js';
import type { IstioSettings } from '../../../../core/settings.js';
import { ISTIOD } from '../../../../releases/third-parties/istio.js';
import { atLeast } from '../../../../releases/version.js';
import { configureWorkloads } from '../../../base/workloads/index.js';
import { settingsFor } from '../../../base/workloads/settings.js';
import { offerLiveness } from '../manifest/adapt.js';
import { GATEWAY_LABELS, PROXY_RESOURCES } from '../manifest/values.js';

const CHART_RANGE = { minReplicas: 1, maxReplicas: 5 };

/** istiod takes this taint off a node once the CNI plugin runs there, so it must be able to start on one. */
const ISTIOD_TOLERATIONS = [{ key: 'cni.istio.io/not-ready', operator: 'Exists' }];

/**
 * The few parts of a workload of Istio's charts that settings build on, with the settings applied.
 * So `workloads` means the same, and is refused for the same causes, whoever renders the objects.
 */
export interface Outline {
  readonly name: string;
  readonly settings: WorkloadConfig;
  readonly deployment: Typed<'Deployment'>;
  readonly container: Container;
  readonly range: typeof CHART_RANGE;
  readonly isScaled: boolean;
  readonly budget?: { readonly minAvailable?: number | string; readonly maxUnavailable?: number | string };
  readonly problems: readonly Problem[];
}

export function outlinesOf(
  config: KnativeConfig,
  { gateway, version }: IstioSettings,
): { istiod: Outline; gateway: Outline } {
  const discovery = {
    name: 'discovery',
    resources: { requests: { cpu: '500m', memory: '2048Mi' } },
    readinessProbe: { httpGet: { path: '/ready', port: 8080 } },
  };
  const proxy = {
    name: 'istio-proxy',
    resources: PROXY_RESOURCES,
    readinessProbe: { httpGet: { path: '/healthz/ready', port: 15021 } },
  };
  const outlines = {
    istiod: outline(
      config,
      ISTIOD,
      { istio: 'pilot' },
      discovery,
      atLeast(version, '1.22') ? ISTIOD_TOLERATIONS : [],
    ),
    gateway: outline(config, gateway.service, { ...GATEWAY_LABELS, ...gateway.selector }, proxy),
  };
  if (!outlines.istiod.budget && !outlines.gateway.budget) return outlines;
  // The charts render budgets for both or for neither, and their own would block a drain.
  const withBudget = (each: Outline): Outline => ({ ...each, budget: each.budget ?? { maxUnavailable: 1 } });
  return { istiod: withBudget(outlines.istiod), gateway: withBudget(outlines.gateway) };
}

function outline(
  config: KnativeConfig,
  name: string,
  matchLabels: Record<string, string>,
  container: Container,
  published: readonly Toleration[] = [],
): Outline {
  const settings = settingsFor(config.workloads, name);
  // A list in the IstioOperator replaces the chart's, so the chart's own are restated only beside ours.
  const tolerations = settings.tolerations && [...published];
  const deployment: Typed<'Deployment'> = {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: {
      selector: { matchLabels },
      strategy: { rollingUpdate: { maxSurge: '100%', maxUnavailable: '25%' } },
      template: { spec: { containers: [container], tolerations } },
    },
  };
  const spec = { ...CHART_RANGE, scaleTargetRef: { kind: 'Deployment', name } };
  const objects = [
    deployment,
    { apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscaler', metadata: { name }, spec },
  ];
  offerLiveness(objects, config.workloads);
  const problems = configureWorkloads(objects, config);

  const { minReplicas, maxReplicas } = spec;
  const { minAvailable, maxUnavailable } = ofKind(objects, 'PodDisruptionBudget')[0]?.spec ?? {};
  return {
    name,
    settings,
    deployment,
    container,
    range: { minReplicas, maxReplicas },
    isScaled: minReplicas !== CHART_RANGE.minReplicas || maxReplicas !== CHART_RANGE.maxReplicas,
    budget: (minAvailable ?? maxUnavailable) === undefined ? undefined : { minAvailable, maxUnavailable },
    problems,
  };
}
