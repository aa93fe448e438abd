import { redact } from '../../../core/disclosure/redact.js';
import { orError } from '../../../core/errors.js';
import { counted, listed, printable, qualified } from '../../../core/text.js';
import { SIDECAR } from '../../../releases/third-parties/istio.js';
import { parseLogLine, type LogLine } from '../../addons/common/log-lines.js';
import { pass, skip, warn } from '../../engine/check.js';
import { ApiError, isForbidden } from '../../kube/api-error.js';
import type { Pod } from '../../kube/pods.js';
import { isReady } from '../../kube/resources.js';
import { lastOutput } from './container-output.js';
import type { DoctorCheck, DoctorContext } from './context.js';

const LINES = 500;
const PODS_PER_WORKLOAD = 3;

const FEWEST_TIMES = 3;
const SHORTEST_SPAN_MS = 30_000;
/** The node's clock and ours may differ by some of this. */
const SHORTEST_SILENCE_MS = 60_000;
/** Endpoints follow a pod that turns Ready within this. */
const SETTLING_MS = 10_000;

/** What a healthy Knative logs as an error, and what other checks explain better. */
const ROUTINE = [
  // Two writers met, or a cache was behind. The controller tries again.
  /the object has been modified|Operation cannot be fulfilled|already exists/,
  // Each is followed by "Reconcile error", or by another pass.
  /^Returned an error|is not yet what we want/,
  // A Revision was deleted or scaled to zero, or a client went away.
  /revision\.serving\.knative\.dev "[^"]*" not found|no metrics are being collected|context canceled|is being terminated/,
  // The webhook refused an invalid object, as it should.
  /^Failed the resource specific validation/,
  // A probe that only opens the port.
  /TLS handshake error.*(EOF|connection reset by peer)/,
  // `gateway-probe`, `tag-resolution` and `services` report these.
  /^Probing of |Unable to fetch image|failed to resolve image to digest/,
];

export const loggedErrors: DoctorCheck = {
  id: 'logged-errors',
  about: "No Ready pod of Knative's own keeps logging an error.",
  async run(context) {
    const readySince = (await context.systemPods())
      .map(({ pod }) => readyTimeOf(pod))
      .filter(Number.isFinite);
    const settledAt = Math.max(0, ...readySince) + SETTLING_MS;
    const logs = await readyLogs(context);
    const found = logs.flatMap(({ workload, pod, log }) =>
      repeatedErrors(log ?? '', settledAt, Date.now()).map((error) => ({ workload, pod, ...error })),
    );
    if (!found[0]) {
      const unread = logs.filter(({ log }) => log === undefined).map(({ workload }) => workload);
      if (unread.length > 0) return skip(`the log of ${listed(unread)} cannot be read`);
      return logs.length > 0 ? pass(`none of ${counted(logs.length, 'pod')} does`) : skip('no pod is Ready');
    }
    const withheld = await context.withheld();
    const { namespace, name } = found[0].pod.metadata;
    return warn(
      `${listed(found.map(({ workload }) => workload))} is Ready, but keeps logging errors`,
      `Mend what the errors name. For more: kubectl logs -n ${namespace} ${name}`,
      {
        evidence: found.flatMap(({ pod, text, times }) =>
          lastOutput(`${times} times, ${pod.metadata.name}`, printable(redact(text, withheld)), []),
        ),
      },
    );
  },
};

function readyTimeOf({ status }: Pod): number {
  const ready = status?.conditions?.find((one) => one.type === 'Ready' && one.status === 'True');
  return Date.parse(ready?.lastTransitionTime ?? '');
}

async function readyLogs(context: DoctorContext): Promise<{ workload: string; pod: Pod; log?: string }[]> {
  const reads = context.knative.deployments.map(async (deployment) => {
    const pods = (await context.podsOf(deployment.metadata.name)).filter(isReady);
    // The oldest are the likeliest leaders, and only those work.
    const oldest = pods.sort((a, b) => readyTimeOf(a) - readyTimeOf(b)).slice(0, PODS_PER_WORKLOAD);
    return Promise.all(
      oldest.map(async (pod) => {
        const container = pod.spec?.containers.find(({ name }) => name !== SIDECAR)?.name ?? '';
        const request = { pod, container, previous: false, lines: LINES, timestamps: true };
        const log = await orError(ApiError, context.snapshot.log(request));
        if (log instanceof ApiError && isForbidden(log)) throw log;
        return { workload: qualified(deployment), pod, log: log instanceof ApiError ? undefined : log };
      }),
    );
  });
  return (await Promise.all(reads)).flat();
}

/** How long a lasting fault can leave between two of its lines. */
function longestPause({ text, key }: LogLine): number {
  // A controller's retries back off to 1,000 seconds.
  if (text.startsWith('Reconcile error')) return 1_100_000;
  // A Revision is scraped and probed each second, and fails briefly whenever it scales. The rest retry within a minute.
  return key ? 15_000 : 90_000;
}

/** Without what differs from one line to the next: ports, counts and durations. */
const shapeOf = (text: string): string => text.replace(/\d+/g, '0');

/**
 * The errors that go on, in a log with the kubelet's timestamps: most frequent first.
 * One that was last seen before `settledAt` belongs to the start of some pod.
 */
export function repeatedErrors(
  log: string,
  settledAt: number,
  now: number,
): { text: string; times: number }[] {
  const rows = log.split('\n');
  const runs = new Map<string, { line: LogLine; times: number[] }>();
  for (const row of rows) {
    const space = row.indexOf(' ');
    const time = Date.parse(row.slice(0, space));
    const line = parseLogLine(row.slice(space + 1));
    if (!line.isError || Number.isNaN(time) || ROUTINE.some((pattern) => pattern.test(line.text))) continue;
    const id = `${line.key} ${shapeOf(line.text)}`;
    const earlier = runs.get(id)?.times ?? [];
    const goesOn = time - (earlier.at(-1) ?? time) <= longestPause(line);
    runs.set(id, { line, times: goesOn ? [...earlier, time] : [time] });
  }
  const lasting = [...runs.values()].filter(({ line, times }) => {
    const [first = 0, before = 0, last = 0] = [times[0], times.at(-2), times.at(-1)];
    // The first lines of a frequent error may be older than those that were read.
    const isFlood = rows.length >= LINES && times.length >= LINES / 5;
    const isLong = times.length >= FEWEST_TIMES && (last - first >= SHORTEST_SPAN_MS || isFlood);
    // A back-off at most doubles its pause.
    const silence = Math.max(SHORTEST_SILENCE_MS, Math.min(2.5 * (last - before), longestPause(line)));
    return isLong && last > settledAt && now - last <= silence;
  });
  return lasting
    .map(({ line, times }) => ({
      text: line.key ? `${line.text} (${line.key})` : line.text,
      times: times.length,
    }))
    .sort((a, b) => b.times - a.times);
}
