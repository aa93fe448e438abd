import * as z from 'zod';

/** The Knative Operator's API, v1beta1, as of its release 1.23. Kubernetes' own structures pass as they are. */

/* eslint-disable @typescript-eslint/explicit-function-return-type -- zod's generic types cannot be restated */
const some = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();
const named = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.array(some(shape).extend({ name: z.string() }));
const byContainer = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.array(some(shape).extend({ container: z.string() }));
/* eslint-enable @typescript-eslint/explicit-function-return-type */

const text = z.union([z.string(), z.number(), z.boolean()], 'expected text').transform(String);
const texts = z.record(z.string(), text);
const count = z.preprocess(
  (value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value),
  z.int().min(0),
);
const share = z.union([count, z.string()], 'expected a number or a percentage');
const anyMap = z.record(z.string(), z.unknown());
const enabled = z.boolean();
const option = some({ enabled });

const resources = byContainer({ requests: texts, limits: texts });
const probes = byContainer({
  initialDelaySeconds: count,
  timeoutSeconds: count,
  periodSeconds: count,
  successThreshold: count,
  failureThreshold: count,
  terminationGracePeriodSeconds: count,
});

const workloads = named({
  labels: texts,
  annotations: texts,
  replicas: count,
  nodeSelector: texts,
  topologySpreadConstraints: z.array(anyMap),
  tolerations: z.array(anyMap),
  affinity: anyMap,
  resources,
  env: byContainer({ envVars: named({ value: text, valueFrom: anyMap }) }),
  readinessProbes: probes,
  livenessProbes: probes,
  hostNetwork: z.boolean(),
});

const manifests = z.array(some({ URL: z.string() }));

const common = some({
  version: z.union([z.string(), z.number()], 'expected text'),
  config: z.record(z.string(), texts),
  registry: some({ default: z.string(), override: texts, imagePullSecrets: named({}) }),
  resources,
  deployments: workloads,
  workloads,
  namespace: some({ labels: texts, annotations: texts }),
  services: named({ labels: texts, annotations: texts, selector: texts }),
  manifests,
  additionalManifests: manifests,
  'high-availability': some({ replicas: count }),
  podDisruptionBudgets: named({ minAvailable: share, maxUnavailable: share }),
  clusterProfileRef: anyMap,
});

const gateway = some({ selector: texts, servers: z.array(anyMap) });

export const servingSpec = common.extend(
  some({
    'controller-custom-certs': some({ type: z.enum(['ConfigMap', 'Secret', '']), name: z.string() }),
    ingress: some({
      istio: some({ enabled, 'knative-ingress-gateway': gateway, 'knative-local-gateway': gateway }),
      kourier: some({
        enabled,
        'service-type': z.string(),
        'service-load-balancer-ip': z.string(),
        'http-port': count,
        'https-port': count,
        'bootstrap-configmap': z.string(),
      }),
      contour: option,
      'gateway-api': option,
    }),
    security: some({ securityGuard: option }),
  }).shape,
);

export const eventingSpec = common.extend(
  some({
    defaultBrokerClass: z.string(),
    sinkBindingSelectionMode: z.string(),
    source: z.record(z.string(), option),
  }).shape,
);

export type CommonSpec = z.output<typeof common>;
export type ServingSpec = z.output<typeof servingSpec>;
export type EventingSpec = z.output<typeof eventingSpec>;
export type WorkloadOverride = z.output<typeof workloads>[number];

/** Fields that the API has, and that the Operator itself never reads. */
export const UNUSED_FIELD =
  /^((workloads|deployments)\.\d+\.(version|volumeMounts)|podDisruptionBudgets\.\d+\.(selector|unhealthyPodEvictionPolicy)|(.*\.)?resources\.\d+\.claims)$/;
