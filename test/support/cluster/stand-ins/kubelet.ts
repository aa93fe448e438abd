import type { IncomingMessage, ServerResponse } from 'node:http';
import { idOf } from '../api.js';
import type { Store, Watches } from '../watches.js';
import { type Match, Overrides } from './overrides.js';
import { type PodOutcome, type PodState, podStatus } from './pod-status.js';
import { pullError, type Registry } from './pull-errors.js';
import { startFailureOf } from './webhook-start.js';

export interface Logs {
  readonly current?: string;
  readonly previous?: string;
  /** @default every container */
  readonly container?: string;
}

/** Plays the kubelet of every node. By default a pod turns Ready, and a Job's pod succeeds. */
export class Kubelet {
  /** The path and query of each request for a log. */
  readonly logRequests: string[] = [];
  readonly pods: Store;
  private readonly outcomes: Overrides<PodOutcome>;
  private readonly logs = new Overrides<Logs>();
  private readonly reported = new Map<string, string>();
  private readonly registry: Overrides<Registry>;
  /** By uid. Such a pod stays in its back-off, as a real one does for minutes. */
  private readonly lastError = new Map<string, string>();
  private addressesGiven = 0;

  constructor(
    private readonly watches: Watches,
    private readonly runToCompletion: (pod: any) => Promise<void>,
  ) {
    this.pods = watches.store('/api/v1/pods');
    const revisit = watches.reconcile(this.pods, (pod) => this.run(pod));
    this.outcomes = new Overrides(revisit);
    this.registry = new Overrides(revisit);
  }

  /** Decides the fate of matching pods, present and future. Returns a function that takes it back. */
  setOutcome(match: Match, outcome: PodState | PodOutcome): () => void {
    return this.outcomes.add(match, typeof outcome === 'string' ? { state: outcome } : outcome);
  }

  /** Decides which pulls fail. A pod that has started keeps its images. Returns a function that takes it back. */
  setRegistry(registry: Registry): () => void {
    return this.registry.add({}, registry);
  }

  setLogs(match: Match, logs: Logs): () => void {
    return this.logs.add(match, logs);
  }

  reset(): void {
    this.outcomes.clear();
    this.registry.clear();
    this.logs.clear();
    this.logRequests.length = 0;
  }

  serve(request: IncomingMessage, response: ServerResponse): void {
    const { pathname, searchParams } = new URL(request.url ?? '', 'https://kubelet');
    const [, endpoint, namespace, name, container] = pathname.split('/');
    const pod = this.pods.get(`${namespace}/${name}`);
    if (endpoint !== 'containerLogs' || !pod) return void response.writeHead(404).end();
    this.logRequests.push(request.url ?? '');

    const words = this.lastError.get(pod.metadata.uid);
    const given = this.logs.of(pod) ?? (words ? { current: words, previous: words } : undefined);
    const logs = (given?.container ?? container) === container ? given : undefined;
    const previous = searchParams.get('previous') === 'true';
    const restarted = pod.status.containerStatuses?.some(
      (each: any) => each.name === container && each.restartCount,
    );
    if (previous && !restarted && logs?.previous === undefined) {
      return void response
        .writeHead(400)
        .end(`previous terminated container "${container}" in pod "${name}" not found`);
    }
    const lines = (previous ? logs?.previous : logs?.current)?.split(/(?<=\n)/) ?? [];
    const tail = lines.slice(Math.max(0, lines.length - Number(searchParams.get('tailLines') ?? Infinity)));
    response.end(Buffer.from(tail.join('')).subarray(0, Number(searchParams.get('limitBytes') ?? Infinity)));
  }

  private async run(pod: any): Promise<void> {
    const { api } = this.watches;
    const { uid, deletionTimestamp, deletionGracePeriodSeconds } = pod.metadata;
    if (!pod.spec.nodeName) return;
    if (deletionTimestamp) {
      if (deletionGracePeriodSeconds) await api.delete('pods', idOf(pod), { gracePeriodSeconds: 0 });
      return;
    }
    if (['Succeeded', 'Failed'].includes(pod.status.phase)) return;

    const isJob = pod.metadata.ownerReferences?.some(({ kind }: any) => kind === 'Job');
    const lacksProgram = pod.spec.containers[0].command?.[0].startsWith('/nonexistent');
    const usual = lacksProgram ? 'StartError' : isJob ? 'Succeeded' : 'Ready';
    const words = pod.status.phase === 'Pending' && (await startFailureOf(api, pod));
    if (words) this.lastError.set(uid, words);
    const outcome = this.outcomes.of(pod) ?? { state: this.lastError.has(uid) ? 'CrashLoopBackOff' : usual };
    const failedPulls = this.failedPulls(pod);
    const report = JSON.stringify([outcome, failedPulls]);
    if (this.reported.get(uid) === report) return;
    if (outcome.state === 'Succeeded' && Object.keys(failedPulls).length === 0)
      await this.runToCompletion(pod);
    const status = podStatus(pod, outcome, pod.status.podIP ?? this.nextAddress(), failedPulls);
    await api.patch('pods', idOf(pod), { status }, { subresource: 'status', manager: 'kubelet' });
    this.reported.set(uid, report);
  }

  /** The runtime's message, by container. */
  private failedPulls(pod: any): Record<string, string> {
    const registry = pod.status.phase === 'Pending' ? this.registry.of(pod) : undefined;
    return Object.fromEntries(
      pod.spec.containers.flatMap(({ name, image }: any) => {
        const fault = registry?.(image, pod);
        return fault ? [[name, pullError(image, fault)]] : [];
      }),
    );
  }

  /** From 198.18.0.0/15, which is reserved for tests and has room for many pods. */
  private nextAddress(): string {
    const number = this.addressesGiven++;
    return `198.18.${Math.floor(number / 250) % 256}.${(number % 250) + 1}`;
  }
}
