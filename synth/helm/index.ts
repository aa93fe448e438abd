import { gzipSync } from 'node:zlib';
import type { LoadedConfig } from '../../config/load.js';
import type { KnativeConfig } from '../../config/types.js';
import { applyOnlyProblems } from '../../constructs/knative/rules/gitops.js';
import { resolveSettings } from '../../constructs/knative/settings/resolve.js';
import { CannotRun } from '../../core/errors.js';
import { nameOf, type Files, type Manifest } from '../../core/manifest.js';
import { componentOf } from '../../core/markers.js';
import type { Problem } from '../../core/problem.js';
import type { Progress } from '../../core/progress.js';
import type { Installation, ResolvedSettings } from '../../core/settings.js';
import { toYaml } from '../../core/yaml.js';
import { sha256Of } from '../../io/checksum.js';
import { minimumKubernetes } from '../../releases/index.js';
import { minorOf } from '../../releases/version.js';
import { extraFiles, withEndLines, withPlanFile } from '../files.js';
import { CHART_FILE, CHARTS, type ChartName } from '../folder/charts.js';
import { GENERATED_HEADER } from '../folder/phase-files.js';
import { invalidConfiguration, synthesize, type Synthesis } from '../synthesize.js';
import { chartsOf, deferrable } from './layout.js';
import { objectsForHelm } from './objects.js';
import { checksTemplate, OBJECTS_CHART, objectsTemplate, type Deferral } from './templates.js';

const DESCRIPTIONS: Readonly<Record<ChartName, string>> = {
  [CHARTS.dependencies]: 'The software that Knative Serving needs',
  [CHARTS.serving]: 'Knative Serving and its networking layer',
  [CHARTS.resources]: "Knative Serving's custom resources, activator and post-install Jobs",
};

/** A release is one Secret of at most 1 MiB, gzipped and then in base64. A tenth is left for Helm's own part. */
const MOST_RELEASE_BYTES = 0.9 * 2 ** 20;

/** Like `synthesize`, with Helm charts as its files. */
export async function synthesizeCharts(
  loaded: LoadedConfig,
  progress?: Progress,
  signal?: AbortSignal,
): Promise<Synthesis> {
  const problems = helmProblems(loaded.config);
  if (problems.length > 0) throw invalidConfiguration(loaded, problems);
  const synthesis = await synthesize(loaded, progress, signal);
  const files = chartFolder(loaded.config, synthesis.installation);
  return { ...synthesis, files: () => files };
}

/** The settings that charts cannot carry. */
export function helmProblems(config: KnativeConfig): Problem[] {
  const problems = [...applyOnlyProblems(config, resolveSettings(config), 'Helm')];
  if (config.gitops) {
    problems.push({
      path: ['gitops'],
      message: 'this writes a plain folder for the engine to apply, and no charts',
      remedy: 'remove this key and give the charts to your engine, or leave out --format helm',
    });
  }
  return problems;
}

export function chartFolder(config: KnativeConfig, installation: Installation): Files {
  refuseForeignFields(installation);
  const { settings } = installation;
  const all = objectsForHelm(installation);
  const deferred = deferrable(all, settings);
  const charts = chartsOf(all).flatMap(([name, own]) => {
    const isLastChart = name === CHARTS.resources;
    const objects = isLastChart ? [...own, ...deferred.keys()] : own;
    return chartFiles(name, objects, settings, { deferred, isLastChart });
  });
  const extras = extraFiles(config, installation);
  const files = withEndLines({ ...Object.fromEntries(charts), ...extras });
  // Synth knows a chart's files by their end lines, so a folder of charts alone needs no plan file.
  return Object.keys(extras).length > 0 ? withPlanFile(files, settings) : files;
}

function refuseForeignFields({ foreignFields }: Installation): void {
  if (foreignFields.length === 0) return;
  throw new CannotRun(
    `Helm cannot set fields on what it did not install: ${foreignFields.map(nameOf).join(', ')}`,
    'Move those settings to where that is installed.',
  );
}

/** The objects are in a subchart, because Helm would store a chart's own templates in the release a second time. */
function chartFiles(
  name: ChartName,
  objects: readonly Manifest[],
  settings: ResolvedSettings,
  deferral: Deferral,
): [string, string][] {
  const { version } = settings;
  const templates = [...new Set(objects.map(componentOf))].map((component): [string, string] => [
    `charts/${OBJECTS_CHART}/templates/${component ?? 'apps'}.yaml`,
    objectsTemplate(
      objects.filter((object) => componentOf(object) === component),
      deferral,
    ),
  ]);
  const content = Buffer.from(templates.map(([, text]) => text).join(''));
  requireFit(name, content);
  const chart = {
    apiVersion: 'v2',
    name,
    description: DESCRIPTIONS[name],
    // Repositories and engines tell two charts apart by their versions alone.
    version: `${version}+${sha256Of(content).slice(0, 8)}`,
    appVersion: version,
    kubeVersion: `>=${minorOf(settings.kubernetesMinVersion ?? minimumKubernetes(version))}.0-0`,
    dependencies: [{ name: OBJECTS_CHART, version }],
  };
  return Object.entries({
    [CHART_FILE]: toYaml(chart),
    'templates/checks.yaml': checksTemplate(name, settings),
    [`charts/${OBJECTS_CHART}/${CHART_FILE}`]: toYaml({ apiVersion: 'v2', name: OBJECTS_CHART, version }),
    ...Object.fromEntries(templates),
  }).map(([path, text]) => [`${name}/${path}`, GENERATED_HEADER + text]);
}

function requireFit(name: ChartName, content: Buffer): void {
  const bytes = gzipSync(JSON.stringify(content.toString())).toString('base64').length;
  if (bytes <= MOST_RELEASE_BYTES) return;
  throw new CannotRun(
    `the chart ${name} would make a release of about ${Math.round(bytes / 1024)} KiB, and Helm stores at most 1 MiB`,
    'Install the largest of your own manifests separately, or a third party with "install: existing".',
  );
}
