import { WithheldValues } from '../../../core/disclosure/redact.js';
import { orError } from '../../../core/errors.js';
import { keyOf, type Manifest, type Typed } from '../../../core/manifest.js';
import { componentOf, REVISION_LABEL } from '../../../core/markers.js';
import { DEFAULT_NAMESPACE, type NamespacedName, type ResolvedSettings } from '../../../core/settings.js';
import type { Gateways } from '../../../releases/providers/descriptor.js';
import { THIRD_PARTIES } from '../../../releases/third-parties/index.js';
import { workloadsOfAddOns } from '../../addons/index.js';
import { NoEvidence, type Check } from '../../engine/check.js';
import { findKnative, isKnativeWorkload, type FoundKnative } from '../../knative/discover.js';
import { bothOf, gatewayServicesOf } from '../../knative/gateways.js';
import { storedInventory } from '../../knative/inventory.js';
import { ANY_FAILURE, ApiError, FORBIDDEN, ignoring } from '../../kube/api-error.js';
import type { Cluster, Query } from '../../kube/cluster.js';
import { isSelectedBy, podsOf, type Pod, type Workload } from '../../kube/pods.js';
import { named, type CustomObject, type ObjectOf, type ReadKind } from '../../kube/resources.js';
import { Snapshot } from '../../kube/snapshot.js';
import { readVersions, type Versions } from '../connection.js';
import { appsIn, revisionPods } from '../shared/apps.js';

export interface DiagnoseOptions {
  /** Knative's own namespace, or one with apps, which is then judged alone. Default: Knative, wherever it is found. */
  readonly namespace?: string;
  /** The settings of the install, which name the mirror rules. Default: the one in our inventory, if any. */
  readonly settings?: ResolvedSettings;
}

export type DoctorCheck = Check<DoctorContext>;

export interface SystemPod {
  readonly pod: Pod;
  readonly workload: Workload;
}

/** The Knative that a cluster has, with its networking layer and its users' Services. Reads are lazy. */
export class DoctorContext {
  private constructor(
    readonly snapshot: Snapshot,
    readonly versions: Versions,
    private readonly found: FoundKnative | ApiError | undefined,
    readonly settings: ResolvedSettings | undefined,
    /** Where Knative was said to be. */
    readonly askedNamespace: string | undefined,
    /** The namespace whose apps alone are judged. Knative's own objects are then not read. */
    readonly scope?: string,
  ) {}

  static async find(cluster: Cluster, { namespace, settings }: DiagnoseOptions): Promise<DoctorContext> {
    const snapshot = new Snapshot(cluster);
    const versions = await readVersions(cluster);
    const [found, inventory] = await Promise.all([
      orError(ApiError, findKnative(snapshot, namespace)),
      settings ? undefined : storedInventory(snapshot),
    ]);
    const stored = inventory?.state === 'uninstalled' ? undefined : inventory?.plan;
    const known = settings ?? stored;
    const isKnatives =
      (found && !(found instanceof ApiError)) || [known?.namespace, DEFAULT_NAMESPACE].includes(namespace);
    return namespace && !isKnatives && (await mayHaveApps(snapshot, namespace))
      ? new DoctorContext(snapshot, versions, undefined, known, undefined, namespace)
      : new DoctorContext(snapshot, versions, found, known, namespace);
  }

  /** Nothing suggests a Knative here: not even an apply that stopped before Knative's own pods. */
  get isEmpty(): boolean {
    return !this.found && !this.settings && !this.scope;
  }

  get knativeIfAny(): FoundKnative | undefined {
    if (this.found instanceof ApiError) throw this.found;
    return this.found;
  }

  /** Skips the check that asks, when there is none. */
  get knative(): FoundKnative {
    if (this.knativeIfAny) return this.knativeIfAny;
    throw new NoEvidence('Knative Serving is not installed');
  }

  deployment(name: string): Typed<'Deployment'> | undefined {
    return named(this.knative.deployments, name);
  }

  async configData(configMap: string): Promise<Record<string, string>> {
    return named(await this.snapshot.within(this.knative.namespace, 'ConfigMap'), configMap)?.data ?? {};
  }

  gateways(): Promise<Gateways> {
    return gatewayServicesOf(this.snapshot, this.knative);
  }

  private async knownGateways(): Promise<NamespacedName[]> {
    return bothOf((this.knativeIfAny && (await ignoring(FORBIDDEN, this.gateways()))) ?? {});
  }

  private ofAddOns(): Promise<Workload[]> {
    return this.snapshot.once("add-ons' workloads", async () => {
      if (this.scope) return [];
      const { snapshot, settings, knativeIfAny } = this;
      return workloadsOfAddOns(snapshot, {
        provider: knativeIfAny?.provider,
        settings,
        gateways: await this.knownGateways(),
      });
    });
  }

