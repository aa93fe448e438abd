import type { Manifest, Typed } from '../../../core/manifest.js';
import { systemConfigMaps } from '../../state/embedded-yaml.js';
import { ISTIOD_SELECTOR, listIstiods } from '../../state/istioctl.js';
import type { Cluster } from '../../kube/cluster.js';
import { listObjects } from '../../kube/objects.js';
import { pathOf } from '../../kube/resources.js';
import { ifReadable, type Snapshot } from '../../kube/snapshot.js';
import { inventoryAmong, readInventory, type Inventory } from '../../state/inventory.js';
import type { WebhookConfiguration } from '../../state/webhooks.js';
import { listControllers } from './releases.js';

const WEBHOOK_KINDS = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'] as const;

/** What a plan reads beside the install's own objects. */
export interface Sources {
  inventory(): Promise<Inventory | undefined>;
  controllers(): Promise<Manifest[]>;
  istiods(): Promise<Typed<'Deployment'>[]>;
  webhookConfigurations(): Promise<WebhookConfiguration[]>;
  /** False for a namespace that is known not to exist. */
  mayHave(namespace: string): Promise<boolean>;
}

export function ownReads(cluster: Cluster): Sources {
  return {
    inventory: () => readInventory(cluster),
    controllers: () => listControllers(cluster),
    istiods: () => listIstiods(cluster),
    webhookConfigurations: () =>
      ofEachKind((kind) => listObjects<WebhookConfiguration>(cluster, pathOf(kind))),
    mayHave: () => Promise.resolve(true),
  };
}

/** Answers from what the checks read anyway. Checks can do without an answer; a plan then asks for itself. */
export function sharedReads(snapshot: Snapshot): Sources {
  const own = ownReads(snapshot.cluster);
  return {
    async inventory() {
      const configMaps = await ifReadable(systemConfigMaps(snapshot));
      return configMaps ? inventoryAmong(configMaps) : own.inventory();
    },
    controllers: () => snapshot.once('controllers', () => own.controllers()),
    istiods: async () =>
      (await ifReadable(snapshot.list('Deployment', { labelSelector: ISTIOD_SELECTOR }))) ?? own.istiods(),
    webhookConfigurations: async () =>
      (await ifReadable(ofEachKind((kind) => snapshot.list(kind)))) ?? own.webhookConfigurations(),
    mayHave: (namespace) => snapshot.mayHave(namespace),
  };
}

async function ofEachKind(
  list: (kind: (typeof WEBHOOK_KINDS)[number]) => Promise<WebhookConfiguration[]>,
): Promise<WebhookConfiguration[]> {
  return (await Promise.all(WEBHOOK_KINDS.map(list))).flat();
}
