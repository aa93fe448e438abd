import { type Admit, admitAll } from './admission.js';
import { defaultResource, validateConfigMap, validateResource } from './knative-admission.js';

/** What one project's webhook pod does. */
export interface WebhookProgram {
  readonly manager: string;
  readonly paths: Readonly<Record<string, Admit>>;
  /** Knative's webhooks fill this Secret, and make their namespace the owner of their configurations. */
  readonly secret?: string;
  /** Changes an entry of one of its own configurations, beyond the caBundle. */
  readonly complete?: (webhook: any, isMutating: boolean) => void;
}

const SERVING_RESOURCES = [
  ['autoscaling.internal.knative.dev/v1alpha1', 'metrics', 'podautoscalers'],
  ['networking.internal.knative.dev/v1alpha1', 'certificates', 'ingresses', 'serverlessservices'],
  ['serving.knative.dev/v1', 'configurations', 'revisions', 'routes', 'services'],
  ['serving.knative.dev/v1beta1', 'domainmappings'],
];

const NOT_EXCLUDED = { key: 'webhooks.knative.dev/exclude', operator: 'DoesNotExist' };
const WRITES = ['CREATE', 'UPDATE'];

function knativeWebhook(secret: string, resources: string[][]): WebhookProgram {
  const rules = (operations: string[]) =>
    resources.flatMap(([apiVersion = '', ...plurals]) =>
      plurals.map((plural) => ({
        operations,
        apiGroups: apiVersion.split('/').slice(0, 1),
        apiVersions: apiVersion.split('/').slice(1),
        resources: [plural, `${plural}/status`],
        scope: '*',
      })),
    );
  return {
    manager: 'webhook',
    secret,
    paths: {
      '/defaulting': defaultResource,
      '/resource-validation': validateResource,
      '/config-validation': validateConfigMap,
    },
    complete(webhook, isMutating) {
      if (webhook.name.startsWith('config.')) {
        webhook.clientConfig.service.path = '/config-validation';
        webhook.rules = [
          {
            operations: WRITES,
            apiGroups: [''],
            apiVersions: ['v1'],
            resources: ['configmaps/*'],
            scope: 'Namespaced',
          },
        ];
        return;
      }
      webhook.clientConfig.service.path = isMutating ? '/defaulting' : '/resource-validation';
      webhook.rules = rules(isMutating ? WRITES : [...WRITES, 'DELETE']);
      const others = webhook.namespaceSelector?.matchExpressions?.filter(
        ({ key }: any) => !key.includes('knative.dev'),
      );
      webhook.namespaceSelector = { matchExpressions: [NOT_EXCLUDED, ...(others ?? [])] };
      if (isMutating) webhook.reinvocationPolicy = 'IfNeeded';
    },
  };
}

const injectSidecar: Admit = ({ object: { metadata, spec } }) => {
  // A gateway of Istio's Helm chart brings the container, and leaves its image open.
  for (const container of spec.containers) {
    if (container.image === 'auto') container.image = 'docker.io/istio/proxyv2';
  }
  const wish =
    metadata.labels?.['sidecar.istio.io/inject'] ?? metadata.annotations?.['sidecar.istio.io/inject'];
  if (
    wish === 'false' ||
    spec.hostNetwork ||
    [...spec.containers, ...(spec.initContainers ?? [])].some(({ name }) => name === 'istio-proxy')
  ) {
    return undefined;
  }
  const proxy = (name: string) => ({
    name,
    image: 'docker.io/istio/proxyv2',
    resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { cpu: '2', memory: '1Gi' } },
  });
  // As Istio 1.29 on Kubernetes 1.34: the sidecar is an init container that keeps running.
  (spec.initContainers ??= []).push(proxy('istio-init'), {
    ...proxy('istio-proxy'),
    restartPolicy: 'Always',
  });
  (metadata.labels ??= {})['security.istio.io/tlsMode'] = 'istio';
  (metadata.annotations ??= {})['sidecar.istio.io/status'] = JSON.stringify({
    initContainers: ['istio-init', 'istio-proxy'],
    containers: null,
    revision: 'default',
  });
  return undefined;
};

const validateIstio: Admit = ({ object: { kind, spec } }) =>
  kind === 'Gateway' && !spec?.servers?.length
    ? 'configuration is invalid: gateway must have at least one server'
    : undefined;

const EVENTING_RESOURCES = [
  ['eventing.knative.dev/v1', 'brokers', 'triggers'],
  ['sources.knative.dev/v1', 'pingsources'],
];

function eventingWebhook(): WebhookProgram {
  const program = knativeWebhook('eventing-webhook-certs', EVENTING_RESOURCES);
  const defaultBroker: Admit = ({ object: { kind, metadata } }) => {
    if (kind === 'Broker')
      (metadata.annotations ??= {})['eventing.knative.dev/broker.class'] ??= 'MTChannelBasedBroker';
    return undefined;
  };
  return {
    ...program,
    paths: { '/defaulting': defaultBroker, '/resource-validation': admitAll, '/config-validation': admitAll },
    // With no SinkBinding, that configuration gets no rules.
    complete: (webhook, isMutating) =>
      webhook.name.startsWith('sinkbindings.') || program.complete?.(webhook, isMutating),
  };
}

/** By the name of the Service that stands before the pods. */
export const WEBHOOK_PROGRAMS: Readonly<Record<string, WebhookProgram>> = {
  webhook: knativeWebhook('webhook-certs', SERVING_RESOURCES),
  'net-istio-webhook': knativeWebhook('net-istio-webhook-certs', [['apps/v1', 'deployments']]),
  'net-certmanager-webhook': knativeWebhook('net-certmanager-webhook-certs', []),
  'net-gateway-api-webhook': knativeWebhook('net-gateway-api-webhook-certs', []),
  'eventing-webhook': eventingWebhook(),
  'inmemorychannel-webhook': {
    ...knativeWebhook('inmemorychannel-webhook-certs', [['messaging.knative.dev/v1', 'inmemorychannels']]),
    manager: 'channel_controller',
  },
  istiod: {
    manager: 'pilot-discovery',
    paths: { '/inject': injectSidecar, '/validate': validateIstio },
    complete(webhook, isMutating) {
      if (!isMutating) webhook.failurePolicy = 'Fail';
    },
  },
  'cert-manager-webhook': {
    manager: 'cert-manager-cainjector',
    paths: { '/mutate': admitAll, '/validate': admitAll },
  },
};
