import { isEmpty } from '../../core/field-path.js';
import { isKind, ofKind, type Manifest, type Typed } from '../../core/manifest.js';
import { componentOf } from '../../core/markers.js';
import { thirdPartyNamed } from '../../releases/third-parties/index.js';
import type { Cluster } from '../kube/cluster.js';
import { isSelectedBy } from './pods.js';

export type WebhookConfiguration =
  Typed<'MutatingWebhookConfiguration'> | Typed<'ValidatingWebhookConfiguration'>;
export type Webhook = NonNullable<WebhookConfiguration['webhooks']>[number];

export function isWebhookConfiguration(object: Manifest): object is WebhookConfiguration {
  return isKind(object, 'MutatingWebhookConfiguration') || isKind(object, 'ValidatingWebhookConfiguration');
}

/** False for one that may stay without rules, or is never called. */
export function isAwaited(configuration: WebhookConfiguration): boolean {
  return !thirdPartyNamed(componentOf(configuration))?.idleWebhooks?.test(configuration.metadata.name);
}

export async function listWebhookConfigurations(cluster: Cluster): Promise<WebhookConfiguration[]> {
  const kinds = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'] as const;
  return (await Promise.all(kinds.map((kind) => cluster.list(kind)))).flat();
}

/** The Deployments among `objects` that serve a configuration's webhooks. */
export function serversOf(
  configuration: WebhookConfiguration,
  objects: readonly Manifest[],
): Typed<'Deployment'>[] {
  const services = ofKind(objects, 'Service').filter(({ metadata }) =>
    configuration.webhooks?.some(
      ({ clientConfig: { service } }) =>
        service?.name === metadata.name && service.namespace === metadata.namespace,
    ),
  );
  return ofKind(objects, 'Deployment').filter((deployment) =>
    services.some(
      ({ metadata, spec }) =>
        metadata.namespace === deployment.metadata.namespace &&
        !isEmpty(spec?.selector) &&
        isSelectedBy(deployment, spec?.selector),
    ),
  );
}
