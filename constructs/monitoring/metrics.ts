import { OTEL } from '../../releases/minors.js';
import { atLeast } from '../../releases/version.js';

/** The `job` label that our monitors give a group's pods. */
export const jobOf = (group: string): string => `knative/${group}`;
export const EVERY_JOB = 'job=~"knative/.+"';

/** The two programs that count requests. Each request passes queue-proxy, if it gets as far as a pod. */
export type Hop = 'activator' | 'queue-proxy';

export interface Histogram {
  /** Without `_bucket` or `_count`. */
  readonly name: string;
  /** How many of its unit make a second. */
  readonly perSecond: number;
}

/** What a release calls the metrics and labels that the alerts and the dashboard use. */
export interface MetricNames {
  readonly namespace: string;
  readonly service: string;
  readonly revision: string;
  readonly status: string;
  readonly requests: Readonly<Record<Hop, Histogram>>;
  readonly podsWanted: string;
  readonly podsReady: string;
  readonly podsNotReady: string;
  /** A label matcher, because before OpenTelemetry each program had a prefix of its own. */
  readonly queueDepth: string;
  readonly admission: Histogram;
  /** 1 while an activator reaches the autoscaler. */
  readonly autoscalerLink?: string;
  /** Counts the broker's tries to deliver an event, and the labels that name the Trigger. */
  readonly deliveries: { readonly count: string; readonly namespace: string; readonly trigger: string };
}

const milliseconds = (name: string): Histogram => ({ name, perSecond: 1000 });
const seconds = (name: string): Histogram => ({ name: `${name}_seconds`, perSecond: 1 });

export function metricNames(version: string): MetricNames {
  if (!atLeast(version, OTEL)) {
    return {
      namespace: 'namespace_name',
      service: 'service_name',
      revision: 'revision_name',
      status: 'response_code',
      requests: {
        activator: milliseconds('activator_request_latencies'),
        'queue-proxy': milliseconds('revision_request_latencies'),
      },
      podsWanted: 'autoscaler_requested_pods',
      podsReady: 'autoscaler_actual_pods',
      podsNotReady: 'autoscaler_not_ready_pods',
      queueDepth: '__name__=~".+_workqueue_depth"',
      admission: milliseconds('webhook_request_latencies'),
      deliveries: {
        count: 'mt_broker_filter_event_count',
        namespace: 'namespace_name',
        trigger: 'trigger_name',
      },
    };
  }
  const requests = seconds('http_server_request_duration');
  return {
    namespace: 'k8s_namespace_name',
    service: 'kn_service_name',
    revision: 'kn_revision_name',
    status: 'http_response_status_code',
    requests: { activator: requests, 'queue-proxy': requests },
    podsWanted: 'kn_revision_pods_requested',
    podsReady: 'kn_revision_pods_count',
    podsNotReady: 'kn_revision_pods_not_ready_count',
    queueDepth: '__name__="kn_workqueue_depth"',
    admission: seconds('kn_webhook_handler_duration'),
    autoscalerLink: atLeast(version, '1.21') ? 'kn_activator_stats_conn_reachable' : undefined,
    deliveries: {
      count: 'kn_eventing_dispatch_duration_seconds_count',
      namespace: 'kn_broker_namespace',
      trigger: 'messaging_destination_name',
    },
  };
}

/** Requests a second, by Service. */
export function requestRate(names: MetricNames, hop: Hop, window: string, ...matchers: string[]): string {
  const series = `${names.requests[hop].name}_count{${[`job="${jobOf(hop)}"`, ...matchers].join(', ')}}`;
  return `sum by (${names.namespace}, ${names.service}) (rate(${series}[${window}]))`;
}

export const serverErrors = ({ status }: MetricNames): string => `${status}=~"5.."`;

/** The program that delivers to a Trigger's subscriber. */
export const BROKER_FILTER = 'mt-broker-filter';

/** Tries a second to deliver an event, by Trigger. */
export function deliveryRate({ deliveries }: MetricNames, window: string, ...matchers: string[]): string {
  const series = `${deliveries.count}{${[`job="${jobOf(BROKER_FILTER)}"`, ...matchers].join(', ')}}`;
  return `sum by (${deliveries.namespace}, ${deliveries.trigger}) (rate(${series}[${window}]))`;
}

export const notDelivered = ({ status }: MetricNames): string => `${status}!~"2.."`;

/** A gauge of the autoscaler, by Revision. Replicas may each report it after a change of leader. */
export function byRevision(names: MetricNames, gauge: string, ...matchers: string[]): string {
  const selector = [`job="${jobOf('autoscaler')}"`, ...matchers].join(', ');
  return `max by (${names.namespace}, ${names.revision}) (${gauge}{${selector}})`;
}

/** The longest work queue of each program. */
export function longestQueue({ queueDepth }: MetricNames): string {
  return `max by (job) ({${queueDepth}, ${EVERY_JOB}})`;
}
