import { type ChildProcess, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { keptList } from '../kept.js';
import { eventually } from './eventually.js';

// The program is killed when its standard input closes, which also happens when this process dies.
const TIED_TO_PARENT = 'exec 3<&0; (read _ <&3; kill -9 $$) >/dev/null 2>&1 & exec "$@"';

/** A server process that never outlives the test. */
export class Daemon {
  private running?: { child: ChildProcess; exited: Promise<unknown> };

  constructor(
    private readonly program: string,
    private readonly logFile: string,
  ) {}

  get log(): string {
    return readFileSync(this.logFile, 'utf8');
  }

  /** Starts or restarts the program. Rejects with the end of its log if it exits before it is ready. */
  async start(args: readonly string[], isReady: () => Promise<boolean> | boolean): Promise<void> {
    await this.stop();
    const log = openSync(this.logFile, 'w');
    const child = spawn('sh', ['-c', TIED_TO_PARENT, 'sh', this.program, ...args], {
      stdio: ['pipe', log, log],
    });
    closeSync(log);
    this.running = { child, exited: new Promise((resolve) => child.once('exit', resolve)) };
    const hasExited = () => child.exitCode !== null || child.signalCode !== null;
    await eventually(`${this.program} is ready`, () => hasExited() || isReady(), 240_000);
    if (hasExited()) throw new Error(`${this.program} exited:\n${this.log.slice(-2000)}`);
  }

  /** Lets this process end while the program runs. */
  unref(): void {
    this.running?.child.unref();
  }

  async stop(): Promise<void> {
    this.running?.child.ref();
    this.running?.child.stdin?.destroy();
    await this.running?.exited;
    this.running = undefined;
  }
}

const PORTS_EACH = 1000;
// Each Jest worker takes its ports from a range of its own, since a port is bound only some time later.
const firstPort = 10_000 + (Number(process.env.JEST_WORKER_ID ?? 0) % 20) * PORTS_EACH;
const taken = keptList<number>('ports');

/** A free loopback port. It lies below the ephemeral range, so it is still free after a restart. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = firstPort + randomInt(PORTS_EACH);
    if (taken.includes(port)) continue;
    const free = await new Promise((resolve) => {
      const server = createServer().once('error', () => resolve(false));
      server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
    });
    if (!free) continue;
    taken.push(port);
    return port;
  }
}
