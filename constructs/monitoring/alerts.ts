import type { PodGroup } from '../../releases/network.js';
import {
  BROKER_FILTER,
  byRevision,
  deliveryRate,
  jobOf,
  longestQueue,
  notDelivered,
  requestRate,
  serverErrors,
  type Hop,
  type MetricNames,
} from './metrics.js';

export interface AlertRule {
  readonly alert: string;
  readonly expr: string;
  readonly for: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly annotations: { readonly summary: string; readonly description: string };
}

const DOCTOR = 'Run `cdk8s-knative doctor`';
const label = (name: string): string => `{{ $labels.${name} }}`;

/** The alerts of an install whose monitors cover `groups`. Each description is the remedy. */
export function alertRules(groups: readonly PodGroup[], names: MetricNames): AlertRule[] {
  // No alert for pods that someone else installed, since our monitor may not find them.
  const essential = groups.filter(({ isForeign, metrics }) => !isForeign && !metrics?.scalesToZero);
  return [
    ...essential.map(componentDown),
    ...activatorDisconnected(names),
    revisionHasNoPods(names),
    requestsFailing(names),
    ...(groups.some(({ name }) => name === BROKER_FILTER) ? [deliveriesFailing(names)] : []),
    {
      alert: 'KnativeWorkQueueBacklog',
      expr: `${longestQueue(names)} > 100`,
      for: '30m',
      labels: { severity: 'warning' },
      annotations: {
        summary: `${label('job')} is behind with its work, so changes take effect late.`,
        description:
          'Look in its log for errors and throttling. Give it more CPU in `workloads`, or split its work with `highAvailability` and `leaderElection.buckets`.',
      },
    },
  ];
}

function componentDown({ name, namespace = '' }: PodGroup): AlertRule {
  const job = jobOf(name);
  return {
    alert: 'KnativeComponentDown',
    expr: `absent(up{job="${job}", namespace="${namespace}"} == 1)`,
    for: '5m',
    labels: { severity: 'critical', job, namespace },
    annotations: {
      summary: `No pod of ${namespace}/${name} answers Prometheus.`,
      description: `${DOCTOR}, which names the cause. If the pods are Ready, a NetworkPolicy or mutual TLS keeps Prometheus out.`,
    },
  };
}

function activatorDisconnected({ autoscalerLink }: MetricNames): AlertRule[] {
  if (!autoscalerLink) return [];
  return [
    {
      alert: 'KnativeActivatorDisconnected',
      expr: `min by (namespace, pod) (${autoscalerLink}{job="${jobOf('activator')}"}) == 0`,
      for: '5m',
      labels: { severity: 'critical' },
      annotations: {
        summary: `${label('pod')} cannot reach the autoscaler, so it wakes no Service.`,
        description: `${DOCTOR}, which tells DNS, a NetworkPolicy, mutual TLS and a dead autoscaler apart.`,
      },
    },
  ];
}

function revisionHasNoPods(names: MetricNames): AlertRule {
  return {
    alert: 'KnativeRevisionHasNoPods',
    expr: `${byRevision(names, names.podsWanted)} > 0 and ${byRevision(names, names.podsReady)} == 0`,
    // This must fire within ten minutes, after which Knative marks the Revision failed and scales it to zero.
    for: '5m',
    labels: { severity: 'critical' },
    annotations: {
      summary: `The Revision ${label(names.namespace)}/${label(names.revision)} needs pods, and has none that is Ready.`,
      description: `${DOCTOR}, which names the image, quota, node or crash that keeps them from starting.`,
    },
  };
}

/** The activator sees the requests that never reach a pod, and queue-proxy those that bypass the activator. */
function requestsFailing(names: MetricNames): AlertRule {
  const failing = (hop: Hop): string => {
    const errors = requestRate(names, hop, '5m', serverErrors(names));
    // A Service with a request now and then would otherwise alert on a single error.
    return `(${errors} > 0.02) / ${requestRate(names, hop, '5m')} > 0.05`;
  };
  return {
    alert: 'KnativeRequestsFailing',
    expr: `${failing('activator')} or ${failing('queue-proxy')}`,
    for: '10m',
    labels: { severity: 'critical' },
    annotations: {
      summary: `Over 5% of the requests to ${label(names.namespace)}/${label(names.service)} end in a 5xx.`,
      description: `${DOCTOR}. If it finds nothing, read the Service's log, and move its traffic back to the last good Revision.`,
    },
  };
}

/** Each retry counts as a failure. The alert's duration keeps a single event's retries from firing it. */
function deliveriesFailing(names: MetricNames): AlertRule {
  const { namespace, trigger } = names.deliveries;
  return {
    alert: 'KnativeEventDeliveryFailing',
    expr: `${deliveryRate(names, '5m', notDelivered(names))} / ${deliveryRate(names, '5m')} > 0.05`,
    for: '10m',
    labels: { severity: 'critical' },
    annotations: {
      summary: `Over 5% of the tries to deliver an event for ${label(trigger)} in ${label(namespace)} fail.`,
      description: `${DOCTOR}. If it finds nothing, read the subscriber's log. An event that uses up its retries is kept only by a dead-letter sink.`,
    },
  };
}
