import type { Typed } from '../../core/manifest.js';
import { Unreadable, type Snapshot } from './snapshot.js';

const LOG_TIMEOUT_MS = 10_000;

export interface LogRequest {
  readonly pod: Typed<'Pod'>;
  readonly container: string;
  /** The log of the run before the last restart. */
  readonly previous: boolean;
  readonly lines: number;
}

/** Knative's error lines carry a stack trace, so they are long. */
const BYTES_PER_LINE = 4096;

/** The end of a container's log, bounded in lines, bytes and time. */
export function readLog(
  snapshot: Snapshot,
  { pod, container, previous, lines }: LogRequest,
): Promise<string> {
  const { name, namespace = '' } = pod.metadata;
  const args = [
    'logs',
    name,
    `--namespace=${namespace}`,
    `--container=${container}`,
    `--tail=${lines}`,
    `--limit-bytes=${lines * BYTES_PER_LINE}`,
    ...(previous ? ['--previous'] : []),
  ];
  return snapshot.once(args.join(' '), async () => {
    const result = await snapshot.attempt(args, { timeoutMs: LOG_TIMEOUT_MS });
    if (!result.ok) throw new Unreadable(`the log of ${namespace}/${name}`, result);
    return result.stdout;
  });
}
