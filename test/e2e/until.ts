import { setTimeout as sleep } from 'node:timers/promises';

/** Polls once a second, and fails with what `probe` last said was lacking. */
export async function until(probe: () => Promise<string | undefined>, timeoutMs = 900_000) {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(1000)) {
    const lacking = await probe().catch(String);
    if (!lacking) return;
    if (Date.now() > deadline) throw new Error(`Gave up waiting: ${lacking}`);
  }
}
