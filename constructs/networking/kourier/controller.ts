import { findNamed, type Manifest } from '../../../core/manifest.js';
import { invalidAt, type KeyPath } from '../../../core/problem.js';
import {
  KOURIER_NAMESPACE,
  KOURIER_NAMESPACE_VARIABLE,
  NET_KOURIER,
} from '../../../releases/providers/kourier.js';
import { mainContainerOf, setEnvironment } from '../../base/edit/containers.js';
import {
  containerPorts,
  envValue,
  METRICS_PORT,
  metricsDomain,
  resources,
  SYSTEM_NAMESPACE,
  WATCH_ALL_SECRETS,
} from '../../base/model/container.js';
import { k8s } from '../../base/k8s.js';
import type { Part } from '../../base/model/part.js';
import { Account, allow, clusterRole, CORE_GROUP, MANAGE_LEASES, READ } from '../../base/model/rbac.js';
import { when, type Release } from '../../base/model/release.js';
import { METRICS_SERVICE_PORT, servicePort, surgeFirst, Workload } from '../../base/model/workload.js';
import { CONTROLLER, overTcp, scrapedAt, XDS_PORT } from './wiring.js';

const ACCOUNT = 'net-kourier';

export function addController(kourier: Part): void {
  const { release } = kourier;
  kourier.add(k8s.KubeConfigMap, NET_KOURIER.configMap, {});
  clusterRole(kourier, ACCOUNT, rules(release));
  new Account(kourier, ACCOUNT).bindClusterRole(ACCOUNT);

  const hasMetricsPort = release.since('1.15');
  const probe = { grpc: { port: XDS_PORT }, periodSeconds: 10 };
  new Workload(kourier, {
    name: CONTROLLER,
    program: 'kourier',
    deployment: { replicas: 1, strategy: surgeFirst('100%') },
    plainPods: true,
    podMetadata: { annotations: scrapedAt(METRICS_PORT, '/metrics') },
    pod: { serviceAccountName: ACCOUNT, restartPolicy: 'Always' },
    container: {
      name: 'controller',
      resources: resources([200, 200], [release.since('1.12.1') ? 1000 : 500, 500]),
      env: environment(release),
      ports: containerPorts(
        { 'http2-xds': XDS_PORT, ...(hasMetricsPort && { metrics: METRICS_PORT }) },
        'TCP',
      ),
      readinessProbe: { ...probe, failureThreshold: 3 },
      livenessProbe: { ...probe, failureThreshold: 6 },
    },
  }).expose({
    type: 'ClusterIP',
    ports: overTcp(servicePort('grpc-xds', XDS_PORT), ...when(hasMetricsPort, METRICS_SERVICE_PORT)),
  });
}

/** Sets variables of the controller. One that the release no longer has would be ignored, so the setting is refused. */
export function tellController(
  objects: readonly Manifest[],
  variables: Readonly<Record<string, string>>,
  setting: KeyPath,
): void {
  const controller = findNamed(objects, 'Deployment', CONTROLLER);
  const container = controller && mainContainerOf(controller);
  const gone = Object.keys(variables).find((wanted) => !container?.env?.some(({ name }) => name === wanted));
  if (container && !gone) return setEnvironment(container, variables);
  throw invalidAt(
    setting,
    `this needs the variable ${gone}, which ${CONTROLLER} of this release does not have`,
    'remove this key, and set what the release has in its place with "config" or "patches"',
  );
}

function environment(release: Release): k8s.EnvVar[] {
  return [
    envValue('CERTS_SECRET_NAMESPACE', ''),
    envValue('CERTS_SECRET_NAME', ''),
    SYSTEM_NAMESPACE,
    metricsDomain('samples'),
    envValue(KOURIER_NAMESPACE_VARIABLE, KOURIER_NAMESPACE),
    WATCH_ALL_SECRETS,
    ...when(release.since('1.11.1'), envValue('KUBE_API_BURST', '200'), envValue('KUBE_API_QPS', '200')),
  ];
}

function rules(release: Release): k8s.PolicyRule[] {
  const networking = 'networking.internal.knative.dev';
  const usesSlices = release.since('1.21');
  return [
    allow(['create', 'update', 'patch'], CORE_GROUP, 'events'),
    allow(READ, CORE_GROUP, 'pods', ...when(!usesSlices, 'endpoints'), 'services', 'secrets'),
    allow(READ, CORE_GROUP, 'configmaps'),
    ...when(release.before('1.12'), allow(READ, CORE_GROUP, 'namespaces')),
    ...when(usesSlices, allow(READ, 'discovery.k8s.io', 'endpointslices')),
    MANAGE_LEASES,
    allow([...READ, 'patch'], networking, 'ingresses'),
    allow(['update'], networking, 'ingresses/status'),
  ];
}
