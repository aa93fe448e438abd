import type { Manifest, Typed } from '../../../core/manifest.js';
import { systemConfigMaps } from '../../checks/shared/settings.js';
import { ISTIOD_SELECTOR, listIstiods } from '../../cluster/istioctl.js';
import type { Kubectl } from '../../cluster/kubectl.js';
import { listObjects } from '../../cluster/objects.js';
import { pathOf } from '../../cluster/resources.js';
import { ifReadable, type Snapshot } from '../../cluster/snapshot.js';
import { inventoryAmong, readInventory, type Inventory } from '../inventory.js';
import type { WebhookConfiguration } from '../webhooks.js';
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

export function ownReads(kubectl: Kubectl): Sources {
  return {
    inventory: () => readInventory(kubectl),
    controllers: () => listControllers(kubectl),
    istiods: () => listIstiods(kubectl),
    webhookConfigurations: () =>
      ofEachKind((kind) => listObjects<WebhookConfiguration>(kubectl, pathOf(kind))),
    mayHave: () => Promise.resolve(true),
  };
}

/** Answers from what the checks read anyway. Checks can do without an answer; a plan then asks for itself. */
export function sharedReads(snapshot: Snapshot): Sources {
  const own = ownReads(snapshot.kubectl);
  return {
    async inventory() {
      const configMaps = await ifReadable(systemConfigMaps(snapshot));
      return configMaps ? inventoryAmong(configMaps) : own.inventory();
    },
    controllers: () => snapshot.once('controllers', () => own.controllers()),
    istiods: async () =>
      (await ifReadable(snapshot.list('Deployment', { labelSelector: ISTIOD_SELECTOR }))) ?? own.istiods(),
    webhookConfigurations: async () =>
      (await ifReadable(ofEachKind((kind) => snapshot.cluster(kind)))) ?? own.webhookConfigurations(),
    mayHave: (namespace) => snapshot.mayHave(namespace),
  };
}

async function ofEachKind(
  list: (kind: (typeof WEBHOOK_KINDS)[number]) => Promise<WebhookConfiguration[]>,
): Promise<WebhookConfiguration[]> {
  return (await Promise.all(WEBHOOK_KINDS.map(list))).flat();
}
