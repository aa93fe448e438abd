import type { Manifest } from '../../../core/manifest.js';
import type { KeyPath } from '../../../core/problem.js';
import { Trigger } from '../../../imports/eventing.knative.dev.js';
import { Service } from '../../../imports/serving.knative.dev.js';
import { secondsOf } from '../props/read.js';
import type { AppDelivery, AppSubscription } from '../props/types.js';
import type { PodWriter } from './pod.js';
import type { AppName } from './service.js';

export function triggerOf(
  key: string,
  { broker, filter = {}, path, delivery }: AppSubscription,
  { name, namespace }: AppName,
  writer: PodWriter,
): Manifest {
  const brokerName = writer.nameOf(broker, ['subscriptions', key, 'broker']);
  return {
    ...Trigger.GVK,
    metadata: { name: `${name}-${key}`, namespace },
    spec: {
      broker: brokerName,
      filter: Object.keys(filter).length > 0 ? { attributes: filter } : undefined,
      subscriber: { ref: { ...Service.GVK, name }, uri: path },
      delivery: delivery && deliveryOf(delivery, brokerName, ['subscriptions', key, 'delivery'], writer),
    },
  };
}

/** A Trigger's `delivery` replaces its Broker's whole, so one that named only a sink would never retry. */
function deliveryOf(delivery: AppDelivery, broker: string, path: KeyPath, writer: PodWriter): object {
  const { retry = 10, backoffPolicy = 'exponential', backoffDelay = 0.2, deadLetterSink: sink } = delivery;
  return {
    retry,
    backoffPolicy,
    backoffDelay: `PT${secondsOf(backoffDelay)}S`,
    deadLetterSink: sink && destinationOf(sink, broker, [...path, 'deadLetterSink'], writer),
  };
}

function destinationOf(
  sink: NonNullable<AppDelivery['deadLetterSink']>,
  broker: string,
  path: KeyPath,
  writer: PodWriter,
): object {
  if (typeof sink === 'string') return { uri: sink };
  const object = 'service' in sink ? sink.service : sink;
  const { apiVersion, kind } = object;
  const name = writer.nameOf(object, path);
  if (kind === 'Broker' && name === broker) {
    const message = 'the Broker would give each failed event to this subscription again';
    writer.problems.push({ path, message, remedy: 'give another Broker, or an app' });
  }
  return { ref: { apiVersion, kind, name } };
}
