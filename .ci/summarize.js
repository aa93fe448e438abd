// Prints the slowest files and the counts of a Jest run. With the reference data at hand nothing may be skipped.
import console from 'node:console';
import { existsSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import process from 'node:process';

const run = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const passed = run.numPassedTests;
const skipped = run.numPendingTests + run.numTodoTests;
const failed = run.numFailedTests + run.numRuntimeErrorTestSuites;

const secondsOf = ({ startTime, endTime }) => Math.round((endTime - startTime) / 1000);
console.log('The slowest files:');
for (const file of run.testResults.toSorted((a, b) => secondsOf(b) - secondsOf(a)).slice(0, 10))
  console.log(`${String(secondsOf(file)).padStart(5)} s  ${relative('.', file.name)}`);

if (skipped > 0 && existsSync('../shared')) {
  console.error('Tests were skipped although ../shared is there. The reasons are above.');
  process.exitCode = 1;
}
if (failed > 0 || passed === 0) process.exitCode = 1;
console.log(`${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`);
