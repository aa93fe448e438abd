import { k8s } from '../k8s.js';
import type { Labels } from './part.js';
import type { Release } from './release.js';

export function envValue(name: string, value: string): k8s.EnvVar {
  return { name, value };
}

function envField(name: string, fieldPath: string): k8s.EnvVar {
  return { name, valueFrom: { fieldRef: { fieldPath } } };
}

export const POD_NAME = envField('POD_NAME', 'metadata.name');
export const POD_IP = envField('POD_IP', 'status.podIP');
export const SYSTEM_NAMESPACE = envField('SYSTEM_NAMESPACE', 'metadata.namespace');

export const CONFIG_NAMES = [
  envValue('CONFIG_LOGGING_NAME', 'config-logging'),
  envValue('CONFIG_OBSERVABILITY_NAME', 'config-observability'),
];

/** How a Knative program finds its ConfigMaps. */
export const SYSTEM_ENV = [SYSTEM_NAMESPACE, ...CONFIG_NAMES];

export const WATCH_ALL_SECRETS = envValue('ENABLE_SECRET_INFORMER_FILTERING_BY_CERT_UID', 'false');

export function metricsDomain(path: string): k8s.EnvVar {
  return envValue('METRICS_DOMAIN', `knative.dev/${path}`);
}

/** Millicores and mebibytes. */
type Amounts = readonly [cpu: number, memory: number];

export function resources(requests: Amounts, limits: Amounts): k8s.ResourceRequirements {
  return { requests: quantities(requests), limits: quantities(limits) };
}

function quantities([cpu, memory]: Amounts): Record<string, k8s.Quantity> {
  // Whole cores are written as the API server stores them.
  const cores = cpu % 1000 === 0 ? String(cpu / 1000) : `${cpu}m`;
  return { cpu: k8s.Quantity.fromString(cores), memory: k8s.Quantity.fromString(`${memory}Mi`) };
}

/** What the restricted Pod Security Standard asks for, and a read-only root. */
export const RESTRICTED: k8s.SecurityContext = {
  allowPrivilegeEscalation: false,
  readOnlyRootFilesystem: true,
  runAsNonRoot: true,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: 'RuntimeDefault' },
};

export function intOrString(value: number | string): k8s.IntOrString {
  return typeof value === 'number' ? k8s.IntOrString.fromNumber(value) : k8s.IntOrString.fromString(value);
}

export const METRICS_PORT = 9090;
export const PROFILING_PORT = 8008;
export const OBSERVABILITY_PORTS = { metrics: METRICS_PORT, profiling: PROFILING_PORT };

export function containerPorts(ports: Record<string, number>, protocol?: 'TCP'): k8s.ContainerPort[] {
  return Object.entries(ports).map(([name, containerPort]) => ({ name, containerPort, protocol }));
}

/** The ports and probes of a controller that serves its health on a port of its own. */
export function healthEndpoints(
  failures = { readiness: 3, liveness: 6 },
): Pick<k8s.Container, 'ports' | 'readinessProbe' | 'livenessProbe'> {
  const probe = (path: string, failureThreshold: number): k8s.Probe => ({
    httpGet: { path, port: intOrString('probes'), scheme: 'HTTP' },
    periodSeconds: 5,
    failureThreshold,
  });
  return {
    ports: containerPorts({ ...OBSERVABILITY_PORTS, probes: 8080 }),
    readinessProbe: probe('/readiness', failures.readiness),
    livenessProbe: probe('/health', failures.liveness),
  };
}

/** A probe's request to a port that also takes traffic. Until 1.14 a header told the two apart. */
export function kubeletRequest(release: Release, program: string, port: number): k8s.HttpGetAction {
  return {
    port: intOrString(port),
    ...(release.before('1.14') && { httpHeaders: [{ name: 'k-kubelet-probe', value: program }] }),
  };
}

/** Pod metadata that keeps Istio's sidecar out: an annotation until 1.16, then a label. */
export function withoutSidecar(release: Release): { labels?: Labels; annotations?: Labels } {
  return { [release.since('1.16') ? 'labels' : 'annotations']: { 'sidecar.istio.io/inject': 'false' } };
}
