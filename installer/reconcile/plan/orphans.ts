import { keyOf, type Manifest, type ObjectRef } from '../../../core/manifest.js';
import { phaseOf } from '../../../core/markers.js';
import type { Cluster } from '../../kube/cluster.js';
import { getObjects } from '../../kube/objects.js';
import { isOurs } from '../../state/ownership.js';
import { isWebhookConfiguration, serversOf, type WebhookConfiguration } from '../../state/webhooks.js';
import type { Survey } from './types.js';

const OF_SERVING = /\.(serving|networking\.internal)\.knative\.dev$/;

/**
 * Webhook configurations with nothing behind them, which would block the objects that their webhook needs to start.
 * Among `others` may be configurations that an earlier install of Serving has left.
 */
export async function findOrphans(
  cluster: Cluster,
  objects: readonly Manifest[],
  { live, entries }: Survey,
  others: readonly WebhookConfiguration[],
): Promise<Manifest[]> {
  const unserved = objects
    .filter(isWebhookConfiguration)
    .filter((configuration) => {
      const servers = phaseOf(configuration) === 'apps' ? [] : serversOf(configuration, objects);
      return servers.length > 0 && !servers.some((server) => live.has(keyOf(server)));
    })
    .flatMap((configuration) => live.get(keyOf(configuration)) ?? [])
    .filter((found) => OF_SERVING.test(found.metadata.name) || isOurs(found, entries.get(keyOf(found))));

  const wanted = new Set(objects.map(keyOf));
  const unwanted = others.filter(
    (other) => OF_SERVING.test(other.metadata.name) && !wanted.has(keyOf(other)),
  );
  const services = await getObjects(cluster, unwanted.flatMap(servicesOf));
  const isDead = (configuration: WebhookConfiguration): boolean =>
    servicesOf(configuration).some((service) => !services.has(keyOf(service)));
  return [...unserved, ...unwanted.filter(isDead)];
}

function servicesOf({ webhooks = [] }: WebhookConfiguration): ObjectRef[] {
  return webhooks.flatMap(({ clientConfig: { service } }) =>
    service ? [{ apiVersion: 'v1', kind: 'Service', metadata: service }] : [],
  );
}
