import type { Progress } from '../core/progress.js';
import type { DeliveredImage } from '../installer/offline/mirror/deliver.js';
import type { CopyOptions } from '../installer/offline/mirror/index.js';
import { interruptSignal } from './interrupt.js';
import { table } from './output.js';

/** The flags of a command that moves images. */
export interface CopyFlags extends Pick<CopyOptions, 'tool' | 'parallel'> {
  readonly insecureRegistry?: readonly string[];
}

export function copyOptionsOf(
  { tool, parallel, insecureRegistry }: CopyFlags,
  progress: Progress,
): CopyOptions {
  const signal = interruptSignal('Run the same command again: it skips the images that are done.');
  return { tool, parallel, insecureRegistries: insecureRegistry, progress, signal };
}

export function formatDelivered(images: readonly DeliveredImage[]): string {
  const present = images.filter(({ status }) => status === 'present').length;
  const summary = `${images.length} verified on the mirror: ${images.length - present} copied, ${present} skipped as already there.`;
  return [table(images.map(({ status, target }) => [status, target])), summary].filter(Boolean).join('\n');
}
