import { redact } from '../../../core/disclosure/redact.js';
import { textAt } from '../../../core/embedded-yaml.js';
import { BROKER_CLASS_ANNOTATION, CHANNEL_BASED_BROKER } from '../../../releases/third-parties/eventing.js';
import { openConditions, type CustomObject } from '../../kube/resources.js';
import type { Explained } from '../common/checks.js';

/** What to do about each condition, the likeliest root cause first. */
const REMEDIES: Readonly<Record<string, string>> = {
  BrokerReady: "Mend the Trigger's Broker first.",
  TriggerChannelReady:
    "Point the Broker's spec.config at a ConfigMap whose channel-template-spec names a channel that is installed.",
  IngressReady: 'Mend the pods of mt-broker-ingress.',
  FilterReady: 'Mend the pods of mt-broker-filter.',
  SubscriberResolved:
    'Point spec.subscriber at something that exists and has an address, such as a Ready Service.',
  SinkProvided: 'Point spec.sink at something that exists and has an address, such as a Ready Broker.',
  DeadLetterSinkResolved: 'Point spec.delivery.deadLetterSink at something that exists and has an address.',
  DependencyReady: "Mend the source that the Trigger's annotation knative.dev/dependency names.",
  SufficientPermissions: "Let the source's ServiceAccount get, list and watch its resources.",
  Deployed: "See the pods of the source's adapter: their image, pull secrets and log.",
  ReceiveAdapterReady: "See the pods of the source's Deployment: their image, pull secrets and log.",
};

/** Why an object is not Ready. `all` are the objects that it may wait for: those of the namespace `scope`, or of every one. */
export function explain(object: CustomObject, all: readonly CustomObject[], scope?: string): Explained {
  const candidates = openConditions(object);
  const telling =
    Object.keys(REMEDIES).flatMap((type) => candidates.filter((one) => one.type === type))[0] ??
    candidates[0];
  const missing = object.kind === 'Trigger' ? missingBroker(object, all, scope) : undefined;
  if (missing) {
    const remedy = "Create the Broker in the Trigger's namespace, or correct spec.broker.";
    return { object, why: `its Broker ${missing} does not exist`, remedy, isInSpec: true };
  }
  if (telling) {
    const { type, reason, message } = telling;
    const said = message ? redact(message, [object]) : type === 'SinkProvided' && aboutSink(object);
    const why = [reason, said].filter(Boolean).join(': ');
    return { object, why, remedy: REMEDIES[type], isInSpec: /^Sink|Resolved$|Permissions$/.test(type) };
  }
  const brokerClass = object.kind === 'Broker' && object.metadata.annotations?.[BROKER_CLASS_ANNOTATION];
  if (!brokerClass) return { object, why: 'no controller has reconciled it' };
  return {
    object,
    why: `no controller has reconciled its class, ${brokerClass}`,
    remedy:
      brokerClass === CHANNEL_BASED_BROKER
        ? 'Mend mt-broker-controller, or install it with eventing.broker: in-memory.'
        : 'Install the broker of that class, or create the Broker again with another.',
  };
}

/** A source's condition may have a reason and no message. */
function aboutSink(source: CustomObject): string {
  const target = ['kind', 'name'].flatMap((field) => textAt(source, 'spec', 'sink', 'ref', field) ?? []);
  return `its sink ${[...target, 'does not exist, or has no address'].join(' ')}`;
}

function missingBroker(
  trigger: CustomObject,
  all: readonly CustomObject[],
  scope?: string,
): string | undefined {
  const name = textAt(trigger, 'spec', 'brokerRef', 'name') ?? textAt(trigger, 'spec', 'broker');
  const namespace = textAt(trigger, 'spec', 'brokerRef', 'namespace') ?? trigger.metadata.namespace;
  const exists = all.some(
    ({ kind, metadata }) => kind === 'Broker' && metadata.name === name && metadata.namespace === namespace,
  );
  return exists || (scope && scope !== namespace) ? undefined : name;
}
