import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { toYaml } from '../../../core/yaml.js';
import { EVENTING } from '../../../releases/third-parties/eventing.js';
import { folderWith } from '../../support/files.js';
import { installWith } from '../../support/network.js';
import { promtool } from '../../support/programs.js';
import { describeUnless } from '../../support/skip.js';
import { EVENTING_STAND_IN } from '../../support/third-party.js';

const program = promtool();

/** The series as each release serves them, written out here so that a wrong name in the model fails. */
const RELEASES = {
  '1.23': {
    who: { k8s_namespace_name: 'team-a' },
    service: 'kn_service_name',
    revision: 'kn_revision_name',
    status: 'http_response_status_code',
    activator: 'http_server_request_duration_seconds_count',
    'queue-proxy': 'http_server_request_duration_seconds_count',
    wanted: 'kn_revision_pods_requested',
    ready: 'kn_revision_pods_count',
    depth: 'kn_workqueue_depth',
    link: 'kn_activator_stats_conn_reachable',
    deliveries: 'kn_eventing_dispatch_duration_seconds_count',
    trigger: (name: string) => ({
      kn_broker_namespace: 'team-a',
      messaging_destination_name: `trigger:${name}.team-a`,
    }),
  },
  '1.18': {
    who: { namespace_name: 'team-a' },
    service: 'service_name',
    revision: 'revision_name',
    status: 'response_code',
    activator: 'activator_request_latencies_count',
    'queue-proxy': 'revision_request_latencies_count',
    wanted: 'autoscaler_requested_pods',
    ready: 'autoscaler_actual_pods',
    depth: 'controller_workqueue_depth',
    link: undefined,
    deliveries: 'mt_broker_filter_event_count',
    trigger: (name: string) => ({ namespace_name: 'team-a', trigger_name: name }),
  },
};
type Names = (typeof RELEASES)[keyof typeof RELEASES];

const selector = (name: string, labels: object) =>
  `${name}{${Object.entries(labels).map(([key, value]) => `${key}="${value}"`)}}`;
/** `values` has a sample a minute. */
const series = (name: string, job: string, labels: object, values: string) => ({
  series: selector(name, { job: `knative/${job}`, ...labels }),
  values,
});

/** Each alert's series, and the labels with which it fires at minute 40. The other series must keep it quiet. */
function cases(names: Names) {
  const own = { namespace: 'knative-serving' };
  const revision = (name: string) => ({ ...names.who, [names.revision]: name });
  const service = (name: string) => ({ ...names.who, [names.service]: name });
  const pods = (name: string, wanted: string, ready: string) => [
    series(names.wanted, 'autoscaler', revision(name), wanted),
    series(names.ready, 'autoscaler', revision(name), ready),
  ];
  const requests = (hop: 'activator' | 'queue-proxy', name: string, byStatus: Record<number, string>) =>
    Object.entries(byStatus).map(([status, values]) =>
      series(names[hop], hop, { ...service(name), [names.status]: status }, values),
    );
  const deliveries = (name: string, byStatus: Record<number, string>) =>
    Object.entries(byStatus).map(([status, values]) =>
      series(
        names.deliveries,
        'mt-broker-filter',
        { ...names.trigger(name), [names.status]: status },
        values,
      ),
    );
  const link = (pod: string, values: string) => series(names.link!, 'activator', { ...own, pod }, values);
  const gateway = { job: 'knative/3scale-kourier-gateway', namespace: 'kourier-system' };
  return {
    KnativeComponentDown: {
      input: [
        series('up', 'activator', { ...own, pod: 'well' }, '1x40'),
        series('up', 'activator', { ...own, pod: 'ill' }, '0x40'),
        series('up', 'autoscaler', own, '1x20 0x20'),
        series('up', 'controller', own, '1x37 0x3'),
        series('up', 'webhook', own, '1x40'),
        series('up', 'net-kourier-controller', own, '1x40'),
        ...EVENTING.workloads.map((job) => series('up', job, { namespace: 'knative-eventing' }, '1x40')),
      ],
      firing: [{ job: 'knative/autoscaler', ...own }, gateway],
    },
    ...(names.link && {
      KnativeActivatorDisconnected: {
        input: [link('cut', '1x20 0x20'), link('well', '1x40'), link('reconnecting', '1x37 0x3')],
        firing: [{ ...own, pod: 'cut' }],
      },
    }),
    KnativeRevisionHasNoPods: {
      input: [
        ...pods('stuck', '0x30 1x10', '0x40'),
        ...pods('at-zero', '0x40', '0x40'),
        ...pods('waking', '0x37 1x3', '0x40'),
        ...pods('growing', '9x40', '1x40'),
      ],
      firing: [revision('stuck')],
    },
    KnativeRequestsFailing: {
      input: [
        ...requests('activator', 'never-wakes', { 504: '0+10x40' }),
        ...requests('activator', 'broken', { 200: '0+100x40' }),
        ...requests('queue-proxy', 'broken', { 200: '0+900x40', 500: '0+100x40' }),
        ...requests('queue-proxy', 'nearly-well', { 200: '0+1000x40', 500: '0+10x40', 404: '0+500x40' }),
        ...requests('queue-proxy', 'seldom-called', { 500: '0+1x40' }),
        ...requests('queue-proxy', 'just-broken', { 500: '0x35 100+100x5' }),
      ],
      firing: [service('never-wakes'), service('broken')],
    },
    KnativeEventDeliveryFailing: {
      input: [
        ...deliveries('down', { 500: '0+11x40' }),
        ...deliveries('refusing', { 202: '0+900x40', 400: '0+100x40' }),
        ...deliveries('nearly-well', { 200: '0+500x40', 202: '0+500x40', 503: '0+10x40' }),
        ...deliveries('one-event', { 500: '0x33 8 10 11x4' }),
      ],
      firing: [names.trigger('down'), names.trigger('refusing')],
    },
    KnativeWorkQueueBacklog: {
      input: [
        series(names.depth, 'controller', { name: 'revisions' }, '500x40'),
        series(names.depth, 'controller', { name: 'routes' }, '0x40'),
        series(names.depth, 'autoscaler', {}, '0x25 500x15'),
        series(names.depth, 'webhook', {}, '50x40'),
      ],
      firing: [{ job: 'knative/controller' }],
    },
  };
}

