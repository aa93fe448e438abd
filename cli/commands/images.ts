import { addCommand, type CommonFlags, type DocumentedCommand } from '../flags/common.js';
import { addOptions, imageOptions } from '../flags/offline.js';
import { optionsOf } from '../terminal/options.js';
import { printResult } from '../terminal/output.js';

export function addImages(program: DocumentedCommand): void {
  const command = addCommand(program, {
    usage: 'images',
    description: 'list every image that the install can pull, as SOURCE TARGET',
    examples: ['images', 'images --from 1.20 --smoke -o json'],
    input: 'config-or-dist',
  }).action(run);
  addOptions(command, imageOptions());
}

async function run(flags: CommonFlags): Promise<void> {
  const { images } = await import('../../api/images.js');
  printResult(flags, await images(optionsOf(flags)), (result) =>
    result.images.map(({ source, target }) => `${source} ${target}`).join('\n'),
  );
}
