import { orError } from '../../../core/errors.js';
import { keyOf } from '../../../core/manifest.js';
import type { NamespacedName, Provider } from '../../../core/settings.js';
import type { Gateways } from '../../../releases/providers/descriptor.js';
import { eventingStatus, type EventingStatus } from '../../addons/eventing/status.js';
import { wasAppliedByUs } from '../../engine/ownership.js';
import { findKnative, userServices, type FoundKnative } from '../../knative/discover.js';
import { domainsOf, type Domains } from '../../knative/domains.js';
import {
  addressesOf,
  bothOf,
  gatewayObjectsOf,
  gatewayServicesOf,
  liveService,
} from '../../knative/gateways.js';
import { corrected } from '../../knative/installed.js';
import { installerOfAny, type Manager } from '../../knative/installers.js';
import { readInventory, type Inventory } from '../../knative/inventory.js';
import { isFromOwnChart } from '../../knative/plan/rules.js';
import { pausedFrom, SERVICES_CRD, unfinishedStep } from '../../knative/progress.js';
import { blockedServices } from '../../knative/revisions.js';
import { notReadyApps } from '../../knative/stages/apps.js';
import { ANY_FAILURE, ApiError, FORBIDDEN, ignoring, isAnswer } from '../../kube/api-error.js';
import type { Cluster, LiveObjects } from '../../kube/cluster.js';
import { named, refTo } from '../../kube/resources.js';
import { Snapshot } from '../../kube/snapshot.js';
import { quotaUse, type QuotaUse } from './quota.js';
import { workloadsOf, type WorkloadStatus } from './workloads.js';

export interface GatewayStatus extends NamespacedName {
  readonly type?: string;
  /** The external IPs, then the load balancer's addresses. */
  readonly addresses: readonly string[];
  readonly ports: readonly { readonly port: number; readonly nodePort?: number }[];
}

export interface InstalledStatus extends Domains {
  readonly installed: true;
  /** Every workload and every object that was applied with them is ready, no Service is blocked, and no run was left unfinished. */
  readonly ready: boolean;
  readonly version?: string;
  readonly namespace: string;
  readonly managedBy: Manager;
  readonly unfinished?: 'apply' | 'upgrade' | 'uninstall';
  /** An upgrade has left its migration Jobs for the next one. */
  readonly paused?: true;
  readonly ingress: { readonly provider?: Provider; readonly version?: string };
  readonly gateway?: GatewayStatus;
  readonly workloads: readonly WorkloadStatus[];
  /** Users' Knative Services. Absent when they cannot be read. */
  readonly services?: { readonly ready: number; readonly total: number };
  /** Services that Knative calls Ready, but that cannot pull an image that the install adds. They do not count as ready. */
  readonly blockedServices: readonly {
    readonly service: string;
    readonly image: string;
    readonly cause: string;
  }[];
  /** Each object of `manifests` or of your own charts that is not ready, and why. */
  readonly notReadyObjects: readonly string[];
  readonly quota: readonly QuotaUse[];
  readonly eventing?: EventingStatus;
}

/** The JSON output of `status`: add, never change. */
export type Status = InstalledStatus | { readonly installed: false; readonly ready: false };

