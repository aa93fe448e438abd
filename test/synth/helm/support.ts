import { join } from 'node:path';
import { synth } from '../../../api/synth.js';
import { folderWith } from '../../support/files.js';
import { configFile } from '../../support/installs.js';

/** Writes a configuration's charts, and gives their folder. It throws what `synth` would print. */
export async function writeCharts(config: object, dist = join(folderWith(), 'charts')) {
  await synth({
    config: [configFile(config)],
    dist,
    format: 'helm',
    onError(error) {
      throw error;
    },
  });
  return dist;
}
