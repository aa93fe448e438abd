import type { PodGroup } from '../../releases/network.js';
import {
  BROKER_FILTER,
  byRevision,
  deliveryRate,
  EVERY_JOB,
  jobOf,
  longestQueue,
  notDelivered,
  requestRate,
  serverErrors,
  type Histogram,
  type MetricNames,
} from './metrics.js';

interface Panel {
  readonly title: string;
  readonly unit: 'reqps' | 's' | 'short';
  /** Queries by their legends. */
  readonly queries: Readonly<Record<string, string>>;
}

const DATASOURCE = { type: 'prometheus', uid: '${datasource}' };
const WINDOW = '$__rate_interval';
const SIZE = { w: 12, h: 8 };

/** Grafana's model of the dashboard. */
export function dashboard(groups: readonly PodGroup[], names: MetricNames): object {
  const query = `label_values(${names.podsReady}, ${names.namespace})`;
  return {
    uid: 'cdk8s-knative',
    title: 'Knative Serving',
    tags: ['knative'],
    schemaVersion: 39,
    time: { from: 'now-1h', to: 'now' },
    refresh: '1m',
    templating: {
      list: [
        { name: 'datasource', label: 'Data source', type: 'datasource', query: 'prometheus' },
        {
          name: 'namespace',
          label: 'Namespace',
          type: 'query',
          datasource: DATASOURCE,
          query,
          refresh: 2,
          multi: true,
          includeAll: true,
          allValue: '.+',
          current: { text: 'All', value: '$__all' },
        },
      ],
    },
    panels: [...servicePanels(names), ...eventPanels(groups, names), ...controlPlanePanels(names)].map(
      ({ title, unit, queries }, index) => ({
        id: index + 1,
        type: 'timeseries',
        title,
        datasource: DATASOURCE,
        gridPos: { ...SIZE, x: (index % 2) * SIZE.w, y: Math.floor(index / 2) * SIZE.h },
        fieldConfig: { defaults: { unit, min: 0 }, overrides: [] },
        targets: Object.entries(queries).map(([legendFormat, expr], position) => ({
          refId: 'ABCD'[position],
          datasource: DATASOURCE,
          expr,
          legendFormat,
        })),
      }),
    ),
  };
}

function servicePanels(names: MetricNames): Panel[] {
  const chosen = `${names.namespace}=~"$namespace"`;
  const service = `{{${names.namespace}}}/{{${names.service}}}`;
  const revision = `{{${names.namespace}}}/{{${names.revision}}}`;
  const rates = (...matchers: string[]): Panel['queries'] => ({
    [service]: requestRate(names, 'queue-proxy', WINDOW, chosen, ...matchers),
    [`${service} at the activator`]: requestRate(names, 'activator', WINDOW, chosen, ...matchers),
  });
  const latency = (share: number, hop: keyof MetricNames['requests']): string =>
    quantile(
      share,
      names.requests[hop],
      `${names.namespace}, ${names.service}`,
      `job="${jobOf(hop)}", ${chosen}`,
    );
  return [
    { title: 'Requests', unit: 'reqps', queries: rates() },
    { title: 'Errors (5xx)', unit: 'reqps', queries: rates(serverErrors(names)) },
    {
      title: 'Latency',
      unit: 's',
      queries: {
        [`${service} p50`]: latency(0.5, 'queue-proxy'),
        [`${service} p99`]: latency(0.99, 'queue-proxy'),
        [`${service} p99 with cold starts`]: latency(0.99, 'activator'),
      },
    },
    {
      title: 'Pods wanted and ready',
      unit: 'short',
      queries: {
        [`${revision} wanted`]: byRevision(names, names.podsWanted, chosen),
        [`${revision} ready`]: byRevision(names, names.podsReady, chosen),
        // The autoscaler reports no desired pods for a new Revision until its first pod is Ready.
        [`${revision} not ready`]: byRevision(names, names.podsNotReady, chosen),
      },
    },
  ];
}

function eventPanels(groups: readonly PodGroup[], names: MetricNames): Panel[] {
  if (!groups.some(({ name }) => name === BROKER_FILTER)) return [];
  const { namespace, trigger } = names.deliveries;
  const chosen = `${namespace}=~"$namespace"`;
  const legend = `{{${namespace}}}/{{${trigger}}}`;
  const queries = {
    [`${legend} failed`]: deliveryRate(names, WINDOW, chosen, notDelivered(names)),
    [`${legend} all`]: deliveryRate(names, WINDOW, chosen),
  };
  return [{ title: 'Event deliveries', unit: 'reqps', queries }];
}

function controlPlanePanels(names: MetricNames): Panel[] {
  const up = `sum by (job) (up{${EVERY_JOB}, job!="${jobOf('queue-proxy')}"})`;
  const link = `min by (pod) (${names.autoscalerLink}{job="${jobOf('activator')}"})`;
  return [
    { title: 'Control plane: pods that answer', unit: 'short', queries: { '{{job}}': up } },
    {
      title: 'Control plane: longest work queue',
      unit: 'short',
      queries: { '{{job}}': longestQueue(names) },
    },
    {
      title: 'Control plane: admission latency',
      unit: 's',
      queries: { '{{job}} p99': quantile(0.99, names.admission, 'job', EVERY_JOB) },
    },
    ...(names.autoscalerLink
      ? [
          {
            title: 'Activators that reach the autoscaler',
            unit: 'short',
            queries: { '{{pod}}': link },
          } as const,
        ]
      : []),
  ];
}

/** In seconds. */
function quantile(share: number, { name, perSecond }: Histogram, by: string, matchers: string): string {
  const query = `histogram_quantile(${share}, sum by (le, ${by}) (rate(${name}_bucket{${matchers}}[${WINDOW}])))`;
  return perSecond === 1 ? query : `${query} / ${perSecond}`;
}
