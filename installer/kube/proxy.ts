import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { Agent, request, type IncomingMessage, type RequestOptions } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CannotRun } from '../../core/errors.js';
import { MANAGER } from '../../core/markers.js';
import { printable } from '../../core/text.js';
import { startProgram, type RunningProgram } from '../../io/program.js';

export interface ProxyOptions {
  /** The flags that pick the cluster. */
  readonly flags: readonly string[];
  /** Told of each program and each request. A line never holds an object's data. */
  readonly debug?: (line: string) => void;
  /** Told what a credential plugin prints, such as a prompt. */
  readonly onLoginOutput?: (text: string) => void;
  /** Listens on loopback under a secret path, and not on a socket. Default: on Windows, where Node has no such sockets. */
  readonly overTcp?: boolean;
}

// kubectl logs each failed request, which the request's own error reports.
const LOG_LINE = /^([EWI]\d{4} \d\d:|\d{4}\/\d\d\/\d\d \d\d:).*\n?/gm;

/** One `kubectl proxy`, which only this user can reach. It does all that a kubeconfig asks for. */
export class KubectlProxy {
  private readonly agent = new Agent({ keepAlive: true });
  /** Only its owner may enter it. */
  private readonly folder = mkdtempSync(join(tmpdir(), `${MANAGER}-`));
  private running?: { readonly program: RunningProgram; readonly address: Promise<RequestOptions> };
  private isClosed = false;

  constructor(readonly options: ProxyOptions) {
    this.running = this.start();
  }

  /** Resolves when the answer's headers have come. */
  async send(options: RequestOptions & { signal: AbortSignal }, body?: string): Promise<IncomingMessage> {
    if (this.isClosed) throw new CannotRun('the connection to the cluster is closed');
    // Ctrl-C ends kubectl too, and the lock has yet to be released.
    this.running ??= this.start();
    const aborted = new Promise<never>((_, reject) =>
      options.signal.addEventListener('abort', () => reject(options.signal.reason as Error)),
    );
    const address = await Promise.race([this.running.address, aborted]);
    this.options.debug?.(`${options.method} ${options.path}`);
    const path = `${address.path}${options.path}`;
    return new Promise((resolve, reject) =>
      request({ ...options, ...address, path, agent: this.agent }, resolve)
        .on('error', reject)
        .end(body),
    );
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.agent.destroy();
    await this.running?.program.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }

  private start(): NonNullable<KubectlProxy['running']> {
    const { flags, debug, onLoginOutput, overTcp = process.platform === 'win32' } = this.options;
    const socketPath = join(this.folder, 'api');
    // Windows shows a command line to its own user alone.
    const path = overTcp ? `/${randomUUID()}` : '';
    const listen = overTcp ? ['--address=127.0.0.1', '--port=0'] : [`--unix-socket=${socketPath}`];
    const args = ['proxy', ...listen, '--append-server-path', '--reject-paths=^$'];
    debug?.(['kubectl', ...args].join(' '));
    const program = startProgram('kubectl', [...args, `--api-prefix=${path}/`, ...flags], {
      announcement: /Starting to serve on (.+)\n/,
      folder: this.folder,
      // Nobody would see the question.
      isInteractive: onLoginOutput !== undefined,
      onStderr: (text) => onLoginOutput?.(text.replace(LOG_LINE, '')),
    });
    void program.ended.then(() => (this.running = undefined));
    const address = program.started.then((started): RequestOptions => {
      if (typeof started !== 'string') throw noCluster(started.stderr || 'kubectl proxy ended');
      return overTcp ? { host: '127.0.0.1', port: started.split(':').at(-1), path } : { socketPath, path };
    });
    // Its failure is that of each request.
    address.catch(() => undefined);
    return { program, address };
  }
}

export function noCluster(why: string): CannotRun {
  return new CannotRun(
    `no cluster: ${printable(why)}`,
    'Check --kubeconfig and --context, your login, and the network to the API server.',
  );
}
