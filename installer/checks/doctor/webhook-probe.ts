import type { Manifest } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import { selects } from '../../../core/selectors.js';
import { qualified } from '../../../core/text.js';
import { backendOf, servingWebhooks, type ServingWebhook } from '../../knative/leftovers.js';
import { classify } from '../../knative/webhooks.js';
import { ANY_FAILURE, failureOf, ignoring, isForbidden } from '../../kube/api-error.js';
import { refTo } from '../../kube/resources.js';
import { applyObject } from '../../kube/write.js';
import type { DoctorContext } from './context.js';

export interface Probe {
  readonly webhook: ServingWebhook;
  /** `namespace/name` of its Deployment. */
  readonly workload: string;
  /** `answered` covers a denial too: the call got through. */
  readonly result: 'answered' | 'unreachable' | 'certificate' | 'unregistered' | 'untested';
  readonly detail: string;
}

/** Has the API server call each of Knative's webhook Services, by a dry run of an object that they admit. */
export function probeWebhooks(context: DoctorContext): Promise<Probe[]> {
  return context.snapshot.once('webhook probes', async () => {
    const { namespace } = context.knative;
    const webhooks = (await servingWebhooks(context.snapshot)).filter(
      ({ configuration: { metadata }, service }) =>
        service.namespace === namespace && /^(config\.webhook\.|webhook\.serving\.)/.test(metadata.name),
    );
    return (await Promise.all(webhooks.map((webhook) => probe(context, webhook)))).flat();
  });
}

async function probe(context: DoctorContext, webhook: ServingWebhook): Promise<Probe[]> {
  const backend = await backendOf(context.snapshot, webhook);
  if (!backend) return [];
  const facts = { webhook, workload: qualified(backend) };
  // The webhook fills in its rules when it starts. Until then every dry run passes untested.
  if (!webhook.hasRules) {
    return [
      { ...facts, result: 'unregistered', detail: `${webhook.configuration.metadata.name} has no rules yet` },
    ];
  }
  const sample = await sampleFor(context, webhook);
  if (!sample) return [];
  const failure = await failureOf(applyObject(context.snapshot.cluster, sample, { dryRun: true }));
  if (failure && isForbidden(failure)) throw failure;
  const detail = failure?.timedOut
    ? 'the dry run did not end'
    : (failure?.detail.replace(/^Internal error occurred: /, '') ?? '');
  return [{ ...facts, result: failure ? classify(detail, webhook.service) : 'answered', detail }];
}

async function sampleFor(context: DoctorContext, webhook: ServingWebhook): Promise<Manifest | undefined> {
  const { namespace } = context.knative;
  const name = `${MANAGER}-probe`;
  if (!webhook.configuration.metadata.name.startsWith('config.')) {
    // A Route runs no code, so the right to this dry run gives no other.
    return {
      ...refTo('Route.knative', { name, namespace }),
      spec: { traffic: [{ configurationName: name, percent: 100 }] },
    };
  }
  // It admits the ConfigMaps that its selector takes, so the probe borrows the labels of one.
  const selector = webhook.configuration.webhooks?.[0]?.objectSelector;
  const configMaps = (await ignoring(ANY_FAILURE, context.snapshot.within(namespace, 'ConfigMap'))) ?? [];
  const model = configMaps.find(({ metadata }) => selects(selector, metadata.labels));
  return (
    model && {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name, namespace, labels: model.metadata.labels },
    }
  );
}
