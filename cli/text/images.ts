import type { DeliveredImage } from '../../api/index.js';
import { table } from '../terminal/output.js';

export function formatDelivered(images: readonly DeliveredImage[]): string {
  const present = images.filter(({ status }) => status === 'present').length;
  const summary = `${images.length} verified on the mirror: ${images.length - present} copied, ${present} skipped as already there.`;
  return [table(images.map(({ status, target }) => [status, target])), summary].filter(Boolean).join('\n');
}

/** What a dry run adds to its text. */
export function formatUnproven(images: readonly string[]): string {
  if (images.length === 0) return '';
  return ['\n\nA dry run pulls nothing, so these images are not proven:', ...images].join('\n  ');
}