describeUnless(program.missing)('promtool', () => {
  test.each(Object.entries(RELEASES))(
    'accepts the queries of %s, and each alert fires only when it should',
    async (version, names) => {
      const { find } = await installWith({
        version,
        eventing: EVENTING_STAND_IN,
        monitoring: { prometheus: true, dashboards: true },
      });
      const { spec } = find('PrometheusRule', 'knative');
      const rules: any[] = spec.groups[0].rules;
      const all = cases(names);
      expect(Object.keys(all)).toEqual([...new Set(rules.map(({ alert }) => alert))]);

      const tests = Object.entries(all).map(([alertname, { input, firing }]) => {
        const expected = firing.map((labels: any) => {
          const rule = rules.find(
            (each) => each.alert === alertname && (each.labels.job ?? labels.job) === labels.job,
          );
          const summary = rule.annotations.summary.replace(
            /{{ \$labels\.(\w+) }}/g,
            (_: string, key: string) => labels[key],
          );
          return {
            exp_labels: { ...labels, severity: rule.labels.severity },
            exp_annotations: { ...rule.annotations, summary },
          };
        });
        const alert_rule_test = [
          { eval_time: '4m', alertname, exp_alerts: [] },
          { eval_time: '40m', alertname, exp_alerts: expected },
        ];
        return { interval: '1m', input_series: input, alert_rule_test };
      });
      const { panels } = JSON.parse(find('ConfigMap', 'knative-dashboard').data['knative-serving.json']);
      const queries = panels
        .flatMap(({ targets }: any) => targets)
        .map(({ expr }: any, index: number) => ({
          record: `panel_${index}`,
          expr: expr.replaceAll('$__rate_interval', '5m'),
        }));
      const cwd = folderWith({
        'rules.yaml': toYaml(spec),
        'dashboard.yaml': toYaml({ groups: [{ name: 'dashboard', rules: queries }] }),
        'tests.yaml': toYaml({ rule_files: ['rules.yaml'], tests }),
      });

      const checked = await execa(program.path, ['check', 'rules', 'rules.yaml', 'dashboard.yaml'], { cwd });
      expect(checked.stdout).toContain(`SUCCESS: ${rules.length} rules found`);
      expect((await execa(program.path, ['test', 'rules', 'tests.yaml'], { cwd })).stdout).toContain(
        'SUCCESS',
      );
    },
  );
});
