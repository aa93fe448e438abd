import type { Ora } from 'ora';
import type { Progress } from '../../core/progress.js';
import type { CommonFlags } from '../flags/common.js';
import { paint } from './output.js';

const PLAIN_DETAIL_INTERVAL_MS = 5000;

interface RunningStep {
  readonly title: string;
  detail?: string;
}

/** Progress on stderr: live on a terminal, plain lines elsewhere. */
export function createProgress({
  verbose,
}: Pick<CommonFlags, 'verbose'>): Progress & { prompt: (text: string) => void } {
  const isLive = process.stderr.isTTY && process.env.TERM !== 'dumb';
  const running = new Set<RunningStep>();
  let spinner: Ora | undefined;

  function redraw(): void {
    const text = [...running]
      .map(({ title, detail }) => (detail ? `${title}: ${detail}` : title))
      .join('\n  ');
    if (!text) spinner?.stop();
    else spinner?.start(text);
  }

  function line(text: string): void {
    spinner?.stop();
    process.stderr.write(`${text}\n`);
    redraw();
  }

  function detailOf(step: RunningStep): (text: string) => void {
    let printed = { at: Date.now(), text: '' };
    return (text) => {
      step.detail = text;
      if (isLive) return redraw();
      if (text === printed.text || Date.now() - printed.at < PLAIN_DETAIL_INTERVAL_MS) return;
      printed = { at: Date.now(), text };
      line(`  ${step.title}: ${text}`);
    };
  }

  return {
    async step(title, work) {
      const ora = isLive ? (await import('ora')).default : undefined;
      spinner ??= ora?.({ discardStdin: false, color: process.env.NO_COLOR ? false : 'cyan' });
      const step: RunningStep = { title };
      let mark = paint('red', '✖', process.stderr);
      running.add(step);
      if (isLive) redraw();
      else line(`${title} ...`);
      try {
        const result = await work(detailOf(step));
        mark = paint('green', '✔', process.stderr);
        return result;
      } finally {
        running.delete(step);
        if (isLive) line(`${mark} ${title}`);
      }
    },
    // The spinner would draw over a question, so it rests until the next step.
    prompt: (text) => {
      if (text) spinner?.stop();
      process.stderr.write(text);
    },
    info: line,
    warn: (message) => line(`${paint('yellow', 'warning:', process.stderr)} ${message}`),
    debug: (message) => {
      if (verbose) line(paint('dim', message, process.stderr));
    },
  };
}
