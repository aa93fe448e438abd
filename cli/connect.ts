import { createInterface } from 'node:readline/promises';
import { CannotRun, Refused } from '../core/errors.js';
import type { Progress } from '../core/progress.js';
import { Cluster } from '../installer/kube/cluster.js';
import type { ClusterFlags } from './flags.js';
import { abortOnInterrupt, interruptSignal, sharedController } from './interrupt.js';

export interface Connection {
  readonly cluster: Cluster;
  /** The kubeconfig's context. */
  readonly context: string;
}

export function connect(flags: ClusterFlags, progress: Progress, howToGoOn?: string): Promise<Connection> {
  return pickCluster(flags, progress, interruptSignal(howToGoOn));
}

/**
 * Like `connect` after `work`, but connects meanwhile. The errors of `work` come first, and stop the reads
 * that it began. Until it is done, Ctrl-C simply ends the process.
 */
export async function connectDuring<Result>(
  work: (connecting: Promise<Connection | undefined>) => Promise<Result>,
  flags: ClusterFlags,
  progress: Progress,
): Promise<[Result, Connection]> {
  const controller = sharedController();
  const connecting = pickCluster(flags, progress, controller.signal);
  const result = await work(connecting.catch(() => undefined)).catch((error: unknown) => {
    controller.abort(error);
    throw error;
  });
  abortOnInterrupt(controller);
  return [result, await connecting];
}

/**
 * Picks the cluster, and pins its context so that a `use-context` elsewhere cannot redirect the run.
 * With no context there is no cluster: kubectl would otherwise try localhost:8080.
 */
async function pickCluster(
  flags: ClusterFlags,
  progress: Progress,
  signal: AbortSignal,
): Promise<Connection> {
  const options = { kubeconfig: flags.kubeconfig, signal, onCommand: (line: string) => progress.debug(line) };
  const context =
    flags.context ?? (await new Cluster(options).attempt(['config', 'current-context'])).stdout.trim();
  if (context) return { cluster: new Cluster({ ...options, context }), context };

  const isInPod = process.env.KUBERNETES_SERVICE_HOST && !flags.kubeconfig && !process.env.KUBECONFIG;
  if (isInPod) return { cluster: new Cluster(options), context: 'in-cluster' };
  throw new CannotRun(
    `no cluster: ${flags.kubeconfig ?? 'the kubeconfig'} is missing, unreadable or has no current context`,
    'Name the cluster with --kubeconfig and --context, or with `kubectl config use-context`.',
  );
}

/** Names the context, and asks before `action` (such as "Install Knative 1.22.1") changes its cluster. */
export async function confirm(action: string, { context }: Connection, flags: ClusterFlags): Promise<void> {
  const sentence = `${action} in context "${context}"`;
  if (flags.yes) {
    process.stderr.write(`${sentence}.\n`);
    return;
  }
  if (!process.stdin.isTTY) {
    throw new CannotRun(`${sentence}? There is no terminal to ask on.`, 'Add --yes to go ahead.');
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<void>((resolve) => terminal.once('close', resolve));
  const answer = await Promise.race([
    terminal.question(`${sentence}? [y/N] `).catch(() => undefined),
    closed,
  ]);
  terminal.close();
  // Ctrl-C and Ctrl-D leave the cursor behind the question.
  if (answer === undefined) process.stderr.write('\n');
  if (!/^y(es)?$/i.test(answer?.trim() ?? '')) throw new Refused('cancelled; nothing was changed');
}
