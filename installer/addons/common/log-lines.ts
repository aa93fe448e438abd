import { redact } from '../../../core/disclosure/redact.js';
import { textAt } from '../../../core/embedded-yaml.js';
import { parseJson, qualified } from '../../../core/text.js';
import { SIDECAR } from '../../../releases/third-parties/istio.js';
import { ANY_FAILURE, ignoring } from '../../kube/api-error.js';
import { podsOf, statusesOf, type Pod } from '../../kube/pods.js';
import { isReady } from '../../kube/resources.js';
import type { Snapshot } from '../../kube/snapshot.js';
import type { LiveInstall } from './checks.js';

const LINES = 200;
const PODS_PER_WORKLOAD = 2;
/** A restarted pod logs no more than this before it meets the same fault. */
const START_UP_LINES = 20;

/**
 * A request to the API server that failed. Knative's first ones read the version and cert-manager's kinds, and it
 * words any failure of those as if the answer had been no.
 */
export const API_FAILURE =
  /Get \\?"https:\/\/[^/"\s]+\/(version|api|apis)\b[^"\s]*": |(Version check failed|get k8s version)(?!.*is not compatible)|is forbidden: User \\?"system:serviceaccount:|: Unauthorized$/;

export interface LogLine {
  /** The message and its error, without the stack trace. */
  readonly text: string;
  /** The error alone, in a structured line. */
  readonly error?: string;
  /** The HTTP answer that a failed WebSocket handshake got. Knative logs it under the key `request`. */
  readonly answer?: string;
  /** Whether it was logged as an error, or worse. */
  readonly isError: boolean;
  /** The `namespace/name` that a controller was working on. */
  readonly key?: string;
}

const ERROR_LEVEL = /^(error|dpanic|panic|fatal|critical|alert|emergency)$/i;
/** The console encoder's column, klog's first letter, or a failure in Go's plain log, which has no levels. */
const ERROR_TEXT =
  /^\S+\t(error|dpanic|panic|fatal)\t|^[EF]\d{4} |^\d{4}\/\d\d\/\d\d .*\b(fail|error|export)/i;

/** Knative logs JSON, or with the console encoder a few tab-separated columns and then JSON. */
export function parseLogLine(line: string): LogLine {
  const start = line.indexOf('{"');
  const fields = start < 0 ? undefined : parseJson(line.slice(start));
  if (fields === undefined) return { text: line.trim(), isError: ERROR_TEXT.test(line) };
  const message =
    textAt(fields, 'message') ?? textAt(fields, 'msg') ?? line.slice(0, start).trim().split('\t').at(-1);
  const error = textAt(fields, 'error');
  const level = textAt(fields, 'severity') ?? textAt(fields, 'level');
  return {
    text: [message, error].filter(Boolean).join(': '),
    error,
    answer: textAt(fields, 'request'),
    isError: level ? ERROR_LEVEL.test(level) : ERROR_TEXT.test(line),
    key: textAt(fields, 'knative.dev/key'),
  };
}

/** The last lines of a pod's own container, oldest first, from before its restart too. Undefined when unreadable. */
export async function logOf(snapshot: Snapshot, pod: Pod): Promise<LogLine[] | undefined> {
  const containers = pod.spec?.containers.map(({ name }) => name) ?? [];
  const statuses = statusesOf(pod).filter(({ name }) => containers.includes(name));
  const own = (name: string): boolean => name !== SIDECAR || containers.length === 1;
  const container =
    statuses.find(({ name, ready }) => !ready && own(name))?.name ?? containers.find(own) ?? '';
  const status = statuses.find(({ name }) => name === container);
  const hasRestarted = Boolean(status?.restartCount || status?.lastState?.terminated);
  if (!pod.spec?.nodeName || (pod.status?.phase === 'Pending' && !hasRestarted)) return undefined;

  const logs = await Promise.all(
    (hasRestarted ? [true, false] : [false]).map((previous) =>
      ignoring(ANY_FAILURE, snapshot.log({ pod, container, previous, lines: LINES })),
    ),
  );
  if (logs.every((log) => log === undefined)) return undefined;
  return logs.flatMap((log) => log?.split('\n').filter(Boolean).map(parseLogLine) ?? []);
}

/** A few of the pods that are not Ready. Replicas fail alike, so more would only cost time. */
export function unreadySample(pods: readonly Pod[]): Pod[] {
  const restarts = (pod: Pod): number =>
    Math.max(0, ...statusesOf(pod).map(({ restartCount }) => restartCount));
  return pods
    .filter((pod) => !isReady(pod))
    .sort((a, b) => restarts(b) - restarts(a))
    .slice(0, PODS_PER_WORKLOAD);
}

export interface LogMatch {
  /** `namespace/name`. */
  readonly workload: string;
  readonly pod: string;
  readonly text: string;
  /** The text as a finding may show it. */
  readonly quote: string;
  /** Whether the pod has got past it: it went on to another error, or logged much more. */
  readonly isPast: boolean;
}

/** The last line that matches, in the log of each system pod that is not Ready. */
export async function findInLogs(
  context: LiveInstall,
  pattern: RegExp,
): Promise<{ seen: LogMatch[]; unread: string[] }> {
  const pods = await context.system('Pod');
  const reads = (await context.workloads()).flatMap((workload) =>
    unreadySample(podsOf(workload, pods)).map(async (pod) => ({
      workload,
      pod,
      log: await logOf(context.snapshot, pod),
    })),
  );
  const logs = await Promise.all(reads);
  const seen = await Promise.all(
    logs.map(async ({ workload, pod, log }) => {
      const line = log?.findLast(({ text }) => pattern.test(text));
      if (!log || !line) return [];
      const later = log.slice(log.indexOf(line) + 1);
      const isPast = later.length > START_UP_LINES || later.some(({ isError }) => isError);
      const quote = redact(line.text, await context.withheld());
      return [{ workload: qualified(workload), pod: pod.metadata.name, text: line.text, quote, isPast }];
    }),
  );
  return {
    seen: seen.flat(),
    unread: logs.filter(({ log }) => !log).map(({ workload }) => qualified(workload)),
  };
}

export function detailsOf(seen: readonly LogMatch[]): { evidence: string[]; workloads: string[] } {
  return {
    evidence: seen.map(({ pod, quote }) => `${pod} logs: ${quote}`),
    workloads: seen.map(({ workload }) => workload),
  };
}
