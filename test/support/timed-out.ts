import { eventually } from './cluster/eventually.js';

const HOUR_MS = 3_600_000;

/**
 * Lets the time of a command on a cluster run out once it has printed `when`, or once that probe holds.
 * A short `--timeout` would run out in an earlier step on a busy machine, and waste the wait on a quick one.
 */
export async function timedOut(running: any, when: string | (() => unknown)) {
  const hasCome = typeof when === 'string' ? () => running.printed().includes(when) : when;
  await eventually('the command has come to its wait', async () => running.exitCode !== null || hasCome());
  running.skipAhead(HOUR_MS);
  return running;
}
