import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect as dial, type AddressInfo } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { beforeAll, beforeEach, expect, test } from '@jest/globals';
import { execa, execaSync } from 'execa';
import { failureOf } from '../../../installer/kube/api-error.js';
import { refTo } from '../../../installer/kube/resources.js';
import { watchUntil } from '../../../installer/kube/watch.js';
import { applyObject } from '../../../installer/kube/write.js';
import { CLI, cli } from '../../support/cli.js';
import { connectTo } from '../../support/cluster/faults.js';
import { envWith, kubeconfigOf, startFront, withPlugin } from '../../support/cluster/front.js';
import { eventually, noControlPlane, type Cluster } from '../../support/cluster/index.js';
import { folderWith, ROOT } from '../../support/files.js';
import { commandsFor, configFile, inventoryOf, KOURIER, NS } from '../../support/installs.js';
import { useCluster } from '../../support/lifecycle.js';
import { programOnPath } from '../../support/programs.js';
import { describeUnless } from '../../support/skip.js';

const script = programOnPath('script');
const noMounts = execaSync('unshare', ['-rm', 'true'], { reject: false }).failed
  ? 'unshare may not make a mount namespace'
  : undefined;

describeUnless(noControlPlane(), script.missing)('the connection', () => {
  let cluster: Cluster;
  const { applied } = commandsFor(() => cluster);
  const run = (env: object, ...args: string[]): any =>
    cli([...args, '--config', configFile(KOURIER)], { env } as any);
  const nodes = async (env: Cluster['env'], options = {}) =>
    (await (await connectTo(env, options)).list('Node')).length;
  /** The processes whose command line names this text. */
  const processesWith = (text: string) =>
    readdirSync('/proc').flatMap((pid) => {
      try {
        const args = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
        return args.some((arg) => arg.includes(text)) ? [{ pid: Number(pid), args }] : [];
      } catch {
        return [];
      }
    });

  const bed = useCluster();
  beforeAll(() => void (cluster = bed.cluster));
  beforeEach(
    bed.state(bed.empty, async () => void (await applied({ ...KOURIER, extensions: { hpa: true } }))),
  );

  test("a plugin's warning is shown, and is no failure where a kind is not served yet", async () => {
    const { env } = withPlugin(cluster, 'echo "this plugin is deprecated" >&2');
    const istio = { install: 'manifest', manifest: { source: join(ROOT, 'test/fixtures/istio.yaml') } };
    const result = await cli(['diff', '--config', configFile({ version: '1.22.0', ingress: { istio } })], {
      env,
    });
    expect(result).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('+ create Gateway knative-serving/knative-ingress-gateway'),
      stderr: expect.stringContaining('this plugin is deprecated'),
    });
  });

  test('a plugin asks its question on the terminal, once', async () => {
    const { env, runs } = withPlugin(
      cluster,
      'test -t 0 || exit 1; printf "Code: " >&2; read code; test "$code" = 42 || exit 1',
    );
    const terminal = execa(script.path, ['-qec', '"$NODE" "$CLI" status', '/dev/null'], {
      env: { ...env, NODE: process.execPath, CLI },
      reject: false,
    });
    terminal.stdout.on('data', (text) => String(text).includes('Code: ') && terminal.stdin.write('42\n'));
    expect((await terminal).stdout).toContain('managed by cdk8s-knative');
    expect(runs()).toBe(1);
  });

  test('a plugin runs again when its token has expired', async () => {
    const { env, runs } = withPlugin(cluster, '', { expirationTimestamp: '2001-01-01T00:00:00Z' });
    expect(await nodes(env)).toBe(1);
    expect(runs()).toBeGreaterThan(1);
  });

  test('a login that fails is tried once, and is told with what the plugin said', async () => {
    const { env, runs } = withPlugin(cluster, 'echo "session expired" >&2; exit 3');
    const { exitCode, stderr } = await run(env, 'apply', '--yes');
    expect([exitCode, runs()]).toEqual([2, 1]);
    expect(stderr).toMatch(/session expired[^]*no cluster: .*exit code 3/);
  });

  test('of several files that repeat a name, the first wins', async () => {
    const second = envWith(cluster, { cluster: { server: 'https://127.0.0.1:1' }, user: { token: 'wrong' } });
    const env = { ...cluster.env, KUBECONFIG: [cluster.kubeconfig, second.KUBECONFIG].join(delimiter) };
    expect((await run(env, 'status')).stdout).toContain('managed by cdk8s-knative');
  });

  test('it follows proxy-url, tls-server-name and a path in the address', async () => {
    const front = await startFront(cluster);
    const tunnels: string[] = [];
    const proxy = createServer().on('connect', ({ url }, client) => {
      tunnels.push(url!);
      const onward = dial(Number(url!.split(':')[1]), '127.0.0.1', () =>
        client.write('HTTP/1.1 200 OK\r\n\r\n'),
      );
      for (const socket of [client, onward]) socket.on('error', () => undefined);
      client.pipe(onward).pipe(client);
    });
    await new Promise<void>((resolve) => proxy.listen(0, '127.0.0.1', resolve));
    const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const count = await nodes(envWith(cluster, { cluster: { ...front.cluster, 'proxy-url': url } })).finally(
      () => {
        front.close();
        proxy.close();
      },
    );
    expect(count).toBe(1);
    expect(tunnels).toContain(new URL(front.cluster.server).host);
  });

  test("it impersonates, and a refusal carries the API server's Status", async () => {
    const user = { ...kubeconfigOf(cluster).users[0].user, as: 'nobody' };
    expect((await failureOf(nodes(envWith(cluster, { user }))))?.status).toMatchObject({
      code: 403,
      reason: 'Forbidden',
      message: expect.stringContaining('User "nobody" cannot list'),
    });
  });

  test("an object that names no namespace goes to the context's", async () => {
    const connection = await connectTo(envWith(cluster, { context: { namespace: 'kube-public' } }));
    const written = await applyObject(connection, refTo('ConfigMap', { name: 'mine' }) as any, {
      dryRun: true,
    });
    expect(written.metadata.namespace).toBe('kube-public');
  });

  describeUnless(noMounts)('in a pod', () => {
    test('it uses the service account', async () => {
      const { clusters, users } = kubeconfigOf(cluster);
      const account = folderWith({
        token: users[0].user.token,
        'ca.crt': readFileSync(clusters[0].cluster['certificate-authority'], 'utf8'),
        namespace: 'default',
      });
      // kubectl looks in one fixed folder, so the run gets a /var/run of its own.
      const mount =
        'mount -t tmpfs none /var/run/ && d=/var/run/secrets/kubernetes.io && mkdir -p $d && cp -r "$0" $d/serviceaccount && exec "$@"';
      const { stdout, stderr } = await execa(
        'unshare',
        ['-rm', 'sh', '-c', mount, account, process.execPath, CLI, 'status'],
        {
          reject: false,
          extendEnv: false,
          env: {
            PATH: cluster.env.PATH,
            HOME: account,
            KUBERNETES_SERVICE_HOST: '127.0.0.1',
            KUBERNETES_SERVICE_PORT: new URL(clusters[0].cluster.server).port,
          },
        },
      );
      expect(stdout + stderr).toMatch(/in-cluster[^]*managed by cdk8s-knative/);
    });
  });

  test('a request that is never answered ends each command', async () => {
    const front = await startFront(cluster, ({ url }) => url!.includes('cdk8s-knative-inventory'));
    const env = envWith(cluster, { cluster: front.cluster });
    const commands = ['status', 'apply', 'upgrade', 'uninstall'];
    const results = await Promise.all(
      commands.map((command) => run(env, command, '--yes', '--timeout=5s')),
    ).finally(front.close);
    for (const { exitCode, stderr } of results) {
      expect(stderr).toContain('cdk8s-knative-inventory: the cluster did not answer in time');
      expect(exitCode).toBe(2);
    }
  });

  test('only its user can reach it, and a SIGKILL leaves no process and no file', async () => {
    const front = await startFront(cluster, ({ url }) => !url!.includes('/version'));
    const TMPDIR = folderWith();
    const running = run({ ...envWith(cluster, { cluster: front.cluster }), TMPDIR }, 'status');
    const socket = await eventually('kubectl listens', () => {
      const path = processesWith(TMPDIR)
        .flatMap(({ args }) => args)
        .find((arg) => arg.startsWith('--unix-socket='))
        ?.split('=')[1];
      return path && existsSync(path) && path;
    });
    expect(statSync(dirname(socket)).mode & 0o777).toBe(0o700);
    running.kill('SIGKILL');
    await eventually(
      'nothing is left',
      () => processesWith(TMPDIR).length + readdirSync(TMPDIR).length === 0,
    ).finally(front.close);
  });

  test('over TCP, as on Windows, it answers only under its secret path', async () => {
    const env = envWith(cluster, {});
    expect(await nodes(env, { overTcp: true })).toBe(1);
    const [{ pid }] = processesWith(env.KUBECONFIG);
    const sockets = (await execa('ls', ['-l', `/proc/${pid}/fd`])).stdout;
    const listening = readFileSync('/proc/net/tcp', 'utf8')
      .split('\n')
      .map((line) => line.trim().split(/\s+/))
      .find((fields) => fields[3] === '0A' && sockets.includes(`socket:[${fields[9]}]`))!;
    const answer = await fetch(`http://127.0.0.1:${parseInt(listening[1].split(':')[1], 16)}/api/v1/nodes`);
    expect([listening[1].split(':')[0], answer.status]).toEqual(['0100007F', 404]);
  });

  test('when Ctrl-C has ended kubectl, the next request starts it again', async () => {
    const env = envWith(cluster, {});
    const connection = await connectTo(env);
    await connection.version();
    const [{ pid }] = processesWith(env.KUBECONFIG);
    process.kill(pid, 'SIGINT');
    await eventually('kubectl is gone', () => !existsSync(`/proc/${pid}`));
    expect(await eventually('it answers', () => connection.list('Node'))).toHaveLength(1);
  });

  test('a wait watches: it reads again only after a change', async () => {
    const lines: string[] = [];
    const connection = await connectTo(cluster.env, { debug: (line) => lines.push(line) });
    const ref = refTo('ConfigMap', { name: 'awaited', namespace: 'default' });
    let looks = 0;
    const found = await watchUntil(connection, async (watched) => {
      if (++looks === 10) await cluster.api.create(ref);
      return watched.get(ref);
    });
    expect(found.metadata.name).toBe('awaited');
    const count = (pattern: RegExp) => lines.filter((line) => pattern.test(line)).length;
    expect(count(/watch=true/)).toBeGreaterThan(0);
    // Before each watch, once it has stayed silent, and after the event.
    expect(count(/configmaps\/awaited$/)).toBeLessThanOrEqual(2 * count(/watch=true/) + 1);
  });

  test('an apply logs in once, and prunes whatever a kuberc says of `delete`', async () => {
    const kuberc = {
      apiVersion: 'kubectl.config.k8s.io/v1beta1',
      kind: 'Preference',
      defaults: [{ command: 'delete', options: [{ name: 'interactive', default: 'true' }] }],
    };
    const { env, runs } = withPlugin(cluster);
    const result = await run(
      { ...env, HOME: folderWith({ '.kube/kuberc': JSON.stringify(kuberc) }) },
      'apply',
      '--yes',
    );
    expect(result).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('2 pruned') });
    expect(runs()).toBe(1);
    expect(await cluster.api.get('deployments', `${NS}/autoscaler-hpa`)).toBeUndefined();
    expect(await cluster.api.get('leases', 'kube-system/cdk8s-knative')).toBeUndefined();
    expect(JSON.stringify((await inventoryOf(cluster)).objects)).not.toContain('autoscaler-hpa');
  });
});
