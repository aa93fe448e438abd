import type { Typed, WebhookConfiguration } from '../../core/manifest.js';
import type { NamespacedName } from '../../core/settings.js';
import { qualified } from '../../core/text.js';
import { atLeast } from '../../releases/version.js';
import { filterAsync } from '../kube/lists.js';
import { isSelectedBy } from '../kube/pods.js';
import type { Snapshot } from '../kube/snapshot.js';
import { listWebhookConfigurations } from '../kube/webhooks.js';
import { liveService } from './gateways.js';
import { isServingWebhook } from './webhooks.js';

export interface ServingWebhook {
  readonly configuration: WebhookConfiguration;
  readonly service: NamespacedName;
  readonly hasRules: boolean;
  readonly caBundle?: string;
}

/** The webhook configurations of Serving and its networking layers, but not those of Eventing. */
export async function servingWebhooks(snapshot: Snapshot): Promise<ServingWebhook[]> {
  return (await listWebhookConfigurations(snapshot)).filter(isServingWebhook).flatMap((configuration) => {
    const { rules = [], clientConfig: { service, caBundle } = {} } = configuration.webhooks?.[0] ?? {};
    return service ? [{ configuration, service, hasRules: rules.length > 0, caBundle }] : [];
  });
}

/** The Deployment behind a webhook, if it and its Service exist. */
export async function backendOf(
  snapshot: Snapshot,
  { service }: ServingWebhook,
): Promise<Typed<'Deployment'> | undefined> {
  const selector = (await liveService(snapshot, service))?.spec?.selector;
  const deployments = await snapshot.within(service.namespace, 'Deployment');
  return deployments.find((deployment) => isSelectedBy(deployment, selector));
}

export async function orphanWebhooks(snapshot: Snapshot): Promise<ServingWebhook[]> {
  return filterAsync(await servingWebhooks(snapshot), async (one) => !(await backendOf(snapshot, one)));
}

export function describeOrphan({ configuration, service }: ServingWebhook): string {
  return `${configuration.kind} ${configuration.metadata.name} calls ${qualified({ metadata: service })}`;
}

export function deleteOrphans(orphans: readonly Pick<ServingWebhook, 'configuration'>[]): string {
  const names = orphans.map(
    ({ configuration: { kind, metadata } }) => `${kind.toLowerCase()}/${metadata.name}`,
  );
  return `kubectl delete ${[...new Set(names)].join(' ')}`;
}

/** Knative's Leases whose holder is gone. A holder is named `POD_SUFFIX`; the installer's lock is not. */
export async function abandonedLeases(snapshot: Snapshot, namespace: string): Promise<Typed<'Lease'>[]> {
  const pods = await snapshot.within(namespace, 'Pod');
  return (await snapshot.within(namespace, 'Lease')).filter(({ metadata, spec }) => {
    const [holder = '', suffix] = (spec?.holderIdentity ?? '').split('_');
    // A pod on the host's network goes by its node's name.
    const isHeld = pods.some(
      (pod) => pod.metadata.name === holder || (pod.spec?.hostNetwork && pod.spec.nodeName === holder),
    );
    return (suffix !== undefined || /\d+-of-\d+$/.test(metadata.name)) && holder !== '' && !isHeld;
  });
}

export function describeLease(lease: Typed<'Lease'>): string {
  return `Lease ${qualified(lease)} is held by ${lease.spec?.holderIdentity?.split('_')[0]}, which is gone`;
}

/** The first release that no longer has each Deployment. */
const RETIRED: Readonly<Record<string, string>> = {
  'domain-mapping': '1.11',
  'domainmapping-webhook': '1.11',
  'net-http01-controller': '1.13',
  'net-certmanager-controller': '1.15',
  'net-certmanager-webhook': '1.15',
};

export function retiredWorkloads(
  deployments: readonly Typed<'Deployment'>[],
  release: string,
): Typed<'Deployment'>[] {
  return deployments.filter(({ metadata }) => {
    const since = RETIRED[metadata.name];
    return typeof since === 'string' && atLeast(release, since);
  });
}
