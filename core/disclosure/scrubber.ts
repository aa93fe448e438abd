import type { Manifest } from '../manifest.js';
import { redact } from './redact.js';

export class Scrubber {
  constructor(private readonly objects: readonly Manifest[] = []) {}

  text(text: string): string {
    return redact(text, this.objects);
  }

  sentence(text: string): string {
    return this.text(text);
  }
}
