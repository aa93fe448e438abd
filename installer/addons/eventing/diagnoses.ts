import { nameOf, typeOf, type Manifest } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import { counted } from '../../../core/text.js';
import { EVENTING, EVENTING_NAMESPACE } from '../../../releases/third-parties/eventing.js';
import { minorOf } from '../../../releases/version.js';
import { fail, NotApplicable, pass, skip, warn } from '../../engine/check.js';
import { releaseOf } from '../../knative/discover.js';
import { classify, remedyFor } from '../../knative/webhooks.js';
import { failureOf, isForbidden } from '../../kube/api-error.js';
import { isReady, named } from '../../kube/resources.js';
import { applyObject } from '../../kube/write.js';
import { judgeUnready, releaseIn, type LiveCheck, type LiveInstall } from '../common/checks.js';
import { explain } from './explain.js';
import { eventingObjects, expectedController, isMadeByEventing } from './objects.js';

const WEBHOOK = `${EVENTING_NAMESPACE}/eventing-webhook`;

async function controllerIn(context: LiveInstall): Promise<Manifest | undefined> {
  const controller = await expectedController(context);
  if (!controller && !context.settings?.eventing) throw new NotApplicable('the install has no Eventing');
  return controller;
}

export const eventingRelease: LiveCheck = {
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

export const eventingWebhook: LiveCheck = {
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

export const eventingResources: LiveCheck = {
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
    const resourceOf = (object: Manifest): string => typeOf(object).toLowerCase();
    const outcome = judgeUnready(found, counted(own.length, 'object'), nameOf, resourceOf);
    // A workload that is down does not explain a wrong reference.
    return found.some(({ isInSpec }) => isInSpec) ? { ...outcome, because: [] } : outcome;
  },
};
