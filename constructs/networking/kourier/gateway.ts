import { KOURIER_BOOTSTRAP, NET_KOURIER } from '../../../releases/providers/kourier.js';
import { toYaml } from '../../../core/yaml.js';
import { containerPorts, envValue, intOrString, resources, RESTRICTED } from '../../base/model/container.js';
import { k8s } from '../../base/k8s.js';
import type { Part } from '../../base/model/part.js';
import type { Release } from '../../base/model/release.js';
import { servicePort, surgeFirst, Workload } from '../../base/model/workload.js';
import { envoyBootstrap } from './bootstrap.js';
import { ADMIN_PORT, ADMIN_SOCKET, drains, GATEWAY, overTcp, scrapedAt, STATS_PORT } from './wiring.js';

const BOOTSTRAP = {
  configMap: KOURIER_BOOTSTRAP,
  volume: 'config-volume',
  folder: '/tmp/config',
  file: 'envoy-bootstrap.yaml',
};
const PORTS = {
  'http2-external': 8080,
  'http2-internal': 8081,
  'https-external': 8443,
  'http-probe': 8090,
  'https-probe': 9443,
};
const NOBODY = 65534;
const DRAIN_SECONDS = 15;

export function addGateway(gateway: Part, controllerNamespace: string): void {
  const { release } = gateway;
  gateway.add(k8s.KubeConfigMap, BOOTSTRAP.configMap, {
    data: { [BOOTSTRAP.file]: toYaml(envoyBootstrap(release, controllerNamespace)) },
  });
  const annotations = {
    'networking.knative.dev/poke': 'v0.26',
    ...scrapedAt(STATS_PORT, '/stats/prometheus'),
  };
  new Workload(gateway, {
    name: GATEWAY,
    program: 'envoy',
    deployment: { strategy: surgeFirst('100%') },
    plainPods: true,
    podMetadata: { annotations },
    pod: {
      serviceAccountName: undefined,
      restartPolicy: 'Always',
      volumes: [{ name: BOOTSTRAP.volume, configMap: { name: BOOTSTRAP.configMap } }],
      ...(drains(release) && { terminationGracePeriodSeconds: 2 * DRAIN_SECONDS }),
    },
    container: envoy(release),
  })
    .autoscale(10)
    .expose({
      name: NET_KOURIER.services.external.name,
      type: 'LoadBalancer',
      ports: webPorts(PORTS['http2-external'], PORTS['https-external']),
    })
    .expose({
      name: NET_KOURIER.services.local.name,
      type: 'ClusterIP',
      ports: webPorts(PORTS['http2-internal'], 8444),
    });
}

function webPorts(http: number, https: number): k8s.ServicePort[] {
  return overTcp(servicePort('http2', 80, http), servicePort('https', 443, https));
}

function envoy(release: Release): k8s.Container {
  const probe: k8s.Probe = {
    httpGet: {
      httpHeaders: [{ name: 'Host', value: 'internalkourier' }],
      path: '/ready',
      port: intOrString(PORTS['http2-internal']),
      scheme: 'HTTP',
    },
    initialDelaySeconds: 10,
    periodSeconds: 5,
    ...(release.since('1.20.1') && { timeoutSeconds: 3 }),
  };
  return {
    name: 'kourier-gateway',
    ...startAndStop(release),
    resources: resources([200, 200], [release.since('1.13') ? 1000 : 500, release.since('1.14') ? 800 : 500]),
    ports: containerPorts({ ...PORTS, ...(release.since('1.15') && { metrics: STATS_PORT }) }, 'TCP'),
    securityContext: { ...RESTRICTED, readOnlyRootFilesystem: false, runAsUser: NOBODY, runAsGroup: NOBODY },
    volumeMounts: [{ name: BOOTSTRAP.volume, mountPath: BOOTSTRAP.folder }],
    readinessProbe: { ...probe, failureThreshold: 3 },
    livenessProbe: { ...probe, failureThreshold: 6 },
  };
}

function startAndStop(release: Release): Partial<k8s.Container> {
  const command = ['/usr/local/bin/envoy'];
  const args = ['--base-id 1', `-c ${BOOTSTRAP.folder}/${BOOTSTRAP.file}`, '--log-level info'];
  if (!drains(release)) {
    const failHealthCheck = `--unix ${ADMIN_SOCKET} http://localhost/healthcheck/fail`;
    return { command, args, lifecycle: postThenWait(failHealthCheck, String(DRAIN_SECONDS)) };
  }
  const seconds = 'DRAIN_TIME_SECONDS';
  return {
    command,
    args: [...args, `--drain-time-s $(${seconds})`, '--drain-strategy immediate'],
    env: [envValue(seconds, String(DRAIN_SECONDS))],
    lifecycle: postThenWait(`http://localhost:${ADMIN_PORT}/drain_listeners?graceful`, `$${seconds}`),
  };
}

function postThenWait(target: string, seconds: string): k8s.Lifecycle {
  return { preStop: { exec: { command: ['/bin/sh', '-c', `curl -X POST ${target}; sleep ${seconds}`] } } };
}
