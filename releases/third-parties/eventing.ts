import { OTEL } from '../minors.js';
import { REVISION_PODS, type Network, type NetworkContext, type PodGroup } from '../network.js';
import { atLeast, bareVersion, minorOf } from '../version.js';
import { githubAsset, type ThirdPartyDescriptor, type WebhookSample } from './descriptor.js';

export const EVENTING_NAMESPACE = 'knative-eventing';
export const EVENTING_CONTROLLER = 'eventing-controller';

/**
 * Stands for a connector's image that is left out. The controller needs a value, and panics on an empty one. This one
 * is no image's name, so a pod that gets it pulls nothing, and its error names the setting.
 */
export const NO_CONNECTOR = 'eventing.connectors=false';

/** The newest patch that we know of each minor. */
export const EVENTING_RELEASES: readonly string[] = [
  '1.11.11',
  '1.12.6',
  '1.13.8',
  '1.14.7',
  '1.15.5',
  '1.16.7',
  '1.17.6',
  '1.18.4',
  '1.19.8',
  '1.20.3',
  '1.21.4',
  '1.22.2',
  '1.23.0',
];

export interface EventingSettings {
  readonly version: string;
  readonly broker: 'in-memory' | 'none';
}

export interface Settings {
  readonly eventing?: EventingSettings;
}

/** The release that `version` names, or else the newest known one of its minor. */
export function eventingRelease(version: string): string {
  if (version !== minorOf(version)) return version;
  return EVENTING_RELEASES.find((release) => minorOf(release) === version) ?? `${version}.0`;
}

const MESSAGING = 'messaging.knative.dev';

export const BROKER_CLASS_ANNOTATION = 'eventing.knative.dev/broker.class';
export const CHANNEL_BASED_BROKER = 'MTChannelBasedBroker';

/** What `broker: none` leaves out. */
export const IN_MEMORY_WORKLOADS: readonly string[] = [
  'imc-controller',
  'imc-dispatcher',
  'mt-broker-controller',
  'mt-broker-filter',
  'mt-broker-ingress',
];

/** The Deployments that an event passes, from the Broker's address to the subscriber. */
export const EVENT_PATH = ['mt-broker-ingress', 'imc-dispatcher', 'mt-broker-filter'] as const;

const SAMPLES: readonly WebhookSample[] = [
  { group: 'eventing.knative.dev', version: 'v1', resource: 'brokers', kind: 'Broker' },
  { group: MESSAGING, version: 'v1', resource: 'inmemorychannels', kind: 'InMemoryChannel' },
];

const NUMBER = /^\d+$/;
const IMAGE = /^([\w.-]+(:\d+)?(\/[\w.-]+)+(:[\w.-]+)?(@sha256:[\da-f]+)?|eventing\.connectors=false)$/;
/** YAML whose values only name a class, a kind or an object, or say how to retry. */
const DEFAULTS =
  /^( *([\w.-]+:|(brokerClass|apiVersion|kind|name|namespace|retry|backoffPolicy|backoffDelay): [\w./-]+) *(\n+|$))+$/;

/** Eventing's ConfigMaps, each with the form of those values that have no room for a credential. */
export const EVENTING_CONFIG_MAPS: Readonly<Record<string, RegExp | undefined>> = {
  'config-br-default-channel': DEFAULTS,
  'config-br-defaults': DEFAULTS,
  'config-features': /^(enabled|disabled|allowed|strict|permissive|(allow|deny)-all|allow-same-namespace)$/i,
  'config-imc-event-dispatcher': NUMBER,
  'config-kreference-mapping': undefined,
  'config-ping-defaults': NUMBER,
  'config-sugar': undefined,
  'default-ch-webhook': DEFAULTS,
  'eventing-integrations-images': IMAGE,
  'eventing-transformations-images': IMAGE,
  // These have the keys of Serving's.
  'config-leader-election': undefined,
  'config-logging': undefined,
  'config-observability': undefined,
  'config-tracing': undefined,
};

/** The webhook configuration for the workloads of the whole cluster. Its webhook writes the objectSelector. */
export const BINDING_WEBHOOK = 'sinkbindings.webhook.sources.knative.dev';

export const EVENTING_GROUPS: readonly string[] = ['eventing', 'messaging', 'sources', 'flows', 'sinks'].map(
  (name) => `${name}.knative.dev`,
);

/** True for a kind whose objects stop working without Eventing. */
export function needsEventing(group: string, kind: string): boolean {
  return EVENTING_GROUPS.includes(group) && kind !== 'EventType' && kind !== 'EventPolicy';
}

