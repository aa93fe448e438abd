// Prints the counts of Jest runs. With the reference data at hand nothing may be skipped.
import console from 'node:console';
import { existsSync, readFileSync } from 'node:fs';
import process from 'node:process';

const runs = process.argv.slice(2).map((path) => JSON.parse(readFileSync(path, 'utf8')));
const total = (count) => runs.reduce((sum, run) => sum + run[count], 0);
const passed = total('numPassedTests');
const skipped = total('numPendingTests') + total('numTodoTests');
const failed = total('numFailedTests') + total('numRuntimeErrorTestSuites');

if (skipped > 0 && existsSync('../shared')) {
  console.error('Tests were skipped although ../shared is there. The reasons are above.');
  process.exitCode = 1;
}
if (failed > 0 || runs.some((run) => run.numPassedTests === 0)) process.exitCode = 1;
console.log(`${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`);
