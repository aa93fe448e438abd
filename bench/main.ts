import { availableParallelism, cpus } from 'node:os';
import { messageOf } from '../core/errors.js';
import { suggest } from '../core/suggest.js';
import { table } from '../cli/terminal/output.js';
import type { Measurement } from './measurement.js';

const BENCHMARKS: Readonly<Record<string, () => Promise<{ measure(): Promise<Measurement[]> }>>> = {
  synth: () => import('./synth.js'),
  apps: () => import('./apps.js'),
  install: () => import('./install.js'),
  guardrails: () => import('./guardrails.js'),
  doctor: () => import('./doctor.js'),
  bundle: () => import('./bundle.js'),
  rollout: () => import('./rollout.js'),
};

function row({ name, value, unit, limit }: Measurement): string[] {
  const verdict = limit === undefined ? '' : `${value <= limit ? 'within' : 'OVER'} ${limit}`;
  return [`  ${name}`, `${value.toFixed(['MB', 'requests'].includes(unit) ? 0 : 2)} ${unit}`, verdict];
}

const asked = process.argv.slice(2);
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of asked.length > 0 ? asked : Object.keys(BENCHMARKS)) {
  console.log(`\n${name}`);
  try {
    const load = BENCHMARKS[name];
    if (!load) throw new Error(`there is no such benchmark; ${suggest(name, Object.keys(BENCHMARKS))}`);
    const measurements = await (await load()).measure();
    console.log(table(measurements.map(row)));
    if (measurements.some(({ value, limit = Infinity }) => !(value <= limit))) process.exitCode = 1;
  } catch (error) {
    console.error(`  could not run: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
