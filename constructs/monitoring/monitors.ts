import type { Manifest } from '../../core/manifest.js';
import { REVISION_LABEL } from '../../core/markers.js';
import type { ResolvedSettings } from '../../core/settings.js';
import { OTEL } from '../../releases/minors.js';
import { REVISION_PODS, type PodGroup } from '../../releases/network.js';
import { atLeast, minorOf } from '../../releases/version.js';
import { jobOf, metricNames } from './metrics.js';

export const MONITORING_API = 'monitoring.coreos.com/v1';

export const isMonitored = ({ metrics }: PodGroup): boolean => !!(metrics?.portName ?? metrics?.container);

/** A PodMonitor a workload, since not every one has a Service. All are in Knative's namespace. */
export function podMonitors(groups: readonly PodGroup[], settings: ResolvedSettings): Manifest[] {
  const firsts = groups.filter((group) => groups.find(({ name }) => name === group.name) === group);
  return firsts.map((group) => {
    const namespaces = groups.flatMap(({ name, namespace }) => (name === group.name && namespace) || []);
    return {
      apiVersion: MONITORING_API,
      kind: 'PodMonitor',
      metadata: { name: `knative-${group.name}`, namespace: settings.namespace },
      spec: {
        namespaceSelector: group.namespace ? { matchNames: namespaces } : { any: true },
        selector: JSON.parse(JSON.stringify(group.selector)) as object,
        // With a newer scrape protocol, Knative 1.19 would give Prometheus 3 metric names with dots.
        ...(minorOf(settings.version) === OTEL && {
          scrapeProtocols: ['PrometheusText0.0.4'],
        }),
        podMetricsEndpoints: [endpointOf(group, settings.version)],
      },
    };
  });
}

function endpointOf(group: PodGroup, version: string): object {
  const { port, portName, container, path = '/metrics' } = group.metrics ?? {};
  const undeclaredPort = [
    { action: 'keep', sourceLabels: ['__meta_kubernetes_pod_container_name'], regex: container },
    { ...copy('__address__', '__address__'), regex: '(.+):\\d+', replacement: `$1:${port}` },
  ];
  return {
    ...(portName && { port: portName }),
    path,
    relabelings: [
      ...(portName ? [] : undeclaredPort),
      { action: 'replace', targetLabel: 'job', replacement: jobOf(group.name) },
      ...(group === REVISION_PODS && atLeast(version, OTEL) ? revisionLabels(version) : []),
    ],
  };
}

/** With OpenTelemetry queue-proxy's series do not say whose they are, so they get the activator's labels. */
function revisionLabels(version: string): object[] {
  const { namespace, service, revision } = metricNames(version);
  const podLabel = (key: string): string => `__meta_kubernetes_pod_label_${key.replace(/\W/g, '_')}`;
  return [
    copy('__meta_kubernetes_namespace', namespace),
    copy(podLabel('serving.knative.dev/service'), service),
    copy(podLabel(REVISION_LABEL), revision),
  ];
}

function copy(source: string, targetLabel: string): object {
  return { action: 'replace', sourceLabels: [source], targetLabel };
}
