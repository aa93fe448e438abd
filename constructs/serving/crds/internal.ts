import { column, readyColumns, status, storedVersion, type ApiGroup, type Resource } from './definition.js';
import { localReference } from './revision-spec.js';
import {
  atomic,
  boolean,
  int32,
  int64,
  integer,
  intOrString,
  list,
  mapOf,
  object,
  string,
  strings,
  type Fields,
  type Schema,
  type Since,
} from './schema.js';

const NETWORKING: ApiGroup = {
  name: 'networking.internal.knative.dev',
  categories: ['knative-internal', 'networking'],
  labels: { 'app.kubernetes.io/component': 'networking' },
};

const backend = (): Fields => ({ ...strings('serviceName', 'serviceNamespace'), servicePort: intOrString() });

/** The resources through which Serving directs its networking layer, its autoscalers and image caches. */
export function internalResources(since: Since): Resource[] {
  const networking = [certificate(), clusterDomainClaim(), ingress(), serverlessService()];
  return [...networking, metric(), podAutoscaler(), image(since)];
}

function certificate(): Resource {
  const version = storedVersion('v1alpha1', {
    columns: readyColumns('"'),
    spec: object({ dnsNames: list(string()), ...strings('domain', 'secretName') }, 'dnsNames', 'secretName'),
    status: status({
      http01Challenges: list(object({ url: string(), ...backend() })),
      notAfter: { ...string(), format: 'date-time' },
    }),
  });
  return { group: NETWORKING, kind: 'Certificate', shortNames: ['kcert'], versions: [version] };
}

function clusterDomainClaim(): Resource {
  const version = storedVersion('v1alpha1', { spec: object(strings('namespace'), 'namespace') });
  return {
    group: NETWORKING,
    kind: 'ClusterDomainClaim',
    shortNames: ['cdc'],
    scope: 'Cluster',
    versions: [version],
  };
}

function ingress(): Resource {
  const loadBalancer = (): Schema =>
    object({ ingress: list(object({ ...strings('domain', 'domainInternal', 'ip'), meshOnly: boolean() })) });
  const http = object({ paths: list(ingressPath()) }, 'paths');
  const version = storedVersion('v1alpha1', {
    columns: readyColumns(),
    spec: object({
      httpOption: string(),
      rules: list(object({ hosts: list(string()), visibility: string(), http })),
      tls: list(object({ hosts: list(string()), ...strings('secretName', 'secretNamespace') })),
    }),
    status: status({ privateLoadBalancer: loadBalancer(), publicLoadBalancer: loadBalancer() }),
  });
  return { group: NETWORKING, kind: 'Ingress', shortNames: ['kingress', 'king'], versions: [version] };
}

function ingressPath(): Schema {
  const split = { ...backend(), percent: integer(), appendHeaders: mapOf(string()) };
  const fields = {
    ...strings('path', 'rewriteHost'),
    headers: mapOf(object(strings('exact'), 'exact')),
    appendHeaders: mapOf(string()),
    splits: list(object(split, ...Object.keys(backend()))),
  };
  return object(fields, 'splits');
}

function serverlessService(): Resource {
  const objectRef = atomic(
    object(strings('apiVersion', 'kind', 'namespace', 'name', 'uid', 'resourceVersion', 'fieldPath')),
  );
  const spec = { ...strings('mode', 'protocolType'), numActivators: int32(), objectRef };
  const version = storedVersion('v1alpha1', {
    columns: [
      column('Mode', '.spec.mode'),
      column('Activators', '.spec.numActivators', 'integer'),
      column('ServiceName', '.status.serviceName'),
      column('PrivateServiceName', '.status.privateServiceName'),
      ...readyColumns(),
    ],
    spec: object(spec, 'objectRef', 'protocolType'),
    status: status(strings('serviceName', 'privateServiceName')),
  });
  return { group: NETWORKING, kind: 'ServerlessService', shortNames: ['sks'], versions: [version] };
}

const AUTOSCALING: ApiGroup = {
  name: 'autoscaling.internal.knative.dev',
  categories: ['knative-internal', 'autoscaling'],
};

function metric(): Resource {
  const spec = { panicWindow: int64(), scrapeTarget: string(), stableWindow: int64() };
  const version = storedVersion('v1alpha1', {
    columns: readyColumns(),
    spec: object(spec, ...Object.keys(spec)),
    status: status(),
  });
  return { group: AUTOSCALING, kind: 'Metric', versions: [version] };
}

function podAutoscaler(): Resource {
  const spec = {
    ...strings('protocolType', 'reachability'),
    containerConcurrency: int64(),
    scaleTargetRef: atomic(object(strings('apiVersion', 'kind', 'name'))),
  };
  const services = ['metricsServiceName', 'serviceName'];
  const version = storedVersion('v1alpha1', {
    columns: [
      column('DesiredScale', '.status.desiredScale', 'integer'),
      column('ActualScale', '.status.actualScale', 'integer'),
      ...readyColumns(),
    ],
    spec: object(spec, 'protocolType', 'scaleTargetRef'),
    status: status({ ...strings(...services), desiredScale: int32(), actualScale: int32() }, ...services),
  });
  return { group: AUTOSCALING, kind: 'PodAutoscaler', shortNames: ['kpa', 'pa'], versions: [version] };
}

const CACHING: ApiGroup = {
  name: 'caching.internal.knative.dev',
  categories: ['knative-internal', 'caching'],
};

/** A hint to pull an image before a pod needs it. */
function image(since: Since): Resource {
  const spec = { ...strings('image', 'serviceAccountName'), imagePullSecrets: list(localReference(since)) };
  const version = storedVersion('v1alpha1', {
    columns: [column('Image', '.spec.image')],
    spec: object(spec, 'image'),
    status: status(),
  });
  return { group: CACHING, kind: 'Image', versions: [version] };
}
