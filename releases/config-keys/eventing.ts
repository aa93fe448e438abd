import { anyCase, BOOLEAN, choice, format, having, integer, key, orEmpty, TEXT } from './define.js';
import { FLAG } from './features.js';
import { LEADER_ELECTION } from './leader-election.js';
import { LOGGING, OBSERVABILITY, TRACING } from './observability.js';
import type { Catalog } from './types.js';

// The other flags are switches, which a release's own ConfigMap shows.
const FEATURES = [
  key('transport-encryption', anyCase(choice('disabled', 'permissive', 'strict'))),
  key('default-authorization-mode', anyCase(choice('allow-all', 'deny-all', 'allow-same-namespace')), {
    since: '1.15',
  }),
  key('new-trigger-filters', FLAG, { removed: '1.15' }),
  ...having({ unlisted: true }, [
    key('apiserversources-nodeselector-*', TEXT, { since: '1.14' }),
    key('oidc-discovery-base-url', format('url'), { since: '1.16' }),
    key('requestreply-default-timeout', format('isoDuration'), { since: '1.17' }),
  ]),
];

const SELECTOR = orEmpty(format('labelSelector'));

/** The types of Eventing's keys. Which of them a release has shows in its files, so this goes through `withOwnKeys`. */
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
    ['observability', [...OBSERVABILITY, key('sink-event-error-reporting.enable', BOOLEAN)]],
    ['tracing', TRACING],
  ]),
};
