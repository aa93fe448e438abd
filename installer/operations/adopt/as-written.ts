import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../../core/manifest.js';
import { parseQuantity } from '../../../core/quantity.js';

/** The values that the API server gives to fields that were left out, by the field's name. */
const SERVER_DEFAULTS: Readonly<Record<string, readonly unknown[]>> = {
  apiVersion: ['v1'],
  creationTimestamp: [null],
  defaultMode: [0o644],
  divisor: ['0'],
  dnsPolicy: ['ClusterFirst'],
  externalTrafficPolicy: ['Cluster'],
  failureThreshold: [3],
  imagePullPolicy: ['IfNotPresent'],
  internalTrafficPolicy: ['Cluster'],
  ipFamilyPolicy: ['SingleStack'],
  allocateLoadBalancerNodePorts: [true],
  maxSurge: ['25%'],
  maxUnavailable: ['25%'],
  path: ['/'],
  periodSeconds: [10],
  progressDeadlineSeconds: [600],
  protocol: ['TCP'],
  replicas: [1],
  restartPolicy: ['Always'],
  revisionHistoryLimit: [10],
  schedulerName: ['default-scheduler'],
  scheme: ['HTTP'],
  service: [''],
  sessionAffinity: ['None'],
  successThreshold: [1],
  terminationGracePeriodSeconds: [30],
  terminationMessagePath: ['/dev/termination-log'],
  terminationMessagePolicy: ['File'],
  timeoutSeconds: [1],
  type: ['RollingUpdate', 'ClusterIP'],
};

/** Fields whose values the cluster or kubectl chooses. */
const ASSIGNED = new Set([
  'clusterIP',
  'clusterIPs',
  'finalizers',
  'healthCheckNodePort',
  'ipFamilies',
  'nodePort',
  'serviceAccount',
  'kubectl.kubernetes.io/restartedAt',
  'cdk8s-knative/restarted-at',
]);

const ZERO_VALUES: readonly unknown[] = [false, 0, '', null, [], {}];
const isAmong = (values: readonly unknown[], value: unknown): boolean =>
  values.some((each) => isDeepStrictEqual(each, value));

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
    if (key in model || !isFilledIn(key, inner, live)) written[key] = inner;
  }
  return written;
}

function isFilledIn(key: string, value: unknown, parent: Record<string, unknown>): boolean {
  if (key === 'targetPort') return value === parent.port;
  // An empty emptyDir still says what kind of volume it is.
  const isEmpty = key !== 'emptyDir' && isAmong([{}, []], value);
  return (
    isEmpty ||
    ASSIGNED.has(key) ||
    (Object.hasOwn(SERVER_DEFAULTS, key) && isAmong(SERVER_DEFAULTS[key] ?? [], value))
  );
}

function counterpart(item: unknown, index: number, list: unknown): unknown {
  if (!Array.isArray(list)) return undefined;
  if (!isRecord(item) || item.name === undefined) return list[index];
  return list.find((other) => isRecord(other) && other.name === item.name);
}
