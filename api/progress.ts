import type { Progress } from '../core/progress.js';

/** Steps may overlap, so each has an `id`. A `step-detail` tells what the step is waiting for now. */
export type ProgressEvent =
  | { readonly type: 'step-start' | 'step-done'; readonly id: number; readonly title: string }
  | { readonly type: 'step-detail'; readonly id: number; readonly title: string; readonly message: string }
  | { readonly type: 'step-failed'; readonly id: number; readonly title: string; readonly error: unknown }
  | { readonly type: 'info' | 'warning' | 'debug'; readonly message: string };

/** A value for the option `progress` that tells `listener` of each event. */
export function progressEvents(listener: (event: ProgressEvent) => void): Progress {
  let steps = 0;
  return {
    async step(title, work) {
      const step = { id: ++steps, title };
      listener({ type: 'step-start', ...step });
      const result = await work((message) => listener({ type: 'step-detail', ...step, message })).catch(
        (error: unknown) => {
          listener({ type: 'step-failed', ...step, error });
          throw error;
        },
      );
      listener({ type: 'step-done', ...step });
      return result;
    },
    info: (message) => listener({ type: 'info', message }),
    warn: (message) => listener({ type: 'warning', message }),
    debug: (message) => listener({ type: 'debug', message }),
  };
}
