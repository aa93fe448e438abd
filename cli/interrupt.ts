import { setMaxListeners } from 'node:events';
import { Refused } from '../core/errors.js';

/** Aborts at Ctrl-C, with `howToGoOn` as the remedy. A second Ctrl-C ends the process at once. */
export function abortOnInterrupt(
  controller: AbortController,
  howToGoOn = 'Run the same command again to go on.',
): AbortSignal {
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      if (controller.signal.aborted) process.exit(1);
      controller.abort(new Refused('interrupted', howToGoOn));
    });
  }
  return controller.signal;
}

export function interruptSignal(howToGoOn?: string): AbortSignal {
  return abortOnInterrupt(sharedController(), howToGoOn);
}

/** A controller to which every running child process may listen. */
export function sharedController(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}
