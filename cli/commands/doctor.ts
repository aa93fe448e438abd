import { stripVTControlCharacters } from 'node:util';
import { CannotRun } from '../../core/errors.js';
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
    examples: [
      'doctor',
      'doctor --verbose',
      'doctor --namespace shop',
      'doctor --bundle knative-support.tar.gz',
    ],
    cluster: true,
  })
    .option('-c, --config <file>', 'a configuration, to name its mirror rules (default: none)', once)
    .addOption(distOption('a synthesized folder, for the same'))
    .option(
      '-n, --namespace <name>',
      "judge only the apps of this namespace; or Knative's own (default: wherever it is found)",
      namespaceName,
    )
    .option('--bundle <file>', 'also write a tar.gz of objects, events, logs and findings', once)
    .action(run);
}

async function run(flags: ClusterFlags): Promise<void> {
  const { doctor } = await import('../../api/doctor.js');
  const { formatFindings, printFindings, throwWithChecks } = await import('../text/findings.js');
  const { checks, complete } = await doctor({
    ...clusterOptionsOf(flags),
    formatFindings: (checks) => stripVTControlCharacters(formatFindings(checks, { all: true })),
    onFindings: (findings) => printFindings(findings, flags, flags.verbose),
  }).catch((error: unknown) => throwWithChecks(error, flags));
  if (complete || checks.some(({ status }) => status === 'fail')) return;
  throw new CannotRun(
    'the cluster kept some checks from running, so it is not known whether all is well',
    'To judge one namespace with the rights of its admin, add --namespace. `cdk8s-knative rbac --for doctor` prints the roles for the whole install.',
  );
}
