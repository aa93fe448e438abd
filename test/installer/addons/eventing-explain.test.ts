import { expect, test } from '@jest/globals';
import { explain } from '../../../installer/addons/eventing/explain.js';

const object = (kind: string, conditions: string[][], more: object = {}): any => ({
  apiVersion: 'eventing.knative.dev/v1',
  kind,
  metadata: { name: 'events', namespace: 'team' },
  status: {
    conditions: conditions.map(([type, status, reason, message]) => ({ type, status, reason, message })),
  },
  ...more,
});
const BROKER = object('Broker', [['Ready', 'True']]);
const trigger = (conditions: string[][], spec: object = { broker: 'events' }) =>
  object('Trigger', conditions, { spec });
const ofClass = (name: string) =>
  object('Broker', [], { metadata: { annotations: { 'eventing.knative.dev/broker.class': name } } });
const NO_SUBSCRIBER = ['False', "Unable to get the Subscriber's URI", 'services "shop" not found'];

test.each([
  [ofClass('Kafka'), 'no controller has reconciled its class, Kafka', /Install the broker of that class/],
  [ofClass('MTChannelBasedBroker'), 'its class, MTChannelBasedBroker', /mt-broker-controller/],
  [
    object('Broker', [
      ['Ready', 'False', 'ChannelTemplateFailed'],
      ['TriggerChannelReady', 'False', 'ChannelTemplateFailed'],
    ]),
    'ChannelTemplateFailed',
    /spec.config/,
  ],
  [trigger([], { broker: 'other' }), 'its Broker other does not exist', /correct spec.broker/],
  [
    trigger([], { brokerRef: { name: 'events', namespace: 'else' } }),
    'its Broker events does not exist',
    /Create/,
  ],
  [
    trigger([
      ['DependencyReady', 'Unknown', 'Pending'],
      ['Ready', ...NO_SUBSCRIBER],
      ['SubscriberResolved', ...NO_SUBSCRIBER],
    ]),
    '"shop" not found',
    /spec.subscriber/,
  ],
  [
    object(
      'PingSource',
      [
        ['Deployed', 'Unknown'],
        ['SinkProvided', 'False', 'NotFound'],
      ],
      { spec: { sink: { ref: { kind: 'Broker', name: 'absent' } } } },
    ),
    'NotFound: its sink Broker absent does not exist',
    /spec.sink/,
  ],
  [
    object('ApiServerSource', [
      ['Deployed', 'False', 'Unavailable'],
      ['SufficientPermissions', 'False', 'Denied'],
    ]),
    'Denied',
    /ServiceAccount/,
  ],
])('the deepest cause is named, with its remedy (%#)', (unready, why, remedy) => {
  expect(explain(unready, [BROKER])).toMatchObject({
    why: expect.stringContaining(why),
    remedy: expect.stringMatching(remedy),
  });
});