/** The state of the cluster's Knative, whoever installed it. Writes nothing. */
export async function readStatus(cluster: Cluster): Promise<Status> {
  const snapshot = new Snapshot(cluster);
  const { inventory, found, isOurs, unfinished, paused } = await findInstall(snapshot);
  const knative = found ?? (inventory && { namespace: inventory.plan.namespace, deployments: [] });
  if (!knative) return { installed: false, ready: false };

  const gateways = found ? await gatewayServicesOf(snapshot, found) : {};
  const [workloads, gateway, configMaps, services, blocked = [], quota, eventing] = await Promise.all([
    workloadsOf(snapshot, knative, bothOf(gateways), inventory),
    found && gatewayStatus(snapshot, found, gateways),
    snapshot.within(knative.namespace, 'ConfigMap'),
    ignoring(ANY_FAILURE, userServices(cluster)),
    ignoring(FORBIDDEN, blockedServices(cluster)),
    quotaUse(snapshot),
    eventingStatus(snapshot, inventory),
  ]);
  const own = inventory?.objects.filter(
    (entry) => !entry.fields && (isFromOwnChart(entry) || entry.component === 'manifests'),
  );
  const notReady = await orError(ApiError, notReadyApps(cluster, own ?? []), isAnswer);
  const notReadyObjects = notReady instanceof ApiError ? [notReady.message] : notReady;
  return {
    installed: true,
    ready:
      !unfinished &&
      notReadyObjects.length === 0 &&
      blocked.length === 0 &&
      workloads.every(({ state }) => state === 'ready'),
    version: found?.version ?? inventory?.plan.version,
    namespace: knative.namespace,
    managedBy: isOurs ? 'cdk8s-knative' : (installerOfAny(knative.deployments)?.id ?? 'kubectl'),
    unfinished,
    paused,
    ingress: { provider: found?.provider, version: found?.ingressVersion },
    gateway,
    ...domainsOf(configMaps),
    workloads,
    services: services && {
      ready: services.filter(({ id, isReady }) => isReady && !blocked.some((each) => each.id === id)).length,
      total: services.length,
    },
    blockedServices: blocked.map(({ id, pull: { image, cause } }) => ({ service: id, image, cause })),
    notReadyObjects,
    quota,
    ...(eventing && { eventing }),
  };
}

function unfinishedRun(inventory: Inventory, live: LiveObjects): InstalledStatus['unfinished'] {
  const { state } = inventory;
  if (state === 'uninstalling') return 'uninstall';
  if (state === 'ready') return undefined;
  return unfinishedStep(live, inventory) ? 'upgrade' : 'apply';
}

/** The gateway's Service; with Gateway API, the Gateway itself where no Service is known. */
async function gatewayStatus(
  snapshot: Snapshot,
  knative: FoundKnative,
  { external }: Gateways,
): Promise<GatewayStatus | undefined> {
  const service = await liveService(snapshot, external);
  if (external && service) {
    const ports = (service.spec?.ports ?? []).map(({ port, nodePort }) => ({ port, nodePort }));
    return { ...external, type: service.spec?.type, addresses: addressesOf(service), ports };
  }
  const target = (await gatewayObjectsOf(snapshot, knative))?.external;
  const gateway =
    target && named(await snapshot.within(target.namespace, 'Gateway.gateway-api'), target.name);
  return gateway && { ...target, type: 'Gateway', addresses: addressesOf(gateway), ports: [] };
}

interface Install {
  readonly found?: FoundKnative;
  /** Corrected where the cluster contradicts it. Absent after an uninstall. */
  readonly inventory?: Inventory;
  readonly isOurs: boolean;
  readonly unfinished?: InstalledStatus['unfinished'];
  readonly paused?: true;
}

/** The Knative that runs, and our record of it. */
async function findInstall(snapshot: Snapshot): Promise<Install> {
  const { cluster } = snapshot;
  // Someone who may read Knative's namespace need not have the right to read these.
  const [stored, crd] = await Promise.all([
    ignoring(FORBIDDEN, readInventory(cluster)),
    ignoring(FORBIDDEN, cluster.get(SERVICES_CRD)),
  ]);
  const found =
    (stored && (await findKnative(snapshot, stored.plan.namespace))) ?? (await findKnative(snapshot));
  const deployments = found?.deployments ?? [];
  // A snapshot has no managed fields.
  const listed = named(deployments, 'controller');
  const controller =
    listed && ((await ignoring(FORBIDDEN, cluster.get(refTo('Deployment', listed.metadata)))) ?? listed);
  const live = new Map([...deployments, ...(crd ? [crd] : [])].map((object) => [keyOf(object), object]));
  const inventory = corrected(stored, live, controller);
  if (!inventory || inventory.state === 'uninstalled')
    return {
      found,
      isOurs: controller !== undefined && wasAppliedByUs(controller) && !installerOfAny(deployments),
    };
  // The record of another release or namespace lists workloads that this one need not have.
  const isOfOther =
    inventory.plan.version !== stored?.plan.version || inventory.plan.namespace !== stored.plan.namespace;
  return {
    found,
    inventory: isOfOther ? { ...inventory, objects: [] } : inventory,
    isOurs: true,
    unfinished: unfinishedRun(inventory, live),
    paused: pausedFrom(live, inventory.plan.version) && true,
  };
}
