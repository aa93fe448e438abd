import { redact, type WithheldValues } from '../../../core/disclosure/redact.js';
import type { Manifest } from '../../../core/manifest.js';
import { shortened } from '../../../core/text.js';

/** What follows this word in a finding came from a container, and may be cut short. The support bundle cuts there. */
const PRINTED = 'printed:';

const MOST_LINES = 3;

/** Stack frames of Go, Java, Node and Python, which follow or precede the error, and the body of a PEM block. */
const NOISE =
  /^(\s|[\]}]$|goroutine \d+ |created by |[\w./*()-]{1,200}\(.{0,200}\)$|Node\.js v\d|[\w+/=]{60,}$)/;

/** The last lines of a container's output that say something, as one line of evidence. */
export function lastOutput(
  container: string,
  log: string | undefined,
  source: WithheldValues | readonly Manifest[],
): string[] {
  // Masked before it is cut, since half a credential would not be recognized.
  const lines = redact(log ?? '', source)
    .split(/[\r\n]+/)
    .filter((line) => line.trim());
  const telling = lines.filter((line) => !NOISE.test(line));
  const last = [...new Set((telling.length > 0 ? telling : lines).reverse())].slice(0, MOST_LINES).reverse();
  return last.length > 0
    ? [`${container} ${PRINTED} ${last.map((line) => shortened(line.trim())).join(' | ')}`]
    : [];
}
