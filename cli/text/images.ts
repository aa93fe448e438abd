import type { DeliveredImage } from '../../api/index.js';
import { table } from '../terminal/output.js';

export function formatDelivered(images: readonly DeliveredImage[]): string {
  const present = images.filter(({ status }) => status === 'present').length;
  const summary = `${images.length} verified on the mirror: ${images.length - present} copied, ${present} skipped as already there.`;
  const attachments = images
    .flatMap((image) => image.attachments)
    .filter(({ status }) => status !== 'skipped');
  const signed = images.filter((image) => image.attachments.length > 0).length;
  const attached =
    signed > 0 && `Signatures, attestations and SBOMs: ${attachments.length}, for ${signed} of the images.`;
  return [table(images.map(({ status, target }) => [status, target])), attached, summary]
    .filter(Boolean)
    .join('\n');
}

/** What a dry run adds to its text. */
export function formatUnproven(images: readonly string[]): string {
  if (images.length === 0) return '';
  return ['\n\nA dry run pulls nothing, so these images are not proven:', ...images].join('\n  ');
}
