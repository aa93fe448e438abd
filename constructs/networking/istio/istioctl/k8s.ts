import type { GatewayServiceConfig } from '../../../../config/types.js';
import { podTemplateOf } from '../../../../core/manifest.js';
import { configureGatewayService } from '../../../base/edit/gateway-service.js';
import { mergeResources } from '../../../base/edit/resources.js';
import type { Outline } from './outline.js';
import { needsAffinityOverlay, needsTolerationsOverlay, overlaysFor, type Rendering } from './overlays.js';

/** The `k8s` block of a component. istioctl merges each field into what its charts render. */
export function k8sBlock(outline: Outline, rendering: Rendering): Record<string, unknown> {
  const { name, settings, deployment, container, range, isScaled, budget } = outline;
  const pod = podTemplateOf(deployment)?.spec;
  return {
    hpaSpec: isScaled
      ? { ...range, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name } }
      : undefined,
    resources: settings.resources && mergeResources(undefined, settings.resources),
    strategy: settings.rollout && { rollingUpdate: deployment.spec?.strategy?.rollingUpdate },
    podDisruptionBudget: budget,
    readinessProbe: settings.probes?.readiness && container.readinessProbe,
    env: container.env,
    nodeSelector: pod?.nodeSelector,
    tolerations: needsTolerationsOverlay(outline, rendering) ? undefined : pod?.tolerations,
    affinity: needsAffinityOverlay(outline, rendering) ? undefined : pod?.affinity,
    priorityClassName: pod?.priorityClassName,
    podAnnotations: settings.annotations,
    overlays: overlaysFor(outline, rendering),
  };
}

/** A list of ports replaces the chart's own, so all three are restated. */
export function serviceFields(name: string, settings: GatewayServiceConfig): Record<string, unknown> {
  const ports = [
    { name: 'status-port', port: 15021, targetPort: 15021, protocol: 'TCP' },
    { name: 'http2', port: 80, targetPort: 8080, protocol: 'TCP' },
    { name: 'https', port: 443, targetPort: 8443, protocol: 'TCP' },
  ];
  const service = { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec: { ports } };
  configureGatewayService(service, settings);
  return { service: service.spec, serviceAnnotations: settings.annotations };
}
