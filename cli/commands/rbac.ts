import { Option } from 'commander';
import type { RbacOptions } from '../../api/rbac.js';
import { addCommand, once, type CommonFlags, type DocumentedCommand } from '../flags/common.js';
import { optionsOf } from '../terminal/options.js';
import { printResult } from '../terminal/output.js';

export function addRbac(program: DocumentedCommand): void {
  addCommand(program, {
    usage: 'rbac',
    description: 'print the least roles for one job, as YAML',
    examples: ['rbac --for diff --service-account ci:nightly', 'rbac --for apps --dist apps --group shop'],
    input: 'config-or-dist',
  })
    .addOption(
      new Option('--for <job>', 'the job').choices(['diff', 'doctor', 'apply', 'apps']).makeOptionMandatory(),
    )
    .option('--name <name>', 'the name of each role and binding (default: cdk8s-knative-JOB)', once)
    .option('--user <name>', 'also bind the roles to this user', once)
    .option('--group <name>', 'also bind the roles to this group', once)
    .option('--service-account <namespace:name>', 'also bind the roles to this ServiceAccount', once)
    .option('--owner <name>', 'the name of a folder of apps (default: its repository and path)', once)
    .action(run);
}

async function run(flags: CommonFlags & Pick<RbacOptions, 'for'>): Promise<void> {
  const { rbac } = await import('../../api/rbac.js');
  const { toYamlStream } = await import('../../core/yaml.js');
  printResult(flags, await rbac({ ...flags, ...optionsOf(flags) }), ({ items }) => toYamlStream(items));
}
