import { rmSync } from 'node:fs';
import { delimiter } from 'node:path';
import { execa } from 'execa';
import { folderWith } from '../files.js';
import { NEWEST_KUBERNETES, noControlPlane } from '../programs.js';
import type { Api } from './api.js';
import { type Audited, audited } from './audit.js';
import { isBootstrapped } from './bootstrap.js';
import { ControlPlane, newSite, type Saved, type Site } from './control-plane.js';
import type { Above } from './etcd.js';
import { eventually } from './eventually.js';
import { createNode, type NodeOptions } from './nodes.js';
import { spares, takeSpare } from './spares.js';
import { KnativeController, runMigration } from './stand-ins/knative-controller.js';
import { Kubelet } from './stand-ins/kubelet.js';
import { LoadBalancer } from './stand-ins/load-balancer.js';
import { Network } from './stand-ins/network.js';
import { Webhooks, webhookServerOf } from './stand-ins/webhooks.js';
import { Watches } from './watches.js';

export { NEWEST_KUBERNETES, noControlPlane, OLDEST_KUBERNETES } from '../programs.js';
export { eventually } from './eventually.js';
export { installOfficial } from './official.js';
export { knativeService } from './samples.js';

// A rollout is many small writes, which the default client limits would spread over seconds.
export const FAST_CONTROLLERS = ['--kube-api-qps=500', '--kube-api-burst=500'];

export interface ClusterOptions {
  /** @default NEWEST_KUBERNETES */
  readonly kubernetes?: string;
  /** @default one large node */
  readonly nodes?: readonly NodeOptions[];
  /** The address that LoadBalancer Services get. @default none */
  readonly loadBalancer?: string;
  readonly apiServerFlags?: readonly string[];
  readonly controllerManagerFlags?: readonly string[];
  readonly schedulerFlags?: readonly string[];
}

const keyOf = ({ kubernetes = NEWEST_KUBERNETES, apiServerFlags = [] }: ClusterOptions) =>
  [kubernetes, ...apiServerFlags].join(' ');

/** Starts a real control plane on loopback, with stand-ins for whatever would run in a container. */
export async function startCluster(options: ClusterOptions = {}): Promise<Cluster> {
  const missing = noControlPlane(options.kubernetes);
  if (missing) throw new Error(missing);
  const spare = await takeSpare(keyOf(options));
  const cluster = new Cluster(
    options,
    spare?.site ?? (await newSite(options.kubernetes ?? NEWEST_KUBERNETES)),
  );
  try {
    await cluster.start(spare?.first);
    return cluster;
  } catch (error) {
    await cluster.stop();
    throw error;
  }
}

export class Cluster {
  readonly kubernetes: string;
  readonly kubeconfig: string;
  /** For `cli(args, { env })`: the administrator's kubeconfig, and the matching kubectl first on PATH. */
  readonly env: { KUBECONFIG: string; PATH: string; HOME: string };
  readonly api: Api;
  readonly controlPlane: ControlPlane;
  readonly kubelet: Kubelet;
  readonly network: Network;
  readonly webhooks: Webhooks;
  readonly knative: KnativeController;
  readonly loadBalancer: LoadBalancer;
  private readonly watches: Watches;
  private readonly admin: Api;
  private nodesAdded = 0;
  private first?: Saved;
  private apiServerFlags?: readonly string[];

  constructor(
    private readonly options: ClusterOptions,
    private readonly site: Site,
  ) {
    const { programs, authority, stranger } = site;
    this.kubernetes = options.kubernetes ?? NEWEST_KUBERNETES;
    this.apiServerFlags = options.apiServerFlags;
    this.controlPlane = new ControlPlane(site);
    this.kubeconfig = this.controlPlane.kubeconfig('admin');
    // kubectl caches discovery under HOME.
    this.env = {
      KUBECONFIG: this.kubeconfig,
      PATH: programs + delimiter + process.env.PATH,
      HOME: folderWith(),
    };
    this.api = this.controlPlane.client('system');
    this.admin = this.controlPlane.client('admin');

    const watches = (this.watches = new Watches(this.controlPlane.client('system')));
    this.network = new Network(watches, { trusted: authority, stranger });
    this.kubelet = new Kubelet(watches, (pod) => runMigration(watches.api, pod));
    this.webhooks = new Webhooks(watches, this.network, authority);
    this.knative = new KnativeController(watches, this.kubelet.pods);
    this.loadBalancer = new LoadBalancer(watches, options.loadBalancer);
  }

