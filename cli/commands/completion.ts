import { Argument, type Command, type Option } from 'commander';
import { addCommand, type DocumentedCommand } from '../flags/common.js';
import { print } from '../terminal/output.js';

const SHELLS = ['bash', 'zsh', 'fish'] as const;

/** A command, and what may follow it. */
interface Position {
  readonly path: readonly string[];
  readonly words: readonly string[];
  readonly options: readonly Option[];
}

export function addCompletion(program: DocumentedCommand): void {
  addCommand(program, {
    usage: 'completion',
    description: 'print a shell completion script',
    examples: ['completion bash > /etc/bash_completion.d/cdk8s-knative', 'completion fish | source'],
  })
    .addArgument(new Argument('<shell>', 'the shell').choices(SHELLS))
    .action((shell: (typeof SHELLS)[number]) => printScript(program, shell));
}

function printScript(program: Command, shell: (typeof SHELLS)[number]): void {
  const positions = positionsOf(program, []);
  if (shell === 'fish') return print(fishScript(program.name(), positions));
  const bash = bashScript(program.name(), positions);
  print(
    shell === 'zsh'
      ? `autoload -U +X compinit bashcompinit\n(( $+functions[compdef] )) || compinit -i\nbashcompinit\n${bash}`
      : bash,
  );
}

function positionsOf(command: Command, path: readonly string[]): Position[] {
  const words = [
    ...command.commands.map((child) => child.name()),
    ...command.registeredArguments.flatMap(({ argChoices }) => argChoices ?? []),
  ];
  const options = command.createHelp().visibleOptions(command);
  return [
    { path, words, options },
    ...command.commands.flatMap((child) => positionsOf(child, [...path, child.name()])),
  ];
}

function bashScript(name: string, positions: readonly Position[]): string {
  // Deepest first, so that `bundle create` is found before `bundle`.
  const cases = positions.toReversed().map(({ path, words, options }) => {
    const valued = options.filter(({ required }) => required);
    const values = valued.map(
      ({ short, long, argChoices = [] }) =>
        `        ${[short, long].filter(Boolean).join('|')}) words="${argChoices.join(' ')}" ;;`,
    );
    const rest = words.length > 0 ? `*) words="${words.join(' ')}" ;;` : '*) ;;';
    return [
      `    "${path.map((word) => `${word} `).join('')}"*)`,
      `      flags="${options.flatMap(({ long }) => long ?? []).join(' ')}"`,
      '      case "$previous" in',
      ...values,
      `        ${rest}`,
      '      esac ;;',
    ].join('\n');
  });
  return `_cdk8s_knative() {
  local current="\${COMP_WORDS[COMP_CWORD]}" previous="\${COMP_WORDS[COMP_CWORD-1]}" typed="" flags="" words="" index
  for ((index = 1; index < COMP_CWORD; index++)); do typed="$typed\${COMP_WORDS[index]} "; done
  case "$typed" in
${cases.join('\n')}
  esac
  case "$current" in -*) words="$flags" ;; esac
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _cdk8s_knative ${name}`;
}

function fishScript(name: string, positions: readonly Position[]): string {
  const quoted = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;
  return positions
    .flatMap(({ path, words, options }) => {
      const condition =
        path.map((word) => `__fish_seen_subcommand_from ${word}`).join('; and ') || '__fish_use_subcommand';
      const start = `complete -c ${name} -n ${quoted(condition)}`;
      const flags = options.map(({ long = '', required, argChoices, description }) => {
        const value = argChoices ? ` -xa ${quoted(argChoices.join(' '))}` : required ? ' -r' : '';
        return `${start} -l ${long.slice(2)}${value} -d ${quoted(description)}`;
      });
      return words.length > 0 ? [`${start} -fa ${quoted(words.join(' '))}`, ...flags] : flags;
    })
    .join('\n');
}
