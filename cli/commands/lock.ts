import { DEFAULT_CONFIG } from '../../api/options.js';
import { LOCK_FILE } from '../../core/lock.js';
import { counted } from '../../core/text.js';
import { addCommand, type DocumentedCommand } from '../flags/common.js';
import { addOptions, copyOptions, routeOptions, type CopyFlags } from '../flags/offline.js';
import { copyOptionsOf } from '../terminal/options.js';
import { printResult } from '../terminal/output.js';

export function addLock(program: DocumentedCommand): void {
  const command = addCommand(program, {
    usage: 'lock',
    description: `write ${LOCK_FILE}: each file's checksum, and each floating tag's digest`,
    examples: ['lock', 'lock --from 1.22', 'lock --config clusters/*.yaml'],
  })
    .option('-c, --config <files...>', `the configurations (default: ${DEFAULT_CONFIG})`)
    .action(run);
  addOptions(command, [
    ...routeOptions(),
    ...copyOptions().filter(({ long }) => ['--tool', '--insecure-registry'].includes(long ?? '')),
  ]);
}

async function run(flags: CopyFlags): Promise<void> {
  const { lock } = await import('../../api/lock.js');
  printResult(flags, await lock(copyOptionsOf(flags)), ({ locks }) =>
    locks
      .map(({ file, config = 'the app', files, images, verified }) => {
        const checksums = counted(Object.keys(files).length, 'checksum');
        const digests = counted(Object.keys(images).length, 'digest');
        return `Wrote ${file} for ${config}: ${checksums} (${verified.length} checked against a checksums.txt) and ${digests}.`;
      })
      .join('\n'),
  );
}
