import { type Api, idOf } from '../api.js';
import type { Store, Watches } from '../watches.js';
import { KnativePods } from './knative-pods.js';
import { type Match, Overrides } from './overrides.js';
import { now } from './pod-status.js';
import { Revisions } from './revisions.js';

export interface ServiceOutcome {
  readonly status: 'True' | 'False' | 'Unknown';
  readonly reason?: string;
  readonly message?: string;
}

const SERVING = /^controller$/;
const NETWORKING = /^net-(istio|kourier|contour|gateway-api)-controller$/;
const AS_CONTROLLER = { manager: 'controller' };

/** Each kind that carries a finalizer, and the controller that sets and clears it. */
const FINALIZED = [
  { group: 'serving.knative.dev', version: 'v1', plural: 'routes', by: SERVING },
  { group: 'serving.knative.dev', version: 'v1beta1', plural: 'domainmappings', by: SERVING },
  { group: 'networking.internal.knative.dev', version: 'v1alpha1', plural: 'ingresses', by: NETWORKING },
];

/** Plays Knative's controllers while their pods are Ready. A Service gets a Route, an Ingress and a status. */
export class KnativeController {
  private readonly pods: KnativePods;
  private readonly revisions: Revisions;
  private readonly outcomes: Overrides<ServiceOutcome>;
  private readonly reported = new Map<string, string>();
  private readonly api: Api;

  constructor(watches: Watches, pods: Store) {
    this.api = watches.api;
    this.pods = new KnativePods(watches, pods);
    const services = watches.store('/apis/serving.knative.dev/v1/services');
    const revisit = watches.reconcile(services, (service) => this.serve(service));
    this.outcomes = new Overrides(revisit);
    this.pods.onChange(revisit);
    this.revisions = new Revisions(watches, services, () => this.pods.leader(SERVING));
    this.pods.onChange(this.revisions.revisit);
    for (const { group, version, plural, by } of FINALIZED) {
      const store = watches.store(`/apis/${group}/${version}/${plural}`);
      this.pods.onChange(
        watches.reconcile(store, (object) => this.finalize(object, `${plural}.${group}`, by)),
      );
    }
  }

  /** Sets the Ready condition of matching Knative Services. Returns a function that takes it back. */
  setOutcome(match: Match, outcome: ServiceOutcome): () => void {
    return this.outcomes.add(match, outcome);
  }

  /** Gives matching Services a Deployment with so many pods. Like the real ones, they stay Ready whatever becomes of those. */
  setReplicas(match: Match, replicas: number): () => void {
    return this.revisions.replicas.add(match, replicas);
  }

  reset(): void {
    this.revisions.replicas.clear();
    this.outcomes.clear();
  }

  stop(): void {
    this.pods.stop();
  }

  private async serve(service: any): Promise<void> {
    const { name, namespace, uid, generation, deletionTimestamp } = service.metadata;
    const outcome = this.outcomes.of(service) ?? { status: 'True' };
    const report = JSON.stringify([generation, outcome]);
    if (!this.pods.leader(SERVING) || deletionTimestamp || this.reported.get(uid) === report) return;

    const host = `${name}.${namespace}.svc.cluster.local`;
    const { template } = service.spec;
    const revision = template?.metadata?.name ?? `${name}-${String(generation).padStart(5, '0')}`;
    if (template?.metadata?.name) await this.revise(service);
    if (!this.reported.has(uid)) await this.route(service, host, revision);
    const status = {
      observedGeneration: generation,
      url: `http://${host}`,
      latestCreatedRevisionName: revision,
      latestReadyRevisionName: outcome.status === 'True' ? revision : undefined,
      traffic: service.spec.traffic?.map((share: any) => ({ revisionName: revision, ...share })),
      conditions: ['ConfigurationsReady', 'Ready', 'RoutesReady'].map((type) => ({
        type,
        lastTransitionTime: now(),
        ...outcome,
      })),
    };
    await this.api.patch(
      'services.serving.knative.dev',
      idOf(service),
      { status },
      { ...AS_CONTROLLER, subresource: 'status' },
    );
    this.reported.set(uid, report);
  }

  /** Only a Revision that its Service names is made. */
  private async revise({ apiVersion, kind, metadata: { name, namespace, uid }, spec }: any): Promise<void> {
    const { template } = spec;
    const labels = { ...template.metadata.labels, 'serving.knative.dev/service': name };
    const ownerReferences = [{ apiVersion, kind, name, uid }];
    const metadata = { ...template.metadata, namespace, labels, ownerReferences };
    await this.api.apply({ apiVersion, kind: 'Revision', metadata, spec: template.spec }, AS_CONTROLLER);
  }

  private async route(service: any, host: string, revision: string): Promise<void> {
    const { name, namespace } = service.metadata;
    const child = (owner: any, apiVersion: string, kind: string, spec: object) => {
      const reference = { apiVersion: owner.apiVersion, kind: owner.kind, name, uid: owner.metadata.uid };
      const labels = { 'serving.knative.dev/service': name };
      const metadata = { name, namespace, labels, ownerReferences: [{ ...reference, controller: true }] };
      return this.api.apply({ apiVersion, kind, metadata, spec }, AS_CONTROLLER);
    };
    const route = await child(service, 'serving.knative.dev/v1', 'Route', {
      traffic: [{ configurationName: name, latestRevision: true, percent: 100 }],
    });
    const splits = [{ serviceName: revision, serviceNamespace: namespace, servicePort: 80, percent: 100 }];
    await child(route, 'networking.internal.knative.dev/v1alpha1', 'Ingress', {
      rules: [{ hosts: [host], visibility: 'ClusterLocal', http: { paths: [{ splits }] } }],
    });
  }

  private async finalize(object: any, finalizer: string, by: RegExp): Promise<void> {
    const { deletionTimestamp, resourceVersion, finalizers: present = [] } = object.metadata;
    if (!this.pods.leader(by) || present.includes(finalizer) === !deletionTimestamp) return;
    const finalizers = deletionTimestamp
      ? present.filter((each: string) => each !== finalizer)
      : [...present, finalizer];
    await this.api.patch(
      finalizer,
      idOf(object),
      { metadata: { resourceVersion, finalizers } },
      AS_CONTROLLER,
    );
  }
}

/** What the storage version migration Job does to the CRDs that its arguments name. */
export async function runMigration(api: Api, pod: any): Promise<void> {
  const names: string[] = pod.spec.containers.find(({ name }: any) => name === 'migrate')?.args ?? [];
  for (const name of names) {
    const crd = await api.get('customresourcedefinitions', name);
    if (!crd) continue;
    const storedVersions = crd.spec.versions
      .filter(({ storage }: any) => storage)
      .map((each: any) => each.name);
    const options = { subresource: 'status', manager: 'migrate' };
    await api.patch('customresourcedefinitions', name, { status: { storedVersions } }, options);
  }
}
