import { stripVTControlCharacters } from 'node:util';
import {
  addCommand,
  distOption,
  namespaceName,
  once,
  type ClusterFlags,
  type DocumentedCommand,
} from '../flags/common.js';
import { clusterOptionsOf } from '../terminal/options.js';

export function addDoctor(program: DocumentedCommand): void {
  addCommand(program, {
    usage: 'doctor',
    description: 'find what is wrong with any Knative install, and how to mend it',
    examples: ['doctor', 'doctor --verbose', 'doctor --bundle knative-support.tar.gz'],
    cluster: true,
  })
    .option('-c, --config <file>', 'a configuration, to name its mirror rules (default: none)', once)
    .addOption(distOption('a synthesized folder, for the same'))
    .option('-n, --namespace <name>', "Knative's namespace (default: wherever it is found)", namespaceName)
    .option('--bundle <file>', 'also write a tar.gz of objects, events, logs and findings', once)
    .action(run);
}

async function run(flags: ClusterFlags): Promise<void> {
  const { doctor } = await import('../../api/doctor.js');
  const { formatFindings, printFindings, throwWithChecks } = await import('../text/findings.js');
  await doctor({
    ...clusterOptionsOf(flags),
    formatFindings: (checks) => stripVTControlCharacters(formatFindings(checks, { all: true })),
    onFindings: ({ checks }) => printFindings(checks, flags, flags.verbose),
  }).catch((error: unknown) => throwWithChecks(error, flags));
}
