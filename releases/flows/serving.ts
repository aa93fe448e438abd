import {
  podsOfApp,
  requestPorts,
  REVISION_PODS,
  type Network,
  type NetworkContext,
  type PodGroup,
} from '../network.js';
import { atLeast } from '../version.js';
import type { ProviderDescriptor } from '../providers/descriptor.js';

const METRICS_PORT = 9090;
const WEBHOOK_PORT = 8443;
const JOB_APPS = ['storage-version-migration-serving', 'cleanup-migration-serving'];

/** Every program in Knative's namespace, the networking layer's among them, and users' Revisions. */
export function servingNetwork(context: NetworkContext, provider: ProviderDescriptor): Network {
  const { namespace, has } = context;
  const program = (name: string, traits: Partial<PodGroup> = {}): PodGroup =>
    podsOfApp(name, namespace, {
      usesApi: true,
      sendsTelemetry: true,
      metrics: { port: METRICS_PORT, portName: 'metrics' },
      ...traits,
    });
  const ifPresent = (names: string[], traits?: Partial<PodGroup>): PodGroup[] =>
    names.filter((name) => has(name)).map((name) => program(name, traits));

  const activator = program('activator');
  const autoscaler = program('autoscaler');
  const controller = program('controller');
  const http01 = ifPresent(['net-http01-controller']);
  const declaresPort = atLeast(context.ingressVersion, provider.metricsPortSince ?? '1.0');
  const groups: PodGroup[] = [
    activator,
    autoscaler,
    controller,
    program('webhook', { webhookPort: WEBHOOK_PORT }),
    ...ifPresent(['autoscaler-hpa', 'net-certmanager-controller']),
    program(
      provider.controller,
      declaresPort ? {} : { metrics: { port: METRICS_PORT, container: 'controller' } },
    ),
    ...ifPresent([`${provider.component}-webhook`, 'net-certmanager-webhook'], { webhookPort: WEBHOOK_PORT }),
    ...http01,
    {
      name: 'post-install',
      namespace,
      selector: { matchExpressions: [{ key: 'app', operator: 'In', values: JOB_APPS }] },
      usesApi: true,
    },
    REVISION_PODS,
  ];

  const ports = requestPorts(context);
  return {
    groups,
    flows: [
      { from: [activator], to: [REVISION_PODS], ports, purpose: 'requests and probes' },
      { from: [activator, autoscaler], to: [autoscaler], ports: [8080], purpose: 'request counts' },
      { from: [autoscaler], to: [REVISION_PODS], ports: [9090], purpose: 'the load of each pod' },
      {
        from: [autoscaler],
        to: [activator, REVISION_PODS],
        ports: [8012, 8013],
        purpose: 'the probe before scaling to zero',
      },
      // Users' images may be in any registry, on any port, or behind a proxy.
      { from: [controller], to: ['any address'], purpose: "resolving images' tags" },
      {
        from: ['the kubelet'],
        to: [REVISION_PODS],
        ports: [8022],
        purpose: 'draining a pod before it stops',
      },
      { from: http01, to: ['any address'], purpose: 'the ACME server' },
      { from: ['any address'], to: http01, ports: [8080], purpose: 'ACME challenges' },
    ],
  };
}
