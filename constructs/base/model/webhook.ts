import { APPLICATION, NAME_LABEL } from '../../../core/markers.js';
import {
  containerPorts,
  envValue,
  kubeletRequest,
  METRICS_PORT,
  metricsDomain,
  OBSERVABILITY_PORTS,
  PROFILING_PORT,
  resources,
  SYSTEM_ENV,
} from './container.js';
import { k8s } from '../k8s.js';
import { ROLE_LABEL, type Part } from './part.js';
import type { Release } from './release.js';
import { servicePort, Workload, type ExposeProps, type WorkloadProps } from './workload.js';

export const WEBHOOK_PORT = 8443;

export interface WebhookProps extends Pick<WorkloadProps, 'name' | 'container' | 'spread' | 'pod'> {
  readonly service: ExposeProps;
}

type Admission = Pick<k8s.ValidatingWebhook, 'objectSelector' | 'timeoutSeconds'>;

/**
 * An admission webhook: its workload, its Service and the Secret for its certificate. The running
 * webhook fills in that Secret, and the rules and CA of its configurations.
 */
export class Webhook extends Workload {
  constructor(parent: Part, { service, container, ...props }: WebhookProps) {
    const ports = containerPorts({ ...OBSERVABILITY_PORTS, 'https-webhook': WEBHOOK_PORT });
    super(parent, { ...props, program: 'webhook', hasRole: true, container: { ports, ...container } });
    this.expose({ ...service, labels: { role: this.name, ...service.labels } });
    this.add(k8s.KubeSecret, `${this.name}-certs`, {});
  }

  validate(name: string, admission: Admission): this {
    const webhooks = [this.entry(name, admission)];
    this.addClusterScoped(k8s.KubeValidatingWebhookConfiguration, name, { webhooks });
    return this;
  }

  mutate(name: string, admission: Admission): this {
    const webhooks = [this.entry(name, admission)];
    this.addClusterScoped(k8s.KubeMutatingWebhookConfiguration, name, { webhooks });
    return this;
  }

  private entry(name: string, admission: Admission): k8s.ValidatingWebhook {
    return {
      name,
      admissionReviewVersions: ['v1', 'v1beta1'],
      clientConfig: { service: { name: this.name, namespace: this.namespace } },
      failurePolicy: 'Fail',
      sideEffects: 'None',
      ...admission,
    };
  }
}

export function webhookEnv(name: string): k8s.EnvVar[] {
  return [envValue('WEBHOOK_NAME', name), envValue('WEBHOOK_PORT', String(WEBHOOK_PORT))];
}

/** A long liveness delay gives a new pod the time to take over the old pod's Lease. */
export function webhookProbes(
  release: Release,
  { patient, readinessFailures }: { patient: boolean; readinessFailures?: number },
): Pick<k8s.Container, 'readinessProbe' | 'livenessProbe'> {
  const httpGet = { scheme: 'HTTPS', ...kubeletRequest(release, 'webhook', WEBHOOK_PORT) };
  return {
    readinessProbe: { httpGet, periodSeconds: 1, failureThreshold: readinessFailures },
    livenessProbe: { httpGet, periodSeconds: patient ? 10 : 1, failureThreshold: 6, initialDelaySeconds: 20 },
  };
}

/** The webhook of a net-* component. It validates that component's ConfigMaps for the API group `group`. */
export function netWebhook(part: Part, group: string, container: Partial<k8s.Container> = {}): Webhook {
  const { component } = part.release;
  const name = `${component}-webhook`;
  return new Webhook(part, {
    name,
    container: {
      resources: resources([20, 20], [200, 200]),
      env: [...SYSTEM_ENV, metricsDomain(component), ...webhookEnv(name)],
      ...container,
    },
    service: {
      ports: [
        servicePort('http-metrics', METRICS_PORT, 'metrics'),
        servicePort('http-profiling', PROFILING_PORT, 'profiling'),
        servicePort('https-webhook', 443, 'https-webhook'),
      ],
    },
  }).validate(`config.webhook.${group}.networking.internal.knative.dev`, {
    objectSelector: { matchLabels: { [NAME_LABEL]: APPLICATION, [ROLE_LABEL]: component } },
  });
}