  /** The namespaces of Knative, its gateways and their control planes. */
  namespaces(): Promise<string[]> {
    return this.snapshot.once('system namespaces', async () => {
      if (this.scope) return [];
      const { settings, knativeIfAny: knative } = this;
      const gateways = await this.knownGateways();
      const all = [
        knative?.namespace ?? settings?.namespace,
        ...gateways.map(({ namespace }) => namespace),
        ...(await this.ofAddOns()).map(({ metadata }) => metadata.namespace),
        settings?.ingress.gateway?.namespace,
        ...THIRD_PARTIES.flatMap((thirdParty) => {
          const chosen = settings && thirdParty.settingsIn(settings);
          return chosen?.install === 'manifest' ? (chosen.namespace ?? thirdParty.namespaces) : [];
        }),
      ];
      return [...new Set(all)].filter((namespace) => namespace !== undefined);
    });
  }

  /** The objects of one kind in all of those. Only Knative's own namespace must be readable. */
  async system<Kind extends ReadKind>(kind: Kind): Promise<ObjectOf<Kind>[]> {
    const reads = (await this.namespaces()).map((namespace, index) => {
      const read = this.snapshot.within(namespace, kind);
      return index === 0 ? read : ignoring(FORBIDDEN, read);
    });
    return (await Promise.all(reads)).flatMap((objects) => objects ?? []);
  }

  /** The workloads that Knative needs, without whatever else shares their namespaces. */
  async workloads(): Promise<Workload[]> {
    const ofAddOns = await this.ofAddOns();
    const keys = new Set(ofAddOns.map(keyOf));
    const sets = (await ignoring(FORBIDDEN, this.system('StatefulSet'))) ?? [];
    const all = [...(await this.system('Deployment')), ...(await this.system('DaemonSet')), ...sets];
    const [home] = await this.namespaces();
    const gateways = await this.knownGateways();
    const selectors = (await this.system('Service'))
      .filter(({ metadata }) =>
        gateways.some((one) => one.name === metadata.name && one.namespace === metadata.namespace),
      )
      .map(({ spec }) => spec?.selector);
    const own = all.filter((workload) => {
      const { namespace, labels = {} } = workload.metadata;
      if (REVISION_LABEL in labels || keys.has(keyOf(workload))) return false;
      return (
        (namespace === home && isKnativeWorkload(workload)) ||
        componentOf(workload) !== undefined ||
        'networking.knative.dev/ingress-provider' in labels ||
        selectors.some((selector) => isSelectedBy(workload, selector))
      );
    });
    return [...own, ...ofAddOns];
  }

  async systemPods(): Promise<SystemPod[]> {
    const pods = await this.system('Pod');
    return (await this.workloads()).flatMap((workload) =>
      podsOf(workload, pods).map((pod) => ({ pod, workload })),
    );
  }

  /** The pods of one of Knative's own Deployments. */
  async podsOf(name: string): Promise<Pod[]> {
    const deployment = this.deployment(name);
    return deployment ? podsOf(deployment, await this.snapshot.within(this.knative.namespace, 'Pod')) : [];
  }

  /** Users' objects of a kind, in the namespace that is judged or in all. */
  users<Kind extends ReadKind>(kind: Kind, query: Query = {}): Promise<ObjectOf<Kind>[]> {
    return this.snapshot.list(kind, { namespace: this.scope, ...query });
  }

  /** A read of users' objects. It may fail when an install is judged, but not when one namespace is. */
  aboutUsers<Value>(read: Promise<Value>): Promise<Value | undefined> {
    return this.scope ? read : ignoring(ANY_FAILURE, read);
  }

  userPods(): Promise<Pod[]> {
    return revisionPods(this.snapshot, this.scope);
  }

  userServices(): Promise<CustomObject[]> {
    return this.users('Service.knative');
  }

  /** What a system pod's log or event may repeat: its own values, Knative's settings, and those of users' Services. */
  withheld(): Promise<WithheldValues> {
    return this.snapshot.once('withheld values', async () => {
      const reads: Promise<Manifest[]>[] = [
        this.system('Pod'),
        this.system('ConfigMap'),
        this.userServices(),
        this.userPods(),
      ];
      return new WithheldValues(
        (await Promise.all(reads.map((read) => ignoring(FORBIDDEN, read)))).flatMap(
          (objects) => objects ?? [],
        ),
      );
    });
  }
}

async function mayHaveApps(snapshot: Snapshot, namespace: string): Promise<boolean> {
  return (await ignoring(ANY_FAILURE, appsIn(snapshot, namespace)))?.length !== 0;
}
