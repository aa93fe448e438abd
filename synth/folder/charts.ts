import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** The folders of `synth --format helm`. Users name their releases after them, so these names never change. */
export const CHARTS = {
  dependencies: '1-knative-dependencies',
  serving: '2-knative-serving',
  resources: '3-knative-resources',
} as const;
export type ChartName = (typeof CHARTS)[keyof typeof CHARTS];

export const CHART_FILE = 'Chart.yaml';

/** True for a folder of our charts, and for a chart itself. */
export function holdsCharts(folder: string): boolean {
  return ['', ...Object.values(CHARTS)].some((chart) => existsSync(join(folder, chart, CHART_FILE)));
}
