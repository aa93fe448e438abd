import manifest from '../package.json' with { type: 'json' };
import { addApply } from './commands/apply.js';
import { addBundle } from './commands/bundle.js';
import { addCheck } from './commands/check.js';
import { addCompletion } from './commands/completion.js';
import { addDiff } from './commands/diff.js';
import { addDoctor } from './commands/doctor.js';
import { addImages } from './commands/images.js';
import { addInit } from './commands/init.js';
import { addLock } from './commands/lock.js';
import { addMirror } from './commands/mirror.js';
import { addRbac } from './commands/rbac.js';
import { addSmoke } from './commands/smoke.js';
import { addStatus } from './commands/status.js';
import { addSynth } from './commands/synth.js';
import { addTools } from './commands/tools.js';
import { addUninstall } from './commands/uninstall.js';
import { addUpgrade } from './commands/upgrade.js';
import { addVersions } from './commands/versions.js';
import { DocumentedCommand } from './flags/common.js';

const GROUPS = {
  'Configure:': [addInit, addSynth, addLock, addVersions, addCompletion],
  'Install:': [addDiff, addApply, addRbac],
  'Look after an install:': [addStatus, addUpgrade, addUninstall],
  'Diagnosis:': [addCheck, addDoctor, addSmoke],
  'Work offline:': [addTools, addImages, addMirror, addBundle],
};

/** Every command that does something, with the words that name it. */
export function allCommands(
  parent: DocumentedCommand = createProgram(),
  above: readonly string[] = [],
): { words: string[]; command: DocumentedCommand }[] {
  return parent.commands.flatMap((command) => {
    const words = [...above, command.name()];
    return command.commands.length > 0 ? allCommands(command, words) : [{ words, command }];
  });
}

/** Declares the commands. Each loads its part of api/ when it runs, because start-up is most of a short run. */
export function createProgram(): DocumentedCommand {
  const program = new DocumentedCommand('cdk8s-knative')
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .showHelpAfterError('(add --help for the usage)')
    .exitOverride();
  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const add of commands) add(program);
  }
  return program;
}
