import { expect, test } from '@jest/globals';
import { allCommands, createProgram } from '../../cli/program.js';
import { needsInternet, shownCommands } from './pages.js';

test.each(shownCommands.filter(needsInternet))('`%s` is a valid command line', async (line) => {
  const program = createProgram();
  const called: string[] = [];
  for (const { words, command } of allCommands(program)) command.action(() => void called.push(words[0]));
  await program.parseAsync(line.split(' '), { from: 'user' });
  expect(called).toEqual([line.split(' ')[0]]);
});
