import type { Command, Option } from 'commander';
import type { DocumentedCommand } from '../../cli/flags/common.js';
import { allCommands } from '../../cli/program.js';

const INTRODUCTION = `# Commands

<!-- Made from cli/commands/ by \`npm run generate\`. Do not edit. -->

A command's input is \`--config FILE\` (default \`knative.yaml\`, synthesized on the fly) or \`--dist DIR\` (a
synthesized folder, used as it is). A command that changes a cluster names the context and asks; with no
terminal it needs \`--yes\`, which answers only that question: each risk has a flag of its own.

Data goes to stdout and progress to stderr. \`-o json\` prints data for programs, and \`--verbose\` shows each
program and request. No Secret's data is printed.

| Exit code | Meaning |
| --- | --- |
| 0 | Done. |
| 1 | The answer is no: a check failed, a difference exists, not ready in time, refused as unsafe, or interrupted. |
| 2 | Could not run: bad usage or configuration, no cluster, a missing program. |

| Variable | Meaning |
| --- | --- |
| \`CDK8S_KNATIVE_BASE_URL\` | The default of \`tools --base-url\`. |
| \`CDK8S_KNATIVE_CACHE\` | The folder for downloaded manifests and tools. Default: \`cdk8s-knative\` in the user's cache folder. |
| \`HTTPS_PROXY\`, \`HTTP_PROXY\`, \`NO_PROXY\` | The proxy for downloads. |
| \`KUBECONFIG\` | As for kubectl. |
| \`NO_COLOR\` | Turns colours off. |
`;

const COMMON = ['--output', '--verbose', '--help'];
const CLUSTER = ['--kubeconfig', '--context', '--timeout', '--yes'];

export function commandsPage(): string {
  const commands = allCommands();
  const clusterOptions = commands.find(({ command }) => talksToCluster(command))?.command.options ?? [];
  const shared = flagTable(clusterOptions.filter(({ long = '' }) => CLUSTER.includes(long)));
  return [
    INTRODUCTION,
    `## Cluster flags\n\n${shared}`,
    ...commands.map(({ words, command }) => section(words, command)),
  ].join('\n');
}

function talksToCluster(command: Command): boolean {
  return command.options.some(({ long }) => long === '--kubeconfig');
}

function section(words: readonly string[], command: DocumentedCommand): string {
  const shared = talksToCluster(command) ? [...COMMON, ...CLUSTER] : COMMON;
  const own = command.options.filter(({ long = '' }) => !shared.includes(long));
  const summary =
    sentence(command.description()) +
    (talksToCluster(command) ? ' It takes the [cluster flags](#cluster-flags).' : '');
  const examples = command.examples.map((line) => `cdk8s-knative ${line}\n`).join('');
  return [
    `## ${words.join(' ')}\n`,
    `${summary}\n`,
    ...(own.length > 0 ? [flagTable(own)] : []),
    `\`\`\`sh\n${examples}\`\`\`\n`,
  ].join('\n');
}

function flagTable(options: readonly Option[]): string {
  const rows = options.map(({ flags, description, argChoices, defaultValueDescription }) => {
    const notes = [
      argChoices && `: ${argChoices.join(', ')}`,
      defaultValueDescription && ` (default: ${defaultValueDescription})`,
    ];
    return `| \`${flags}\` | ${sentence(description + notes.filter(Boolean).join('')).replace(/[<|]/g, '\\$&')} |\n`;
  });
  return `| Flag | Meaning |\n| --- | --- |\n${rows.join('')}`;
}

function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
