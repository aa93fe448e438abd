import { readFileSync } from 'node:fs';
import Sequencer from '@jest/test-sequencer';

const SLOW = /\b(startCluster|useCluster)\(|'npm'/;

/** Runs the slow files first, so that no worker ends the run alone with one. A fresh checkout has no timings. */
export default class SlowFirst extends Sequencer {
  async sort(tests) {
    const rank = ({ path }) => (SLOW.test(readFileSync(path, 'utf8')) ? 0 : 1);
    return (await super.sort(tests)).toSorted((a, b) => rank(a) - rank(b));
  }
}
