import { behindFlag, dataReference, podList } from './pod-fields.js';
import {
  atomic,
  boolean,
  int32,
  int64,
  intOrString,
  list,
  mapOf,
  mergedBy,
  object,
  open,
  quantity,
  string,
  strings,
  type Schema,
  type Since,
} from './schema.js';

/** The part of a Kubernetes container that Knative allows. */
export function container(since: Since): Schema {
  return object({
    ...strings('name', 'image', 'imagePullPolicy', 'workingDir'),
    ...strings('terminationMessagePath', 'terminationMessagePolicy'),
    command: podList(since, string()),
    args: podList(since, string()),
    env: podList(since, variable(since), 'name'),
    envFrom: podList(
      since,
      object({ prefix: string(), configMapRef: dataReference(since), secretRef: dataReference(since) }),
    ),
    ports: ports(since),
    resources: resources(since),
    livenessProbe: probe(since),
    readinessProbe: probe(since),
    ...(since('1.15') && { startupProbe: probe(since) }),
    securityContext: securityContext(since),
    volumeMounts: podList(since, volumeMount(since), 'mountPath'),
  });
}

function variable(since: Since): Schema {
  const valueFrom = object({
    configMapKeyRef: dataReference(since, strings('key'), 'key'),
    secretKeyRef: dataReference(since, strings('key'), 'key'),
    fieldRef: behindFlag('fieldref', atomic(open())),
    resourceFieldRef: behindFlag('fieldref', atomic(open())),
  });
  return object({ ...strings('name', 'value'), valueFrom }, 'name');
}

function ports(since: Since): Schema {
  const fields = { name: string(), containerPort: int32(), protocol: { ...string(), default: 'TCP' } };
  return since('1.17')
    ? list(object(fields))
    : { ...list(object(fields, 'containerPort')), ...mergedBy('containerPort', 'protocol') };
}

function resources(since: Since): Schema {
  return object({
    requests: mapOf(quantity()),
    limits: mapOf(quantity()),
    ...(!since('1.17') && { claims: { ...list(object(strings('name'), 'name')), ...mergedBy('name') } }),
  });
}

function probe(since: Since): Schema {
  const httpHeaders = podList(since, object(strings('name', 'value'), 'name', 'value'));
  const grpc = since('1.17')
    ? object({ port: int32(), service: { ...string(), default: '' } })
    : object({ port: int32(), service: string() }, 'port');
  return object({
    exec: object({ command: podList(since, string()) }),
    httpGet: object({ ...strings('scheme', 'host', 'path'), port: intOrString(), httpHeaders }),
    tcpSocket: object({ host: string(), port: intOrString() }),
    ...(since('1.12') && { grpc }),
    initialDelaySeconds: int32(),
    periodSeconds: int32(),
    timeoutSeconds: int32(),
    successThreshold: int32(),
    failureThreshold: int32(),
  });
}

function securityContext(since: Since): Schema {
  return object({
    allowPrivilegeEscalation: boolean(),
    ...(since('1.17') && { privileged: boolean() }),
    capabilities: object({ add: podList(since, string()), drop: podList(since, string()) }),
    readOnlyRootFilesystem: boolean(),
    runAsUser: int64(),
    runAsGroup: int64(),
    runAsNonRoot: boolean(),
    seccompProfile: object(strings('type', 'localhostProfile'), 'type'),
  });
}

function volumeMount(since: Since): Schema {
  const fields = {
    ...strings('name', 'mountPath', 'subPath'),
    readOnly: boolean(),
    ...(since('1.18') && { mountPropagation: behindFlag('volumes-mount-propagation', string()) }),
  };
  return object(fields, 'mountPath', 'name');
}
