import { Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { addDiagnosisCommands } from './commands/diagnosis.js';
import { addFileCommands } from './commands/files.js';
import { addInstallCommands } from './commands/install.js';
import { addLifecycleCommands } from './commands/lifecycle.js';
import { addOfflineCommands } from './commands/offline.js';

/** Every command that does something, with the words that name it. */
export function allCommands(
  parent: Command = createProgram(),
  above: readonly string[] = [],
): { words: string[]; command: Command }[] {
  return parent.commands.flatMap((command) => {
    const words = [...above, command.name()];
    return command.commands.length > 0 ? allCommands(command, words) : [{ words, command }];
  });
}

/** Declares the commands. Each loads its action when it runs, because start-up is most of a short run. */
export function createProgram(): Command {
  const program = new Command('cdk8s-knative')
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .showHelpAfterError('(add --help for the usage)')
    .exitOverride();
  addFileCommands(program);
  addInstallCommands(program);
  addLifecycleCommands(program);
  addDiagnosisCommands(program);
  addOfflineCommands(program);
  return program;
}