  /** `first` is given for a spare, whose API server runs already. */
  async start(first?: Saved): Promise<void> {
    const { controlPlane, options } = this;
    await this.network.listen(this.site.egressSocket, {
      kubelet: (request, response) => this.kubelet.serve(request, response),
      service: webhookServerOf,
    });
    if (!first) {
      await controlPlane.startEtcd();
      await controlPlane.startApiServer(options.apiServerFlags);
    }
    for (const node of options.nodes ?? [{}]) await this.addNode(node);
    await Promise.all([
      controlPlane.startControllerManager(options.controllerManagerFlags),
      controlPlane.startScheduler(options.schedulerFlags),
    ]);
    await eventually('the controllers have made their first objects', () => isBootstrapped(this.api));
    this.first = first ?? (await controlPlane.saved());
  }

  /** Runs kubectl as the administrator and returns its output. A failure rejects. */
  async kubectl(args: readonly string[], input = ''): Promise<string> {
    return (await execa('kubectl', args, { env: this.env, input })).stdout;
  }

  /** Runs kubectl and returns how it went. */
  tryKubectl(args: readonly string[], input = '') {
    return execa('kubectl', args, { env: this.env, input, reject: false });
  }

  addNode(options: NodeOptions = {}): Promise<any> {
    return createNode(this.api, this.kubernetes, ++this.nodesAdded, options);
  }

  /** The `env` of a user who has only these RBAC rules, in every namespace. */
  async restrictedUser(rules: readonly object[] = []): Promise<Cluster['env']> {
    const apiGroup = 'rbac.authorization.k8s.io';
    const common = { apiVersion: `${apiGroup}/v1`, metadata: { name: 'restricted' } };
    await this.api.apply({ ...common, kind: 'ClusterRole', rules });
    await this.api.apply({
      ...common,
      kind: 'ClusterRoleBinding',
      roleRef: { apiGroup, kind: 'ClusterRole', name: 'restricted' },
      subjects: [{ apiGroup, kind: 'User', name: 'restricted' }],
    });
    return { ...this.env, KUBECONFIG: this.controlPlane.kubeconfig('restricted') };
  }

  /** Runs `action`, and tells which requests were sent with `env` meanwhile. */
  audit<Result>(action: () => Promise<Result>): Promise<Audited<Result>> {
    return audited(this.controlPlane.auditLog, this.admin, action);
  }

  /** Kills the API server and starts it again, with other extra flags if they are given. */
  restartApiServer(flags = this.options.apiServerFlags): Promise<void> {
    this.apiServerFlags = flags;
    return this.controlPlane.startApiServer(flags);
  }

  restartControllerManager(flags = this.options.controllerManagerFlags): Promise<void> {
    return this.controlPlane.startControllerManager(flags);
  }

  restartScheduler(flags = this.options.schedulerFlags): Promise<void> {
    return this.controlPlane.startScheduler(flags);
  }

  /** Takes back every outcome, log and fault that tests have set. Objects stay. */
  resetStandIns(): void {
    for (const standIn of [this.kubelet, this.network, this.webhooks, this.knative]) standIn.reset();
    this.loadBalancer.setAddress(this.options.loadBalancer);
  }

  /** Saves every object. Returns a function that puts them all back, and removes any other. */
  async save(): Promise<() => Promise<void>> {
    const { etcd, daemons } = this.controlPlane;
    const { contents, served } = await this.controlPlane.saved();
    const above: Above = {
      withoutControllers: async (work) => {
        await daemons.controllerManager.stop();
        await work();
        await this.restartControllerManager();
      },
      hasSpread: () =>
        eventually(
          'the API server and the stand-ins have seen the restored objects',
          async () => (await this.controlPlane.served()) === served && this.watches.areCurrent(),
          10_000,
        ),
      review: (id) =>
        this.api.patch(
          'deployments',
          id,
          { status: { observedGeneration: null } },
          { subresource: 'status' },
        ),
    };
    return () => etcd.restore(contents, above);
  }

  async stop(): Promise<void> {
    this.stopStandIns();
    await this.controlPlane.stop();
    rmSync(this.site.folder, { recursive: true, force: true });
  }

  /** Like `stop`, but leaves etcd and the API server to the next `startCluster` of this Jest worker. */
  async leave(): Promise<void> {
    const { site, first, options, apiServerFlags } = this;
    if (!first || !(await this.controlPlane.isReady())) return this.stop();
    this.stopStandIns();
    await this.controlPlane.pause();
    spares.push({ key: keyOf({ ...options, apiServerFlags }), site, first });
  }

  private stopStandIns(): void {
    this.watches.stop();
    this.knative.stop();
    this.network.close();
    for (const client of [this.api, this.admin, this.watches.api]) client.close();
  }
}
