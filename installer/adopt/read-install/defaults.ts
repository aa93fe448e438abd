import { valueAt, type FieldPath } from '../../../core/field-path.js';
import { isKind, isRecord, type Manifest } from '../../../core/manifest.js';
import { parseQuantity } from '../../../core/quantity.js';
import { isSame } from '../../engine/fields/compare.js';

/** The values that the API server gives to fields that were left out, by the field's name. */
const SERVER_DEFAULTS: Readonly<Record<string, readonly unknown[]>> = {
  apiVersion: ['v1'],
  backoffLimit: [6],
  completionMode: ['NonIndexed'],
  completions: [1],
  creationTimestamp: [null],
  defaultMode: [0o644],
  divisor: ['0'],
  dnsPolicy: ['ClusterFirst'],
  externalTrafficPolicy: ['Cluster'],
  failureThreshold: [3],
  internalTrafficPolicy: ['Cluster'],
  ipFamilyPolicy: ['SingleStack'],
  allocateLoadBalancerNodePorts: [true],
  manualSelector: [false],
  maxSurge: ['25%'],
  maxUnavailable: ['25%'],
  parallelism: [1],
  partition: [0],
  path: ['/'],
  periodSeconds: [10],
  podManagementPolicy: ['OrderedReady'],
  podReplacementPolicy: ['TerminatingOrFailed'],
  progressDeadlineSeconds: [600],
  protocol: ['TCP'],
  replicas: [1],
  restartPolicy: ['Always'],
  revisionHistoryLimit: [10],
  schedulerName: ['default-scheduler'],
  scheme: ['HTTP'],
  service: [''],
  serviceName: [''],
  sessionAffinity: ['None'],
  successThreshold: [1],
  suspend: [false],
  terminationGracePeriodSeconds: [30],
  terminationMessagePath: ['/dev/termination-log'],
  terminationMessagePolicy: ['File'],
  timeoutSeconds: [1],
  type: ['RollingUpdate', 'ClusterIP'],
  whenDeleted: ['Retain'],
  whenScaled: ['Retain'],
};

const WEBHOOK_DEFAULTS: Readonly<Record<string, unknown>> = {
  failurePolicy: 'Fail',
  matchPolicy: 'Equivalent',
  namespaceSelector: {},
  objectSelector: {},
  port: 443,
  reinvocationPolicy: 'Never',
  timeoutSeconds: 10,
};

/** Maps whose keys are anyone's to choose. */
const FREE_MAPS: readonly unknown[] = ['annotations', 'labels', 'matchLabels', 'nodeSelector', 'selector'];
const DEFAULTED_KINDS = ['DaemonSet', 'Deployment', 'Job', 'Service', 'StatefulSet'] as const;

/** Fields whose values the cluster or kubectl chooses. */
const ASSIGNED = new Set([
  'clusterIP',
  'clusterIPs',
  'finalizers',
  'healthCheckNodePort',
  'ipFamilies',
  'nodePort',
  'kubectl.kubernetes.io/restartedAt',
  'cdk8s-knative/restarted-at',
]);

const ZERO_VALUES: readonly unknown[] = [false, 0, '', null, [], {}];
const isAmong = (values: readonly unknown[], value: unknown): boolean =>
  values.some((each) => isSame(each, value));

/** A live value as its author wrote it: without the server's additions, and in the model's spelling where they agree. */
export function asWritten(live: unknown, modelled: unknown, field = ''): unknown {
  if (Array.isArray(live))
    return live.map((item, index) => asWritten(item, counterpart(item, index, modelled)));
  if (!isRecord(live)) return live;
  const model = isRecord(modelled) ? modelled : {};
  // The server leaves out zero values.
  const written = Object.fromEntries(
    Object.entries(model).filter(([, value]) => isAmong(ZERO_VALUES, value)),
  );
  for (const [key, value] of Object.entries(live)) {
    const isQuantity = (field === 'requests' || field === 'limits') && key in model;
    const isSameAmount = isQuantity && parseQuantity(String(value)) === parseQuantity(String(model[key]));
    const inner = isSameAmount ? model[key] : asWritten(value, model[key], key);
    if (key in model || !(ASSIGNED.has(key) || isFilledIn(key, inner, live, field))) written[key] = inner;
  }
  return written;
}

/** True for a field that the API server would put back as it is, were it removed. */
export function isServerDefault(live: Manifest, path: FieldPath): boolean {
  const [key, value, parent] = [path.at(-1), valueAt(live, path), valueAt(live, path.slice(0, -1))];
  if (typeof key !== 'string' || !isRecord(parent)) return false;
  if (isKind(live, 'Secret')) return path[0] === 'type' && value === 'Opaque';
  if (path[0] === 'webhooks' || (path[1] === 'conversion' && path.length > 2))
    return isSame(value, WEBHOOK_DEFAULTS[key]);
  if (isKind(live, 'CustomResourceDefinition'))
    return key === 'listKind' ? value === `${live.spec.names.kind}List` : isSame(value, { strategy: 'None' });
  if (path[0] !== 'spec' || !DEFAULTED_KINDS.some((kind) => isKind(live, kind))) return false;
  const isDefaultThroughout =
    isRecord(value) &&
    key !== 'emptyDir' &&
    !FREE_MAPS.includes(path.at(-2)) &&
    Object.keys(value).every((inner) => isServerDefault(live, [...path, inner]));
  return isDefaultThroughout || isFilledIn(key, value, parent, path.at(-2));
}

function isFilledIn(key: string, value: unknown, parent: Record<string, unknown>, field: unknown): boolean {
  if (FREE_MAPS.includes(field) && typeof value === 'string') return false;
  if (key === 'targetPort') return value === parent.port;
  if (key === 'serviceAccount') return value === parent.serviceAccountName;
  if (key === 'imagePullPolicy') {
    const isLatest = /:latest(@|$)|^(?!.*@)(.*\/)?[^:/]*$/.test(String(parent.image));
    return value === (isLatest ? 'Always' : 'IfNotPresent');
  }
  // An empty emptyDir still says what kind of volume it is.
  const isEmpty = key !== 'emptyDir' && isAmong([{}, []], value);
  return isEmpty || (Object.hasOwn(SERVER_DEFAULTS, key) && isAmong(SERVER_DEFAULTS[key] ?? [], value));
}

function counterpart(item: unknown, index: number, list: unknown): unknown {
  if (!Array.isArray(list)) return undefined;
  if (!isRecord(item) || item.name === undefined) return list[index];
  return list.find((other) => isRecord(other) && other.name === item.name);
}
