import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../files.js';
import { condaProgram, kubernetesPrograms } from '../programs.js';
import { Api } from './api.js';
import { AUDIT_POLICY } from './audit.js';
import { Authority } from './authority.js';
import { Daemon, freePort } from './daemon.js';
import { type Contents, Etcd } from './etcd.js';

const GROUPS = { admin: 'system:masters', restricted: 'testers', system: 'system:masters' };
export type User = keyof typeof GROUPS;

/** Every stored object, and the API versions that are served with them. */
export interface Saved {
  readonly contents: Contents;
  readonly served: string;
}

export type Site = Awaited<ReturnType<typeof newSite>>;

/** A control plane's folder, ports, keys and processes: all that one test file can leave to the next. */
export async function newSite(kubernetes: string) {
  const folder = folderWith();
  const programs = kubernetesPrograms(kubernetes).path;
  const daemon = (name: string, path = join(programs, name)) => new Daemon(path, join(folder, `${name}.log`));
  const signingKey = join(folder, 'signing.key');
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  writeFileSync(signingKey, privateKey.export({ type: 'sec1', format: 'pem' }), { mode: 0o600 });
  return {
    folder,
    programs,
    signingKey,
    secret: randomUUID(),
    authority: new Authority(join(folder, 'pki')),
    stranger: new Authority(join(folder, 'stranger')),
    egressSocket: join(folder, 'egress'),
    ports: { api: await freePort(), etcd: await freePort(), peer: await freePort() },
    daemons: {
      etcd: daemon('etcd', condaProgram('etcd').path),
      apiServer: daemon('kube-apiserver'),
      controllerManager: daemon('kube-controller-manager'),
      scheduler: daemon('kube-scheduler'),
    },
  };
}

/** The real etcd, API server, controller manager and scheduler. Starting one that runs restarts it. */
export class ControlPlane {
  readonly auditLog: string;
  readonly etcd: Etcd;
  readonly daemons: Site['daemons'];
  private readonly api: Api;

  constructor(private readonly site: Site) {
    this.daemons = site.daemons;
    this.auditLog = join(site.folder, 'audit.log');
    this.etcd = new Etcd(this.etcdUrl);
    this.api = this.client('system');
  }

  client(user: User): Api {
    return new Api(this.server, this.site.authority.root.cert, this.tokenOf(user));
  }

  kubeconfig(user: User): string {
    const cluster = { server: this.server, 'certificate-authority': this.site.authority.root.certFile };
    return this.write(`${user}.kubeconfig`, {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'test', cluster }],
      users: [{ name: user, user: { token: this.tokenOf(user) } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user } }],
      'current-context': 'test',
    });
  }

  startEtcd(): Promise<void> {
    const { folder, ports } = this.site;
    const peer = `http://127.0.0.1:${ports.peer}`;
    const args = [
      `--data-dir=${join(folder, 'etcd')}`,
      `--listen-client-urls=${this.etcdUrl}`,
      `--advertise-client-urls=${this.etcdUrl}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`,
      '--unsafe-no-fsync',
      // A restore is one transaction.
      '--max-txn-ops=100000',
      '--max-request-bytes=100000000',
    ];
    return this.daemons.etcd.start(args, () =>
      this.daemons.etcd.log.includes('ready to serve client requests'),
    );
  }

  startApiServer(flags: readonly string[] = []): Promise<void> {
    const { authority, ports } = this.site;
    const { certFile, keyFile } = authority.issue('127.0.0.1');
    const tokens = Object.entries(GROUPS).map(([user, group]) =>
      [this.tokenOf(user), user, user, group].join(),
    );
    const args = [
      `--etcd-servers=${this.etcdUrl}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      `--secure-port=${ports.api}`,
      `--tls-cert-file=${certFile}`,
      `--tls-private-key-file=${keyFile}`,
      '--endpoint-reconciler-type=none',
      '--service-cluster-ip-range=127.77.0.0/16',
      '--authorization-mode=RBAC',
      '--allow-privileged',
      '--disable-admission-plugins=TaintNodesByCondition',
      '--kubelet-preferred-address-types=InternalIP',
      `--token-auth-file=${this.write('tokens.csv', tokens.join('\n'))}`,
      '--service-account-issuer=https://kubernetes.default.svc',
      `--service-account-key-file=${this.site.signingKey}`,
      `--service-account-signing-key-file=${this.site.signingKey}`,
      `--egress-selector-config-file=${this.write('egress.json', this.egressSelector())}`,
      `--audit-policy-file=${this.write('audit-policy.json', AUDIT_POLICY)}`,
      `--audit-log-path=${this.auditLog}`,
      // In megabytes. A rotation would lose a test's requests.
      '--audit-log-maxsize=100000',
      ...flags,
    ];
    return this.daemons.apiServer.start(args, () => this.isReady());
  }

  startControllerManager(flags: readonly string[] = []): Promise<void> {
    const { controllerManager } = this.daemons;
    const args = [
      ...this.controllerFlags(),
      '--controllers=*,-nodelifecycle',
      `--root-ca-file=${this.site.authority.root.certFile}`,
      `--service-account-private-key-file=${this.site.signingKey}`,
      `--flex-volume-plugin-dir=${join(this.site.folder, 'volume-plugins')}`,
      ...flags,
    ];
    return controllerManager.start(args, () => /Caches are synced.*deployment/i.test(controllerManager.log));
  }

  startScheduler(flags: readonly string[] = []): Promise<void> {
    const { scheduler } = this.daemons;
    return scheduler.start([...this.controllerFlags(), ...flags], () =>
      scheduler.log.includes('Starting Kubernetes Scheduler'),
    );
  }

  async served(): Promise<string> {
    const { groups } = await this.api.request('GET', '/apis');
    return String(
      groups.flatMap(({ versions }: any) => versions.map((each: any) => each.groupVersion)).sort(),
    );
  }

  async saved(): Promise<Saved> {
    const [contents, served] = await Promise.all([this.etcd.read(), this.served()]);
    return { contents, served };
  }

  /** Stops the controllers. The API server and etcd run on, until this process ends. */
  async pause(): Promise<void> {
    const { etcd, apiServer, controllerManager, scheduler } = this.daemons;
    this.api.close();
    await Promise.all([controllerManager.stop(), scheduler.stop()]);
    for (const daemon of [etcd, apiServer]) daemon.unref();
  }

  /** Whether the API server answers that it is ready. */
  isReady(): Promise<boolean> {
    return this.api.request('GET', '/readyz').then(
      (answer) => answer === 'ok',
      () => false,
    );
  }

  async stop(): Promise<void> {
    this.api.close();
    await Promise.all(Object.values(this.daemons).map((daemon) => daemon.stop()));
  }

  private get server(): string {
    return `https://127.0.0.1:${this.site.ports.api}`;
  }

  private get etcdUrl(): string {
    return `http://127.0.0.1:${this.site.ports.etcd}`;
  }

  private tokenOf(user: string): string {
    return `${user}-${this.site.secret}`;
  }

  private controllerFlags(): string[] {
    return [`--kubeconfig=${this.kubeconfig('system')}`, '--leader-elect=false', '--secure-port=0'];
  }

  private egressSelector(): object {
    const connection = {
      proxyProtocol: 'HTTPConnect',
      transport: { uds: { udsName: this.site.egressSocket } },
    };
    return {
      apiVersion: 'apiserver.k8s.io/v1beta1',
      kind: 'EgressSelectorConfiguration',
      egressSelections: [{ name: 'cluster', connection }],
    };
  }

  private write(name: string, content: string | object): string {
    const path = join(this.site.folder, name);
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o600 });
    return path;
  }
}
