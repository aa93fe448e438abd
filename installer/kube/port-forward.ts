import { once } from 'node:events';
import { Refused } from '../../core/errors.js';
import type { NamespacedName } from '../../core/settings.js';
import { startProgram } from '../../io/program.js';
import type { Cluster } from './cluster.js';

export const LOOPBACK = '127.0.0.1';

/** Runs `work` while a free port on loopback leads to a port of a Service. kubectl logs in again for this. */
export async function withPortForward<Result>(
  cluster: Cluster,
  {
    namespace,
    name,
    port,
    timeoutMs,
    role = 'gateway',
  }: NamespacedName & { port: number; timeoutMs: number; role?: string },
  work: (localPort: number) => Promise<Result>,
): Promise<Result> {
  const { signal } = cluster.options;
  const args = [
    'port-forward',
    `service/${name}`,
    `:${port}`,
    `--namespace=${namespace}`,
    `--address=${LOOPBACK}`,
  ];
  signal?.throwIfAborted();
  cluster.debug(['kubectl', ...args].join(' '));
  const program = startProgram('kubectl', [...args, ...cluster.flags], {
    announcement: /Forwarding from 127\.0\.0\.1:(\d+) /,
  });
  try {
    const limits = [AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])];
    const late = limits.map((limit) => once(limit, 'abort').then(() => ({ stderr: 'no answer in time' })));
    const started = await Promise.race([program.started, ...late]);
    signal?.throwIfAborted();
    if (typeof started === 'string') return await work(Number(started));
    throw new Refused(
      `cannot forward a port to the ${role} ${namespace}/${name}: ${started.stderr.trim() || 'kubectl ended'}`,
      `Check the ${role}'s pods and your right to create pods/portforward${role === 'gateway' ? ', or use --external' : ''}.`,
    );
  } finally {
    await program.stop();
  }
}
