import { addCommand, type DocumentedCommand } from '../flags/common.js';
import { addOptions, copyOptions, imageOptions, type CopyFlags } from '../flags/offline.js';
import { copyOptionsOf } from '../terminal/options.js';
import { printResult } from '../terminal/output.js';
import { formatDelivered } from '../text/images.js';

export function addMirror(program: DocumentedCommand): void {
  const command = addCommand(program, {
    usage: 'mirror',
    description: 'copy those images to your registry',
    examples: ['mirror', 'mirror --from 1.20 --smoke --tool skopeo'],
    input: 'config-or-dist',
  }).action(run);
  addOptions(command, [...imageOptions(), ...copyOptions()]);
}

async function run(flags: CopyFlags): Promise<void> {
  const { mirror } = await import('../../api/mirror.js');
  printResult(flags, await mirror(copyOptionsOf(flags)), ({ images }) => formatDelivered(images));
}
