import type { DeliveredImage } from '../../api/index.js';
import { table } from '../terminal/output.js';

export function formatDelivered(images: readonly DeliveredImage[]): string {
  const present = images.filter(({ status }) => status === 'present').length;
  const summary = `${images.length} verified on the mirror: ${images.length - present} copied, ${present} skipped as already there.`;
  return [table(images.map(({ status, target }) => [status, target])), summary].filter(Boolean).join('\n');
}
