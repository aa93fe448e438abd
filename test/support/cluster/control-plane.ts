import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { condaProgram } from '../programs.js';
import { Api } from './api.js';
import { AUDIT_POLICY } from './audit.js';
import type { Authority } from './authority.js';
import { Daemon, freePort } from './daemon.js';
import { Etcd } from './etcd.js';

const GROUPS = { admin: 'system:masters', restricted: 'testers', system: 'system:masters' };
export type User = keyof typeof GROUPS;

interface Setting {
  readonly folder: string;
  readonly programs: string;
  readonly authority: Authority;
  readonly egressSocket: string;
  readonly ports: { readonly api: number; readonly etcd: number; readonly peer: number };
}

export const freePorts = async () => ({
  api: await freePort(),
  etcd: await freePort(),
  peer: await freePort(),
});

/** The real etcd, API server, controller manager and scheduler. Starting one that runs restarts it. */
export class ControlPlane {
  readonly auditLog: string;
  readonly etcd: Etcd;
  readonly daemons: Record<'etcd' | 'apiServer' | 'controllerManager' | 'scheduler', Daemon>;
  private readonly secret = randomUUID();
  private readonly signingKey: string;
  private readonly api: Api;

  constructor(private readonly setting: Setting) {
    const { folder, programs } = setting;
    const daemon = (name: string, path = join(programs, name)) =>
      new Daemon(path, join(folder, `${name}.log`));
    this.daemons = {
      etcd: daemon('etcd', condaProgram('etcd').path),
      apiServer: daemon('kube-apiserver'),
      controllerManager: daemon('kube-controller-manager'),
      scheduler: daemon('kube-scheduler'),
    };
    this.auditLog = join(folder, 'audit.log');
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    this.signingKey = this.write(
      'signing.key',
      privateKey.export({ type: 'pkcs1', format: 'pem' }).toString(),
    );
    this.etcd = new Etcd(this.etcdUrl);
    this.api = this.client('system');
  }

  client(user: User): Api {
    return new Api(this.server, this.setting.authority.root.cert, this.tokenOf(user));
  }

  kubeconfig(user: User): string {
    const cluster = { server: this.server, 'certificate-authority': this.setting.authority.root.certFile };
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
    const { folder, ports } = this.setting;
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
    const { authority, ports } = this.setting;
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
      `--service-account-key-file=${this.signingKey}`,
      `--service-account-signing-key-file=${this.signingKey}`,
      `--egress-selector-config-file=${this.write('egress.json', this.egressSelector())}`,
      `--audit-policy-file=${this.write('audit-policy.json', AUDIT_POLICY)}`,
      `--audit-log-path=${this.auditLog}`,
      ...flags,
    ];
    return this.daemons.apiServer.start(
      args,
      async () => (await this.api.request('GET', '/readyz')) === 'ok',
    );
  }

  startControllerManager(flags: readonly string[] = []): Promise<void> {
    const { controllerManager } = this.daemons;
    const args = [
      ...this.controllerFlags(),
      '--controllers=*,-nodelifecycle',
      `--root-ca-file=${this.setting.authority.root.certFile}`,
      `--service-account-private-key-file=${this.signingKey}`,
      `--flex-volume-plugin-dir=${join(this.setting.folder, 'volume-plugins')}`,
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

  async stop(): Promise<void> {
    this.api.close();
    await Promise.all(Object.values(this.daemons).map((daemon) => daemon.stop()));
  }

  private get server(): string {
    return `https://127.0.0.1:${this.setting.ports.api}`;
  }

  private get etcdUrl(): string {
    return `http://127.0.0.1:${this.setting.ports.etcd}`;
  }

  private tokenOf(user: string): string {
    return `${user}-${this.secret}`;
  }

  private controllerFlags(): string[] {
    return [`--kubeconfig=${this.kubeconfig('system')}`, '--leader-elect=false', '--secure-port=0'];
  }

  private egressSelector(): object {
    const connection = {
      proxyProtocol: 'HTTPConnect',
      transport: { uds: { udsName: this.setting.egressSocket } },
    };
    return {
      apiVersion: 'apiserver.k8s.io/v1beta1',
      kind: 'EgressSelectorConfiguration',
      egressSelections: [{ name: 'cluster', connection }],
    };
  }

  private write(name: string, content: string | object): string {
    const path = join(this.setting.folder, name);
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o600 });
    return path;
  }
}
