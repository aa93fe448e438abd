import { Argument, Option } from 'commander';
import { DEFAULT_BASE_URL, TOOL_NAMES } from '../../api/options.js';
import type { ToolName } from '../../api/index.js';
import { addCommand, once, type CommonFlags, type DocumentedCommand } from '../flags/common.js';
import { addOptions, platformOptions, routeOptions } from '../flags/offline.js';
import { optionsOf } from '../terminal/options.js';
import { printResult, table } from '../terminal/output.js';

export function addTools(program: DocumentedCommand): void {
  const command = addCommand(program, {
    usage: 'tools',
    description: 'download the matching istioctl and kn into the cache',
    examples: ['tools istioctl kn', 'tools istioctl --from 1.20', 'tools kn --os darwin --arch arm64'],
    input: 'config-or-dist',
  })
    .addArgument(
      new Argument('[names...]', 'the tools (default: all that the install uses)').choices(TOOL_NAMES),
    )
    .addOption(
      new Option('--base-url <url>', `what stands in for ${DEFAULT_BASE_URL}`)
        .argParser(once)
        .env('CDK8S_KNATIVE_BASE_URL'),
    )
    .action(run);
  addOptions(command, [...routeOptions(), ...platformOptions()]);
}

async function run(names: ToolName[], flags: CommonFlags): Promise<void> {
  const { tools } = await import('../../api/tools.js');
  printResult(flags, await tools({ ...optionsOf(flags), names }), (result) =>
    table(result.tools.map(({ name, version, status, path }) => [name, version, status, path])),
  );
}
