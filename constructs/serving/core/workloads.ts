import type { Manifest } from '../../../core/manifest.js';
import { APPLICATION, NAME_LABEL } from '../../../core/markers.js';
import type { k8s } from '../../base/k8s.js';
import {
  containerPorts,
  envValue,
  healthEndpoints,
  kubeletRequest,
  metricsDomain,
  OBSERVABILITY_PORTS,
  POD_IP,
  POD_NAME,
  resources,
  SYSTEM_ENV,
} from '../../base/model/container.js';
import { ROLE_LABEL, type Part } from '../../base/model/part.js';
import { when, type Release } from '../../base/model/release.js';
import { Webhook, WEBHOOK_PORT, webhookEnv, webhookProbes } from '../../base/model/webhook.js';
import { OBSERVABILITY_SERVICE_PORTS, servicePort, surgeFirst, Workload } from '../../base/model/workload.js';
import { CONFIGURED_COMPONENTS } from './configuration.js';

export const HPA_AUTOSCALER = 'autoscaler-hpa';

export function isOfHpa({ metadata }: Manifest): boolean {
  return metadata.labels?.[ROLE_LABEL] === HPA_AUTOSCALER;
}

/** Serving's programs stopped taking this variable with 1.20. */
export function servingMetricsDomain(release: Release, path: 'serving' | 'internal/serving'): k8s.EnvVar[] {
  return when(release.before('1.20'), metricsDomain(path));
}

/** Two fixes, the activator's spreading and the webhook's patience, went into 1.13.2 and missed 1.14.0. */
function hasAvailabilityFixes(release: Release): boolean {
  return release.since('1.13.2') && release.version !== '1.14.0';
}

export function addActivator(serving: Part): void {
  const { release } = serving;
  const name = 'activator';
  const ports = { http1: 8012, h2c: 8013 };
  const httpGet = kubeletRequest(release, name, ports.http1);
  new Workload(serving.component(name), {
    name,
    hasRole: true,
    spread: hasAvailabilityFixes(release),
    pod: { serviceAccountName: name, terminationGracePeriodSeconds: 600 },
    container: {
      resources: resources([300, 60], [1000, 600]),
      env: [
        envValue('GOGC', '500'),
        POD_NAME,
        POD_IP,
        ...SYSTEM_ENV,
        ...servingMetricsDomain(release, 'internal/serving'),
      ],
      ports: containerPorts({ ...OBSERVABILITY_PORTS, ...ports }),
      readinessProbe: { httpGet, periodSeconds: 5, failureThreshold: 5 },
      livenessProbe: { httpGet, periodSeconds: 10, failureThreshold: 12, initialDelaySeconds: 15 },
    },
  })
    .autoscale(20)
    .expose({
      name: 'activator-service',
      labels: { app: name },
      type: 'ClusterIP',
      ports: [
        ...OBSERVABILITY_SERVICE_PORTS,
        servicePort('http', 80, ports.http1),
        servicePort('http2', 81, ports.h2c),
        servicePort('https', 443, 8112),
      ],
    });
}

export function addAutoscaler(serving: Part): void {
  const { release } = serving;
  const name = 'autoscaler';
  const websocket = 8080;
  const httpGet = kubeletRequest(release, name, websocket);
  new Workload(serving.component(name), {
    name,
    spread: true,
    deployment: { replicas: 1, strategy: surgeFirst() },
    container: {
      resources: resources([100, 100], [1000, 1000]),
      env: [POD_NAME, POD_IP, ...SYSTEM_ENV, ...servingMetricsDomain(release, 'serving')],
      ports: containerPorts({ ...OBSERVABILITY_PORTS, websocket }),
      readinessProbe: { httpGet },
      livenessProbe: { httpGet, failureThreshold: 6 },
    },
  }).expose({
    labels: { app: name },
    ports: [...OBSERVABILITY_SERVICE_PORTS, servicePort('http', websocket)],
  });
}

export function addController(serving: Part): void {
  const name = 'controller';
  new Workload(serving.component(name), {
    name,
    spread: true,
    container: {
      resources: resources([100, 100], [1000, 1000]),
      env: [POD_NAME, ...SYSTEM_ENV, ...servingMetricsDomain(serving.release, 'internal/serving')],
      ...healthEndpoints(),
    },
  }).expose({ labels: { app: name }, ports: OBSERVABILITY_SERVICE_PORTS });
}

export function addWebhook(serving: Part): void {
  const { release } = serving;
  const name = 'webhook';
  const timeoutSeconds = 10;
  const components = [...CONFIGURED_COMPONENTS, ...when(release.since('1.15'), 'net-certmanager')];
  const matchExpressions = [
    { key: NAME_LABEL, operator: 'In', values: [APPLICATION] },
    { key: ROLE_LABEL, operator: 'In', values: components },
  ];
  new Webhook(serving.component(name), {
    name,
    spread: true,
    pod: { terminationGracePeriodSeconds: 300 },
    container: {
      resources: resources([100, 100], [500, 500]),
      env: [
        POD_NAME,
        ...SYSTEM_ENV,
        ...webhookEnv(name),
        ...servingMetricsDomain(release, 'internal/serving'),
      ],
      ...webhookProbes(release, { patient: hasAvailabilityFixes(release) }),
    },
    service: {
      labels: release.since('1.12') ? { app: name } : {},
      selector: { app: name, role: name },
      ports: [...OBSERVABILITY_SERVICE_PORTS, servicePort('https-webhook', 443, WEBHOOK_PORT)],
    },
  })
    .autoscale(5)
    .validate('config.webhook.serving.knative.dev', { timeoutSeconds, objectSelector: { matchExpressions } })
    .mutate('webhook.serving.knative.dev', { timeoutSeconds })
    .validate('validation.webhook.serving.knative.dev', { timeoutSeconds });
}
