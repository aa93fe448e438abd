import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundleLibrary } from '../scripts/bundle-library.js';
import { median, type Measurement } from './measurement.js';
import { runMeasured } from './run-measured.js';

const path = (name: string): string => JSON.stringify(fileURLToPath(new URL(name, import.meta.url)));

/** A platform's program: an install, and teams' charts with an equal part of the apps each. */
const PROGRAM = `
const { App, Chart } = require(${path('../node_modules/cdk8s')});
const { Knative, KnativeApp, KnativeService } = require(${path('../lib/index.cjs')});
const [kind, count, teams] = process.argv.slice(2);
const app = new App();
new Knative(new Chart(app, 'platform'), 'knative', { version: '1.22', ingress: { provider: 'kourier' } });
const charts = Array.from({ length: teams }, (_, n) => new Chart(app, 'team' + n, { namespace: 'team' + n }));
for (let n = 0; n < count; n++) {
  const [chart, name, image] = [charts[n % teams], 'app' + n, 'registry.example.com/app:' + n];
  if (kind === 'apps') new KnativeApp(chart, name, { metadata: { name }, image, domains: [name + '.example.com'] }).url;
  else new KnativeService(chart, name, { metadata: { name }, spec: { template: { spec: { containers: [{ image }] } } } });
}
app.synth();
const { user, system } = process.cpuUsage();
console.log((user + system) / 1e6);
`;

const CASES = {
  hundred: ['apps', 100, 1],
  thousand: ['apps', 1000, 1],
  plain: ['services', 1000, 1],
  teams: ['apps', 1000, 50],
  plainTeams: ['services', 1000, 50],
} as const;
type Case = keyof typeof CASES;

/** The CPU time of a synth of many `KnativeApp`s with a domain each, against fewer, and against plain Services. */
export async function measure(): Promise<Measurement[]> {
  await bundleLibrary('lib');
  const cwd = mkdtempSync(join(tmpdir(), 'bench-apps-'));
  try {
    writeFileSync(join(cwd, 'main.cjs'), PROGRAM);
    const runs: { name: string; seconds: number }[] = [];
    // In turns, so that a change in the machine's speed hits all alike.
    for (let round = 0; round < 3; round++) {
      for (const [name, args] of Object.entries(CASES)) {
        const { stdout } = await runMeasured(process.execPath, ['main.cjs', ...args.map(String)], { cwd });
        runs.push({ name, seconds: Number(stdout) });
      }
    }
    const cpu = (of: Case): number =>
      median(runs.filter(({ name }) => name === of).map(({ seconds }) => seconds));
    return [
      { name: '1,000 apps', value: cpu('thousand'), unit: 's' },
      { name: '1,000 / 100 apps', value: cpu('thousand') / cpu('hundred'), unit: 'x', limit: 6 },
      { name: '1,000 apps / plain Services', value: cpu('thousand') / cpu('plain'), unit: 'x', limit: 3 },
      { name: 'the same in 50 charts', value: cpu('teams') / cpu('plainTeams'), unit: 'x' },
    ];
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
