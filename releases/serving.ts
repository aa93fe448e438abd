import { atLeast } from './version.js';

const CRDS = {
  'serving.knative.dev': ['services', 'configurations', 'routes', 'revisions', 'domainmappings'],
  'networking.internal.knative.dev': [
    'certificates',
    'clusterdomainclaims',
    'ingresses',
    'serverlessservices',
  ],
  'autoscaling.internal.knative.dev': ['metrics', 'podautoscalers'],
  'caching.internal.knative.dev': ['images'],
};

/** What Serving's programs look for by name, so that no other object refers to it. */
export const SERVING_PARTS = {
  CustomResourceDefinition: Object.entries(CRDS).flatMap(([group, names]) =>
    names.map((name) => `${name}.${group}`),
  ),
  // The role reaches the controller by aggregation.
  ClusterRole: ['knative-serving-core'],
  ClusterRoleBinding: ['knative-serving-controller-admin'],
  MutatingWebhookConfiguration: ['webhook.serving.knative.dev'],
  ValidatingWebhookConfiguration: ['validation.webhook.serving.knative.dev'],
} as const;

export const SERVING_SERVICES = ['activator-service', 'autoscaler', 'webhook'];

/** The ConfigMaps without which one of a release's programs does not start. */
export function watchedConfigMaps(version: string): string[] {
  return [
    ...[
      'autoscaler',
      'defaults',
      'deployment',
      'domain',
      'features',
      'gc',
      'logging',
      'network',
      'observability',
    ],
    ...(atLeast(version, '1.19') ? [] : ['tracing']),
    ...(atLeast(version, '1.15') ? ['certmanager'] : []),
  ].map((name) => `config-${name}`);
}
