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
import { componentOf } from '../../core/markers.js';
import { thirdPartyNamed } from '../../releases/third-parties/index.js';
import { refTo } from '../kube/resources.js';
import type { Snapshot } from '../kube/snapshot.js';
import { isSelectedBy } from './pods.js';

export type Webhook = NonNullable<WebhookConfiguration['webhooks']>[number];

/** None for an object of another kind. */
export function webhooksOf(object: Manifest): Webhook[] {
  return isWebhookConfiguration(object) ? (object.webhooks ?? []) : [];
}

/** The Services that a configuration's webhooks call. */
export function servicesOf(configuration: Manifest): ObjectRef[] {
  return webhooksOf(configuration).flatMap(({ clientConfig }) =>
    clientConfig?.service ? refTo('Service', clientConfig.service) : [],
  );
}

/** True for a configuration of Serving or its networking layers, but not for one of Eventing. */
export function isServingWebhook({ metadata }: Manifest): boolean {
  return /\.(serving|networking\.internal)\.knative\.dev$/.test(metadata.name);
}

/** False for one that may stay without rules, or is never called. */
export function isAwaited(configuration: WebhookConfiguration): boolean {
  return !thirdPartyNamed(componentOf(configuration))?.idleWebhooks?.test(configuration.metadata.name);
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
