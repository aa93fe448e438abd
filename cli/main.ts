#!/usr/bin/env node
import { fstatSync, writeFileSync } from 'node:fs';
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

// When stdout is a file, Node does not notice a partial write, such as on a full disk.
if (fstatSync(process.stdout.fd).isFile()) {
  process.stdout._write = (chunk: Buffer, _encoding, done): void => {
    try {
      writeFileSync(process.stdout.fd, chunk);
    } catch (error) {
      return done(error as Error);
    }
    done();
  };
}

// The work goes on, so that a change is not cut short. A reader such as `head` may close the pipe early.
process.stdout
  .on('error', () => undefined)
  .once('error', (error: Error) => {
    if (codeOf(error) === 'EPIPE') return;
    process.on('exit', () => {
      printError(
        `could not write to standard output: ${error.message}`,
        'The output is incomplete. Check the free space where it goes, then run the command again.',
      );
      process.exitCode = 2;
    });
  });
process.stderr.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') process.exit(2);
});
process.on('uncaughtException', (error) => process.exit(report(error)));

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = report(error);
}
