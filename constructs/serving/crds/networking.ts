import { column, readyColumns, storedVersion, type ApiGroup, type Resource } from './definition.js';
import {
  atomic,
  boolean,
  int32,
  integer,
  intOrString,
  list,
  mapOf,
  object,
  string,
  strings,
  type Fields,
  type Schema,
} from './schema.js';
import { status } from './status.js';

const group: ApiGroup = {
  name: 'networking.internal.knative.dev',
  categories: ['knative-internal', 'networking'],
  labels: { 'app.kubernetes.io/component': 'networking' },
};

const backend = (): Fields => ({ ...strings('serviceName', 'serviceNamespace'), servicePort: intOrString() });

/** The resources through which Serving directs its networking layer. */
export function networkingResources(): Resource[] {
  return [certificate(), clusterDomainClaim(), ingress(), serverlessService()];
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
  return { group, kind: 'Certificate', shortNames: ['kcert'], versions: [version] };
}

function clusterDomainClaim(): Resource {
  const version = storedVersion('v1alpha1', { spec: object(strings('namespace'), 'namespace') });
  return { group, kind: 'ClusterDomainClaim', shortNames: ['cdc'], scope: 'Cluster', versions: [version] };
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
  return { group, kind: 'Ingress', shortNames: ['kingress', 'king'], versions: [version] };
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
  return { group, kind: 'ServerlessService', shortNames: ['sks'], versions: [version] };
}
