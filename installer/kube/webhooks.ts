import { isEmpty } from '../../core/field-path.js';
import {
  isWebhookConfiguration,
  keyOf,
  ofKind,
  type Manifest,
  type ObjectRef,
  type Typed,
  type WebhookConfiguration,
} from '../../core/manifest.js';
import { isSelectedBy } from './pods.js';
import { refTo } from './resources.js';
import type { Snapshot } from './snapshot.js';

export type Webhook = NonNullable<WebhookConfiguration['webhooks']>[number];

/** None for an object of another kind. */
export function webhooksOf(object: Manifest | undefined): Webhook[] {
  return object && isWebhookConfiguration(object) ? (object.webhooks ?? []) : [];
}

/** The Services that a configuration's webhooks call. */
export function servicesOf(configuration: Manifest): ObjectRef[] {
  return webhooksOf(configuration).flatMap(({ clientConfig }) =>
    clientConfig?.service ? refTo('Service', clientConfig.service) : [],
  );
}

export async function listWebhookConfigurations(
  reader: Pick<Snapshot, 'list'>,
): Promise<WebhookConfiguration[]> {
  const kinds = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'] as const;
  return (await Promise.all(kinds.map((kind) => reader.list(kind)))).flat();
}

/** The Deployments among `objects` that serve a configuration's webhooks. */
export function serversOf(
  configuration: WebhookConfiguration,
  objects: readonly Manifest[],
): Typed<'Deployment'>[] {
  const called = servicesOf(configuration).map(keyOf);
  const services = ofKind(objects, 'Service').filter((service) => called.includes(keyOf(service)));
  return ofKind(objects, 'Deployment').filter((deployment) =>
    services.some(
      ({ metadata, spec }) =>
        metadata.namespace === deployment.metadata.namespace &&
        !isEmpty(spec?.selector) &&
        isSelectedBy(deployment, spec?.selector),
    ),
  );
}

export interface AdmissionRule {
  readonly apiGroups?: readonly string[];
  readonly resources?: readonly string[];
  readonly operations?: readonly string[];
}
