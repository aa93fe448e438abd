import {
  atomic,
  boolean,
  described,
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
  type Fields,
  type Schema,
  type Since,
} from './schema.js';

/** The release from which lists in Kubernetes' own types say how they merge, and names default to "". */
const ANNOTATED = '1.16';

const podList = (since: Since, items: Schema, ...keys: string[]): Schema => ({
  ...list(items),
  ...(since(ANNOTATED) && mergedBy(...keys)),
});

/** Names an object in the pod's namespace. */
export const localReference = (since: Since, fields: Fields = {}, ...required: string[]): Schema =>
  atomic(object({ name: { ...string(), ...(since(ANNOTATED) && { default: '' }) }, ...fields }, ...required));

/** Names a ConfigMap or a Secret, which may be missing. */
const dataReference = (since: Since, fields: Fields = {}, ...required: string[]): Schema =>
  localReference(since, { optional: boolean(), ...fields }, ...required);

/** A field that the webhook refuses unless a flag is on. */
const behindFlag = (flag: string, schema: Schema): Schema => ({
  description: `Allowed only with kubernetes.podspec-${flag} enabled in config-features.`,
  ...schema,
});

/** A pod's spec, cut down to what Knative allows, with Knative's limits on requests. */
export function revisionSpec(since: Since): Schema {
  const fields = {
    containerConcurrency: int64('The most requests that one pod handles at once. 0 means no limit.'),
    timeoutSeconds: int64('How long a request may take. The default is in config-defaults.'),
    responseStartTimeoutSeconds: int64('How long a request may wait for the first byte of its response.'),
    idleTimeoutSeconds: int64('How long a response may pause between two bytes.'),
    containers: described(
      'What each pod runs. Of several, exactly one names a port.',
      list(container(since)),
    ),
    volumes: podList(since, volume(since), 'name'),
    imagePullSecrets: podList(since, localReference(since), 'name'),
    serviceAccountName: string(),
    automountServiceAccountToken: boolean(),
    enableServiceLinks: boolean(),
    ...flaggedFields(since),
  };
  return described("A Revision's pods, and its limits on requests.", object(fields, 'containers'));
}

function flaggedFields(since: Since): Fields {
  const isStrict = since('1.17');
  const scalar = (flag: string, schema: Schema): Schema => behindFlag(flag, isStrict ? schema : open(schema));
  return {
    initContainers: behindFlag('init-containers', list(open())),
    securityContext: behindFlag('securitycontext', open()),
    affinity: behindFlag('affinity', open()),
    nodeSelector: behindFlag('nodeselector', atomic(isStrict ? mapOf(string()) : open())),
    tolerations: behindFlag('tolerations', isStrict ? list(open()) : podList(since, open())),
    topologySpreadConstraints: behindFlag('topologyspreadconstraints', list(open())),
    priorityClassName: scalar('priorityclassname', string()),
    runtimeClassName: scalar('runtimeclassname', string()),
    schedulerName: scalar('schedulername', string()),
    dnsPolicy: behindFlag('dnspolicy', string()),
    dnsConfig: behindFlag('dnsconfig', open()),
    hostAliases: behindFlag('hostaliases', list(open())),
    ...(since('1.12') && { shareProcessNamespace: scalar('shareprocessnamespace', boolean()) }),
    ...(since('1.16') && {
      hostIPC: scalar('hostipc', boolean()),
      hostNetwork: scalar('hostnetwork', boolean()),
      hostPID: scalar('hostpid', boolean()),
    }),
  };
}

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

/** The kinds of volume that Knative allows. */
function volume(since: Since): Schema {
  const fields = {
    name: string(),
    configMap: dataReference(since, { defaultMode: int32(), items: keyFiles(since) }),
    secret: object({
      secretName: string(),
      optional: boolean(),
      defaultMode: int32(),
      items: keyFiles(since),
    }),
    projected: object({ defaultMode: int32(), sources: podList(since, projection(since)) }),
    emptyDir: behindFlag('volumes-emptydir', open()),
    persistentVolumeClaim: behindFlag('persistent-volume-claim', open()),
    ...(since('1.17') && { hostPath: behindFlag('volumes-hostpath', open()) }),
    ...(since('1.18') && { csi: behindFlag('volumes-csi', open()) }),
    ...(since('1.19') && { image: behindFlag('volumes-image', open()) }),
    ...(since('1.23') && { ephemeral: behindFlag('volumes-ephemeral', open()) }),
  };
  return object(fields, 'name');
}

function keyFiles(since: Since): Schema {
  return podList(since, object({ ...strings('key', 'path'), mode: int32() }, 'key', 'path'));
}

function projection(since: Since): Schema {
  return object({
    configMap: dataReference(since, { items: keyFiles(since) }),
    secret: dataReference(since, { items: keyFiles(since) }),
    downwardAPI: object({ items: podList(since, downwardFile()) }),
    serviceAccountToken: object({ ...strings('path', 'audience'), expirationSeconds: int64() }, 'path'),
  });
}

function downwardFile(): Schema {
  const resource = object({ ...strings('containerName', 'resource'), divisor: quantity() }, 'resource');
  const fieldRef = atomic(object(strings('apiVersion', 'fieldPath'), 'fieldPath'));
  return object({ path: string(), mode: int32(), fieldRef, resourceFieldRef: atomic(resource) }, 'path');
}
