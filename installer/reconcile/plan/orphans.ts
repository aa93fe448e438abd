import { keyOf, type Manifest } from '../../../core/manifest.js';
import { phaseOf } from '../../../core/markers.js';
import { isOurs } from '../../state/ownership.js';
import { isWebhookConfiguration, serversOf } from '../../state/webhooks.js';
import type { Survey } from './types.js';

export function isServingWebhook({ metadata }: Manifest): boolean {
  return /\.(serving|networking\.internal)\.knative\.dev$/.test(metadata.name);
}

/** Webhook configurations with nothing behind them, which would block the objects that their webhook needs to start. */
export function findOrphans(
  objects: readonly Manifest[],
  { live, entries, deadWebhooks }: Survey,
): Manifest[] {
  const unserved = objects
    .filter(isWebhookConfiguration)
    .filter((configuration) => {
      const servers = phaseOf(configuration) === 'apps' ? [] : serversOf(configuration, objects);
      return servers.length > 0 && !servers.some((server) => live.has(keyOf(server)));
    })
    .flatMap((configuration) => live.get(keyOf(configuration)) ?? [])
    .filter((found) => isServingWebhook(found) || isOurs(found, entries.get(keyOf(found))));
  const wanted = new Set(objects.map(keyOf));
  return [...unserved, ...deadWebhooks.filter((other) => !wanted.has(keyOf(other)))];
}
