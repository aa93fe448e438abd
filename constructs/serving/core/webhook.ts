import { APPLICATION, NAME_LABEL } from '../../../core/markers.js';
import { POD_NAME, resources, SYSTEM_ENV } from '../../base/model/container.js';
import { ROLE_LABEL, type Part } from '../../base/model/part.js';
import { when } from '../../base/model/release.js';
import { Webhook, WEBHOOK_PORT, webhookEnv, webhookProbes } from '../../base/model/webhook.js';
import { OBSERVABILITY_SERVICE_PORTS, servicePort } from '../../base/model/workload.js';
import { CONFIGURED_COMPONENTS } from './configuration.js';
import { hasAvailabilityFixes, servingMetricsDomain } from './workloads.js';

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
