#!/usr/bin/env node
import { CommanderError } from 'commander';
import { codeOf, ExplainedError, messageOf } from '../core/errors.js';
import { printError } from './terminal/output.js';
import { createProgram } from './program.js';

function report(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (error instanceof ExplainedError) {
    printError(error.message, error.remedy);
    return error.exitCode;
  }
  const remedy = codeOf(error)
    ? 'Check the path, its permissions and the free space, then run the command again.'
    : 'This is a fault in cdk8s-knative. Please report it, with the output of the same command under --verbose.';
  printError(messageOf(error), remedy);
  return 2;
}

// A reader such as `head` may close the pipe early. The work goes on, so that a change is not cut short.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') process.exit(2);
  });
}
process.on('uncaughtException', (error) => process.exit(report(error)));

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = report(error);
}
