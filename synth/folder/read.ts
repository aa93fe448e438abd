import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { checkedSettings, readIfPresent, readPlanFile } from '../../config/plan-file.js';
import { CannotRun } from '../../core/errors.js';
import { isRecord, keyOf, nameOf, withoutAnnotations, type Manifest } from '../../core/manifest.js';
import { inPhaseOrder, isPartOfKnative, PLAN_ANNOTATION, REGISTRY_ANNOTATION } from '../../core/markers.js';
import {
  EXTRAS,
  UNFINISHED_MARKER,
  type Installation,
  type PlanAnnotation,
  type StoredSettings,
} from '../../core/settings.js';
import { parseJson } from '../../core/text.js';
import { parseManifests } from '../../core/yaml.js';
import { holdsCharts } from './charts.js';
import { manifestPaths } from './files.js';
import { inferSettings, withEventing, withSingleComponents } from './infer-settings.js';
import { requireWhole } from './whole.js';

type InstallFacts = Omit<Installation, 'objects'>;

const SYNTHESIZE = 'Write it with `cdk8s-knative synth`, or with a CDK8s app that uses the library.';

/** A synthesized folder, as it is: the output of `synth`, or of a CDK8s app that uses the library. */
export function readDist(folder: string): Installation {
  const read = readFolder(folder);
  if (!Array.isArray(read)) return read;
  throw new CannotRun(
    `${folder} does not hold Knative Serving, only apps`,
    'Only `diff` and `apply` take such a folder. Give the folder or the configuration of the install.',
  );
}

/** Like `readDist`, but a folder that holds only apps gives their objects. */
export function readFolder(folder: string): Installation | Manifest[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new CannotRun(`${folder} is not a folder`, SYNTHESIZE);
  if (existsSync(join(folder, UNFINISHED_MARKER))) {
    throw new CannotRun(
      `${folder} is half written: a synth was cut short, or is running`,
      'Synthesize it again.',
    );
  }
  if (holdsCharts(folder)) {
    throw new CannotRun(
      `${folder} holds Helm charts, which only Helm installs`,
      'Give their configuration with --config, or a folder that `cdk8s-knative synth` wrote without --format helm.',
    );
  }
  const stored = readPlanFile(folder);
  requireWhole(folder, stored);
  const planned = stored && fromPlanFile(folder, stored);
  const objects = readObjects(manifestPaths(folder, stored ? ['extras'] : []));
  if (!planned && holdsOnlyApps(folder, objects)) return inPhaseOrder(objects);
  return installationOf(objects, folder, planned);
}

/** The install among an app's objects. The annotations that tell of it are for us, so they do not go to the cluster. */
export function installationOf(
  objects: readonly Manifest[],
  source: string,
  planned?: InstallFacts,
): Installation {
  const facts = planned ?? fromAnnotation(objects, source) ?? inferred(objects, source);
  return {
    ...facts,
    settings: withSingleComponents(withEventing(facts.settings, objects), objects, source),
    objects: inPhaseOrder(
      objects.map((object) => withoutAnnotations(object, [PLAN_ANNOTATION, REGISTRY_ANNOTATION])),
    ),
  };
}

function readObjects(paths: readonly string[]): Manifest[] {
  const seen = new Map<string, string>();
  return paths.flatMap((path) => {
    const text = readIfPresent(path);
    if (text === undefined)
      throw new CannotRun(`${path} is a link to nothing`, 'Restore its file, or remove it.');
    // A failed command leaves an empty file, and its objects would count as removed. cdk8s writes one for a bare chart.
    if (!text.trim() && !path.endsWith('.k8s.yaml'))
      throw new CannotRun(`${path} is empty`, 'Restore it, or delete it.');
    const objects = parseManifests(text, path);
    for (const object of objects) {
      if (!object.metadata.name)
        throw new CannotRun(
          `${path}: a ${object.kind} has no name`,
          'Only a named object can be applied. Give it one.',
        );
      const earlier = seen.get(keyOf(object));
      if (earlier)
        throw new CannotRun(`${nameOf(object)} is in both ${earlier} and ${path}`, 'Remove one of the two.');
      seen.set(keyOf(object), path);
    }
    return objects;
  });
}

function fromPlanFile(folder: string, { files, endLines, ...settings }: StoredSettings): InstallFacts {
  const read = (path: string): Manifest[] =>
    parseManifests(readIfPresent(join(folder, path)) ?? '', join(folder, path));
  return {
    settings,
    istioOperator: read(EXTRAS.istioOperator)[0],
    foreignFields: read(EXTRAS.foreignFields),
    postInstall: read(EXTRAS.postInstall),
  };
}

/** The `Knative` construct leaves them on its Namespace. */
function fromAnnotation(objects: readonly Manifest[], folder: string): InstallFacts | undefined {
  const text = objects.map(({ metadata }) => metadata.annotations?.[PLAN_ANNOTATION]).find(Boolean);
  if (!text) return undefined;
  const value = parseJson(text);
  checkedSettings(isRecord(value) ? value.plan : undefined, `the annotation ${PLAN_ANNOTATION} in ${folder}`);
  const { plan, borrowed, ...rest } = value as PlanAnnotation;
  return { ...rest, settings: plan, foreignFields: borrowed };
}

function inferred(objects: readonly Manifest[], folder: string): InstallFacts {
  const settings = inferSettings(objects);
  if (!settings)
    throw new CannotRun(
      `${folder} does not hold Knative Serving and a networking layer from cdk8s-knative`,
      SYNTHESIZE,
    );
  return { settings, foreignFields: [], postInstall: [] };
}

/** True when nothing shows that an install was ever part of the folder. Its last app may have been retired. */
function holdsOnlyApps(folder: string, objects: readonly Manifest[]): boolean {
  return objects.length > 0 && !objects.some(isPartOfKnative) && !lacksChart(folder);
}

/**
 * cdk8s numbers the files of charts that depend on each other from 0000, so a gap is a lost chart. So is an empty
 * file, but for a later one of those: a chart that only groups others has no objects.
 */
function lacksChart(folder: string): boolean {
  const names = readdirSync(folder).filter((name) => name.endsWith('.k8s.yaml'));
  const numberOf = (name: string): number => Number(/^\d{4}(?=-)/.exec(name) ?? 0);
  const numbers = new Set(names.map(numberOf));
  return names.some((name) =>
    numberOf(name) === 0 ? statSync(join(folder, name)).size === 0 : !numbers.has(numberOf(name) - 1),
  );
}