export const EVENTING = {
  name: 'eventing',
  prop: 'eventing',
  configKey: ['eventing'],
  publisher: 'eventing',
  namespaces: [EVENTING_NAMESPACE],
  workloads: [
    EVENTING_CONTROLLER,
    'eventing-webhook',
    'pingsource-mt-adapter',
    'job-sink',
    'request-reply',
    ...IN_MEMORY_WORKLOADS,
  ],
  apiGroup: 'eventing.knative.dev',
  webhookSamples: SAMPLES,
  // It has rules only for the kinds that SinkBindings name.
  idleWebhooks: /^sinkbindings\./,
  // The locks of leader election. A field manager is the name of its program.
  generated: [
    'controller',
    'webhook',
    'mtping',
    'mtchannel_broker',
    'channel_controller',
    'channel_dispatcher',
    'jobsink',
    'filter',
    'ingress',
    'requestreply',
  ].map((manager) => ({ types: ['Lease.coordination.k8s.io'], namespace: EVENTING_NAMESPACE, manager })),
  apiDomain: 'eventing.knative.dev',
  usedBy: [],
  implementsGatewayApi: false,
  controlledWorkloads: [{ name: 'pingsource-mt-adapter', variables: ['NAMESPACE', 'SYSTEM_NAMESPACE'] }],
  readAtStart: ['config-leader-election', 'config-observability'],
  network,
  settingsIn: ({ eventing }: Settings) => eventing && { install: 'manifest', version: eventing.version },
  manifestRelease: ({ serving, configured }) => eventingRelease(bareVersion(configured ?? minorOf(serving))),
  manifestFiles: ({ eventing }: Settings) => [
    'eventing-crds.yaml',
    'eventing-core.yaml',
    ...(eventing?.broker === 'none' ? [] : ['in-memory-channel.yaml', 'mt-channel-broker.yaml']),
    'eventing-post-install.yaml',
  ],
  leftOut: ({ eventing }: Settings) => (eventing?.broker === 'none' ? IN_MEMORY_WORKLOADS : []),
  // We have seen these files only as the Operator carries them, so we know no published checksum.
  officialManifest: (release) => ({
    release,
    url: githubAsset('knative/eventing', `knative-v${release}`, '{file}'),
  }),
} as const satisfies ThirdPartyDescriptor;

/** For HTTP, and for HTTPS with transport encryption. */
const EVENT_PORTS = [8080, 8443];

function network({ version, has, groups: earlier }: NetworkContext): Network {
  const program = (name: string, traits: Partial<PodGroup> = {}, component = name): PodGroup[] => {
    const selector = { matchLabels: { 'app.kubernetes.io/component': component } };
    const metrics = { port: 9090, portName: 'metrics' };
    const usual = { namespace: EVENTING_NAMESPACE, selector, usesApi: true, sendsTelemetry: true, metrics };
    return has(name, EVENTING_NAMESPACE) ? [{ name, ...usual, ...traits }] : [];
  };
  const onDataPort = { metrics: { port: 9092, portName: 'metrics' } };
  const ingress = program('mt-broker-ingress', onDataPort, 'broker-ingress');
  const filter = program('mt-broker-filter', onDataPort, 'broker-filter');
  const dispatcher = program('imc-dispatcher');
  const requestReply = program('request-reply', { metrics: undefined, sendsTelemetry: false });
  // With OpenTelemetry it no longer listens on the port that it declares.
  const adapterPort = atLeast(version, OTEL)
    ? { port: 9092, container: 'dispatcher' }
    : { port: 9090, portName: 'metrics' };
  const adapter = program('pingsource-mt-adapter', { metrics: { ...adapterPort, scalesToZero: true } });
  const receivers = [
    ...ingress,
    ...filter,
    ...dispatcher,
    ...program('job-sink', onDataPort),
    ...requestReply,
  ];
  const senders = [...ingress, ...filter, ...dispatcher, ...adapter, ...requestReply];
  const migration: PodGroup = {
    name: 'post-install',
    namespace: EVENTING_NAMESPACE,
    selector: { matchLabels: { app: 'storage-version-migration-eventing' } },
    usesApi: true,
  };
  const ports = EVENT_PORTS;
  return {
    groups: [
      ...program(EVENTING_CONTROLLER),
      ...program('eventing-webhook', { webhookPort: 8443 }),
      ...program('imc-controller', { webhookPort: 8443 }),
      ...program('mt-broker-controller', {}, 'broker-controller'),
      ...receivers,
      ...adapter,
      migration,
    ],
    flows: [
      { from: [...adapter, ...dispatcher], to: ingress, ports, purpose: 'pings and replies' },
      { from: ingress, to: dispatcher, ports, purpose: "a Broker's channel" },
      { from: dispatcher, to: filter, ports, purpose: 'Triggers' },
      ...earlier.flatMap((group) => {
        if (!group.gateway) return [];
        const { ports, local: neededPorts } = group.gateway;
        return { from: filter, to: [group], ports, neededPorts, purpose: 'events for Services' };
      }),
      // Sources, and another channel's dispatcher, may run anywhere.
      { from: ['any pod', REVISION_PODS], to: receivers, ports, purpose: 'sending events', isOptional: true },
      { from: senders, to: ['any address'], purpose: 'subscribers and sinks', isOptional: true },
    ],
  };
}
