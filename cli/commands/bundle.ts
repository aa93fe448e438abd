import { shellWord } from '../../core/text.js';
import { addCommand, distOption, once, type DocumentedCommand } from '../flags/common.js';
import { addOptions, copyOptions, imageOptions, platformOptions, type CopyFlags } from '../flags/offline.js';
import { copyOptionsOf } from '../terminal/options.js';
import { printResult } from '../terminal/output.js';
import { formatDelivered } from '../text/images.js';

export function addBundle(program: DocumentedCommand): void {
  const bundle = program.command('bundle').description('carry an install across an air gap, in one file');
  bundle.addHelpText(
    'after',
    '\nExamples:\n  $ cdk8s-knative bundle create knative.tar\n  $ cdk8s-knative bundle push knative.tar',
  );

  const create = addCommand(bundle, {
    usage: 'create <file>',
    description: 'write the images, the configuration and what it needs to one file',
    examples: ['bundle create knative.tar', 'bundle create upgrade.tar --from 1.20 --smoke'],
    input: 'config-or-dist',
  })
    .option('--force', 'replace a file that is not a bundle of this release')
    .action(runCreate);
  addOptions(create, [...imageOptions(), ...copyOptions(), ...platformOptions()]);

  const push = addCommand(bundle, {
    usage: 'push <file>',
    description: 'verify a bundle, push its images and unpack its configuration',
    examples: ['bundle push knative.tar', 'bundle push knative.tar --out site --config other-registry.yaml'],
  })
    .option('--out <dir>', "where to unpack the configuration (default: the file's name, without .tar)", once)
    .option('--force', 'replace files there that differ')
    .option('-c, --config <file>', "push to this configuration's mirrors (default: the bundle's own)", once)
    .addOption(distOption("push to this folder's mirrors"))
    .action(runPush);
  addOptions(push, copyOptions());
}

async function runCreate(file: string, flags: CopyFlags): Promise<void> {
  const { bundleCreate } = await import('../../api/bundle.js');
  const { formatMegabytes } = await import('../../io/download/index.js');
  printResult(
    flags,
    await bundleCreate({ ...copyOptionsOf(flags), file }),
    ({ size, version, images, tools }) => {
      const parts = [
        `Knative ${version}`,
        `${images.length} images`,
        ...tools.map((tool) => `${tool.name} ${tool.version}`),
      ];
      return `Wrote ${file} (${formatMegabytes(size)}): ${parts.join(', ')}.`;
    },
  );
}

async function runPush(file: string, flags: CopyFlags): Promise<void> {
  const { bundlePush } = await import('../../api/bundle.js');
  const options = { ...copyOptionsOf(flags), file };
  printResult(flags, await bundlePush(options), ({ images, config, dist = '' }) => {
    const unpacked = config ?? dist;
    const next =
      (options.config ?? options.dist)
        ? ", which still names the bundle's own mirrors."
        : `. Next: cdk8s-knative apply --${config ? 'config' : 'dist'} ${shellWord(unpacked)}`;
    return `${formatDelivered(images)}\nUnpacked ${unpacked}${next}`;
  });
}
