import { redact } from '../../../core/disclosure/redact.js';
import { textAt } from '../../../core/embedded-yaml.js';
import { nameOf, typeOf, type Manifest } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import { counted, listed } from '../../../core/text.js';
import {
  BROKER_CLASS_ANNOTATION,
  CHANNEL_BASED_BROKER,
  EVENTING,
  EVENTING_NAMESPACE,
} from '../../../releases/third-parties/eventing.js';
import { minorOf } from '../../../releases/version.js';
import { isMadeByEventing } from '../../addons/eventing/objects.js';
import { fail, NotApplicable, pass, skip, warn } from '../../engine/check.js';
import { releaseOf } from '../../knative/discover.js';
import { failureOf } from '../../kube/api-error.js';
import { conditionOf, isReady, named, type CustomObject } from '../../kube/resources.js';
import { applyObject } from '../../kube/write.js';
import { isForbidden } from '../check.js';
import { eventingObjects } from '../shared/apps.js';
import type { DoctorCheck, DoctorContext } from './context.js';
import { releaseIn } from './release.js';
import { classify } from './webhook-probe.js';
import { remedyFor } from './webhooks.js';

const WEBHOOK = `${EVENTING_NAMESPACE}/eventing-webhook`;

async function controllerIn(context: DoctorContext): Promise<Manifest | undefined> {
  const controller = await context.eventingController();
  if (!controller && !context.settings?.eventing) throw new NotApplicable('the install has no Eventing');
  return controller;
}

export const eventingRelease: DoctorCheck = {
  id: 'eventing-release',
  about: "Eventing is installed where the configuration has it, and is of Serving's minor.",
  async run(context) {
    const controller = await controllerIn(context);
    if (!controller) {
      return fail(
        `Eventing's controller is not in ${EVENTING_NAMESPACE}`,
        'Install it with `cdk8s-knative apply`.',
      );
    }
    const [version, serving] = [releaseOf(controller), releaseIn(context)];
    if (!version) return skip("Eventing's controller carries no release label");
    if (minorOf(version) === minorOf(serving)) return pass(`Eventing ${version} is in ${EVENTING_NAMESPACE}`);
    return warn(
      `Eventing is ${version}, and Serving is ${serving}`,
      'Bring both to one minor, one minor at a time. If an upgrade stopped midway, run `cdk8s-knative upgrade` again.',
    );
  },
};

export const eventingWebhook: DoctorCheck = {
  id: 'eventing-webhook',
  about: "The API server reaches and trusts Eventing's webhooks, in a dry run.",
  symptomOf: ['workloads', 'crds'],
  async run(context) {
    if (!(await controllerIn(context))) return skip('Eventing is not installed');
    const { snapshot } = context;
    const registered = await snapshot.list('MutatingWebhookConfiguration');
    const own = named(registered, 'webhook.eventing.knative.dev');
    if (!own?.webhooks?.[0]?.rules?.length) {
      return (own ? warn : fail)(
        `${WEBHOOK} ${own ? 'has not filled in its' : 'has no'} webhook configuration, so a new Broker gets no class`,
        own ? "See the webhook's log." : 'Apply again to restore it.',
        { workloads: [WEBHOOK] },
      );
    }
    for (const { group, version, kind } of EVENTING.webhookSamples) {
      const metadata = { name: `${MANAGER}-probe`, namespace: EVENTING_NAMESPACE };
      const sample = { apiVersion: `${group}/${version}`, kind, metadata };
      const failure = await failureOf(applyObject(snapshot.cluster, sample, { dryRun: true }));
      if (failure && isForbidden(failure)) throw failure;
      const detail = failure?.timedOut ? 'the dry run did not end' : failure?.detail;
      const result = detail === undefined ? 'answered' : classify(detail, metadata);
      // The in-memory channel is optional.
      if (result === 'answered' || (result === 'untested' && kind !== 'Broker')) continue;
      if (result === 'untested') return skip(`the dry run got no answer from ${WEBHOOK}: ${detail}`);
      const workload = kind === 'Broker' ? WEBHOOK : `${EVENTING_NAMESPACE}/imc-controller`;
      return fail(
        `the webhook ${workload} ${result === 'certificate' ? 'has a bad certificate' : 'is unreachable for the API server'}`,
        result === 'certificate'
          ? '`cdk8s-knative apply` replaces its Secret, and the webhook makes a new certificate.'
          : remedyFor(detail ?? '').replace('workloads.webhook', `workloads.${workload.split('/')[1]}`),
        { workloads: [workload], evidence: [detail ?? ''] },
      );
    }
    return pass(`the API server reaches ${WEBHOOK}`);
  },
};

export const eventingResources: DoctorCheck = {
  id: 'eventing-resources',
  about: 'Every Broker, Trigger, channel, source, sink and flow is Ready. It says why one is not.',
  symptomOf: ['workloads', 'eventing-release', 'eventing-webhook'],
  async run(context) {
    if (!context.scope) await controllerIn(context);
    const all = await eventingObjects(context.snapshot, context.scope);
    const own = all.filter((object) => !isMadeByEventing(object));
    const found = own
      .filter((object) => !isReady(object))
      .map((object) => explain(object, all, context.scope));
    if (own.length === 0) return skip('there is no Broker, Trigger or source to judge');
    if (!found[0]) return pass(`all of ${counted(own.length, 'object')} are Ready`);
    const first = found[0].object;
    const remedies = [...new Set(found.flatMap(({ remedy }) => remedy ?? []))];
    const outcome = (
      found.some(({ object }) => conditionOf(object, 'Ready')?.status === 'False') ? fail : warn
    )(
      `${found.length} of ${counted(own.length, 'object')} not Ready: ${listed(found.map(({ object }) => nameOf(object)))}`,
      `${remedies.join(' ') || 'Mend what the conditions name.'} For more: kubectl describe ${typeOf(first).toLowerCase()} -n ${first.metadata.namespace} ${first.metadata.name}`,
      { evidence: found.map(({ object, why }) => `${nameOf(object)}: ${why}`) },
    );
    // A workload that is down does not explain a wrong reference.
    return found.some(({ isInSpec }) => isInSpec) ? { ...outcome, because: [] } : outcome;
  },
};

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

export interface Explained {
  readonly object: CustomObject;
  readonly why: string;
  readonly remedy?: string;
  /** The cause is in what the object names. */
  readonly isInSpec?: boolean;
}

/** Why an object is not Ready. `all` are the objects that it may wait for: those of the namespace `scope`, or of every one. */
export function explain(object: CustomObject, all: readonly CustomObject[], scope?: string): Explained {
  const open = object.status?.conditions?.filter((one) => one.status !== 'True' && one.reason) ?? [];
  // One that is False stops the others, which then stay Unknown.
  const candidates = open.some(isFalse) ? open.filter(isFalse) : open;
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

const isFalse = ({ status }: { status: string }): boolean => status === 'False';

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
