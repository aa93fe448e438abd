import { anyCase, BOOLEAN, choice, format, having, integer, key, orEmpty, TEXT } from './define.js';
import { FLAG } from './features.js';
import { LEADER_ELECTION } from './leader-election.js';
import { LOGGING, OBSERVABILITY, TRACING } from './observability.js';
import type { Catalog, ConfigKey, KeyFacts } from './types.js';

const flags = (facts: KeyFacts, ...names: string[]): ConfigKey[] =>
  names.map((name) => key(name, FLAG, facts));
const images = (since: string, ...names: string[]): ConfigKey[] =>
  names.map((name) => key(name, format('nonEmptyText'), { since }));

const FEATURES = [
  key('transport-encryption', anyCase(choice('disabled', 'permissive', 'strict'))),
  key('default-authorization-mode', anyCase(choice('allow-all', 'deny-all', 'allow-same-namespace')), {
    since: '1.15',
  }),
  ...flags({}, 'delivery-retryafter', 'delivery-timeout', 'eventtype-auto-create'),
  ...flags({}, 'kreference-group', 'kreference-mapping'),
  ...flags({ removed: '1.15' }, 'new-trigger-filters'),
  ...flags({ since: '1.12', removed: '1.13' }, 'authentication.oidc'),
  ...flags({ since: '1.13' }, 'authentication-oidc'),
  ...flags({ since: '1.14' }, 'cross-namespace-event-links'),
  ...flags({ since: '1.15' }, 'new-apiserversource-filters'),
  ...having({ unlisted: true }, [
    key('apiserversources-nodeselector-*', TEXT, { since: '1.14' }),
    key('oidc-discovery-base-url', format('url'), { since: '1.16' }),
    key('requestreply-default-timeout', format('isoDuration'), { since: '1.17' }),
  ]),
];

const SELECTOR = orEmpty(format('labelSelector'));

const INTEGRATIONS = [
  ...images('1.18', 'aws-ddb-streams-source', 'aws-s3-sink', 'aws-s3-source', 'aws-sns-sink'),
  ...images('1.18', 'aws-sqs-sink', 'aws-sqs-source', 'log-sink', 'timer-source'),
  ...images('1.20', 'aws-eventbridge-sink', 'jsonata-transformer'),
];

// Eventing has no queue-proxy and no request log. It reads the other keys, whether its example shows them or not.
const TELEMETRY = OBSERVABILITY.filter(({ name }) => !/^logging\.|^request-metrics-/.test(name));

/** Eventing's keys in the releases that we know. `withOwnKeys` fits them to a release's files. */
export const EVENTING_KEYS: Catalog = {
  title: 'Eventing',
  path: ['eventing', 'config'],
  unchecked: 'A patch can set any key.',
  configMaps: new Map([
    [
      'br-default-channel',
      [key('channel-template-spec', format('channelTemplate'), { alias: 'channelTemplateSpec' })],
    ],
    ['br-defaults', [key('default-br-config', format('brokerDefaults'))]],
    ['default-ch-webhook', [key('default-ch-config', format('channelDefaults'))]],
    ['eventing-integrations-images', INTEGRATIONS],
    ['eventing-transformations-images', images('1.18', 'transform-jsonata')],
    ['features', FEATURES],
    [
      'imc-event-dispatcher',
      [key('MaxIdleConnections', integer()), key('MaxIdleConnectionsPerHost', integer())],
    ],
    ['kreference-mapping', [key('*', format('referenceTemplate'))]],
    ['ping-defaults', [key('data-max-size', integer({ min: -1 }), { alias: 'dataMaxSize' })]],
    ['sugar', [key('namespace-selector', SELECTOR), key('trigger-selector', SELECTOR)]],
    // These are parsed by knative.dev/pkg, as Serving's are.
    ['leader-election', LEADER_ELECTION],
    ['logging', [...LOGGING, key('klog-verbosity', orEmpty(integer({ min: 0, max: 9 })), { since: '1.23' })]],
    [
      'observability',
      [...having({ unlisted: true }, TELEMETRY), key('sink-event-error-reporting.enable', BOOLEAN)],
    ],
    ['tracing', TRACING],
  ]),
};
