import { execa } from 'execa';
import { Refused } from '../../core/errors.js';
import type { NamespacedName } from '../../core/settings.js';
import type { Cluster } from './cluster.js';

export const LOOPBACK = '127.0.0.1';

/** Runs `work` while a free port on loopback leads to a port of a Service. */
export async function withPortForward<Result>(
  cluster: Cluster,
  { namespace, name, port, timeoutMs }: NamespacedName & { port: number; timeoutMs: number },
  work: (localPort: number) => Promise<Result>,
): Promise<Result> {
  const { signal, onCommand } = cluster.options;
  const args = [
    'port-forward',
    `service/${name}`,
    `:${port}`,
    `--namespace=${namespace}`,
    `--address=${LOOPBACK}`,
  ];
  onCommand?.(['kubectl', ...args].join(' '));
  const child = execa('kubectl', [...cluster.connectionFlags, ...args], {
    stdin: 'ignore',
    cancelSignal: signal,
    reject: false,
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    const opened = await Promise.race([
      announcedPort(child.stdout),
      child.then(({ stderr }) => stderr.trim() || 'kubectl ended'),
      new Promise<string>((resolve) => (timer = setTimeout(resolve, timeoutMs, 'no answer in time'))),
    ]);
    signal?.throwIfAborted();
    if (typeof opened === 'number') return await work(opened);
    throw new Refused(
      `cannot forward a port to the gateway ${namespace}/${name}: ${opened}`,
      "Check the gateway's pods and your right to create pods/portforward, or use --external.",
    );
  } finally {
    clearTimeout(timer);
    child.kill();
    // A wrapper script's own child may keep the pipes open.
    child.stdout.destroy();
    child.stderr.destroy();
    await child;
  }
}

function announcedPort(output: NodeJS.ReadableStream): Promise<number> {
  return new Promise((resolve) => {
    let text = '';
    output.on('data', (chunk) => {
      text += String(chunk);
      const port = /Forwarding from 127\.0\.0\.1:(\d+) /.exec(text)?.[1];
      if (port) resolve(Number(port));
    });
  });
}
