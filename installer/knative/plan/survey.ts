import { isEmpty } from '../../../core/field-path.js';
import {
  isKind,
  isWebhookConfiguration,
  keyOf,
  type Manifest,
  type ObjectRef,
  type WebhookConfiguration,
} from '../../../core/manifest.js';
import { phaseOf } from '../../../core/markers.js';
import type { Installation } from '../../../core/settings.js';
import type { InventoryEntry } from '../../engine/inventory.js';
import { isOurs } from '../../engine/ownership.js';
import type { Cluster } from '../../kube/cluster.js';
import { pathOf } from '../../kube/resources.js';
import { listWebhookConfigurations, serversOf, servicesOf } from '../../kube/webhooks.js';
import { gatewayRef } from '../gateways.js';
import { readInstalled } from '../installed.js';
import { losesReplicas } from '../live-values.js';
import { neededElsewhere } from './needed-parts.js';
import { isFromOwnChart } from './rules.js';
import type { PlanOptions, Survey } from './types.js';
import { isServingWebhook } from '../webhooks.js';

/** The objects that a plan reads by name, beside those on record. */
export function surveyedRefs(installation: Installation): ObjectRef[] {
  const { settings, objects, foreignFields, postInstall } = installation;
  const gateway = gatewayRef(settings);
  return [
    ...objects,
    ...foreignFields,
    ...postInstall,
    ...neededElsewhere(installation),
    ...(gateway ? [gateway] : []),
  ];
}

/** True for a Secret that a program fills, such as with a webhook's private key. Of a record, for any that is ours. */
export function isUnwrittenSecret(ref: Manifest | ObjectRef | InventoryEntry): boolean {
  const object: Manifest = { ...ref };
  if (!isKind(object, 'Secret') || !isEmpty({ ...object.data, ...object.stringData })) return false;
  return !('phase' in ref) || !(isFromOwnChart(ref as InventoryEntry) || ref.component === 'manifests');
}

/** Reads all that a plan is decided on. */
export async function survey(
  cluster: Cluster,
  installation: Installation,
  { isReadOnly }: PlanOptions = {},
): Promise<Survey> {
  const { objects } = installation;
  const isDispensable = isReadOnly ? isUnwrittenSecret : undefined;
  const installed = await readInstalled(cluster, surveyedRefs(installation), isDispensable);
  const isRunning = installed.controllers.length > 0;
  const isScaled = objects.some((object) => losesReplicas(object, installed.live.get(keyOf(object))));
  const [deadWebhooks, services, autoscalers] = await Promise.all([
    isRunning ? [] : listDeadWebhooks(cluster),
    isRunning ? undefined : cluster.getPath<{ items: unknown[] }>(pathOf('Service.knative'), { limit: '1' }),
    isScaled ? cluster.list('HorizontalPodAutoscaler') : [],
  ]);
  return {
    ...installed,
    deadWebhooks,
    autoscalers,
    isInUse: isRunning || Boolean(services?.items.length),
  };
}

async function listDeadWebhooks(cluster: Cluster): Promise<WebhookConfiguration[]> {
  const ofServing = (await listWebhookConfigurations(cluster)).filter(isServingWebhook);
  const services = await cluster.getAll(ofServing.flatMap(servicesOf));
  return ofServing.filter((found) => servicesOf(found).some((service) => !services.has(keyOf(service))));
}

/** The live objects among `wanted` that are being deleted, by themselves or with their namespace. */
export function beingDeleted(wanted: readonly ObjectRef[], { live }: Survey): Manifest[] {
  const found = wanted.flatMap((ref) => live.get(keyOf(ref)) ?? []);
  const marked = found.filter(({ metadata }) => metadata.deletionTimestamp);
  const namespaces = marked
    .filter((object) => isKind(object, 'Namespace'))
    .map(({ metadata }) => metadata.name);
  return found.filter(
    (object) => marked.includes(object) || namespaces.includes(object.metadata.namespace ?? ''),
  );
}

export function withoutObjects(found: Survey, gone: readonly Manifest[]): Survey {
  const keys = new Set(gone.map(keyOf));
  return { ...found, live: new Map([...found.live].filter(([key]) => !keys.has(key))) };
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
