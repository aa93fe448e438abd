import { inlineConfig } from '../../config/load.js';
import { knativeConfig } from '../../config/schema/index.js';
import type { Starter } from '../../config/starter.js';
import { CannotRun } from '../../core/errors.js';
import { isEmpty, valueAt } from '../../core/field-path.js';
import { isRecord } from '../../core/manifest.js';
import { formatPath, InvalidConfiguration, type KeyPath, type Problem } from '../../core/problem.js';
import { releaseNamed } from '../../releases/index.js';
import { checkSettings, synthesize } from '../synthesize.js';
import { eventingSpec, servingSpec } from './api.js';
import { translateEventing } from './eventing.js';
import { findObject, readDocuments } from './read.js';
import { translateServing, wantedRelease } from './serving.js';
import { eventingTargets } from './targets.js';
import { put, type Translation } from './translation.js';

type Check = (config: unknown) => Promise<readonly Problem[]>;

/** The configuration that installs what the Operator would for a file's KnativeServing and KnativeEventing. */
export async function translateFile(file: string): Promise<Required<Starter>> {
  const documents = readDocuments(file);
  const serving = findObject(documents, 'KnativeServing', servingSpec, file);
  const eventing = findObject(documents, 'KnativeEventing', eventingSpec, file);
  if (!serving) {
    throw new CannotRun(
      `${file} holds no KnativeServing${eventing ? ', and Eventing is installed only beside Serving' : ''}`,
      'Save it with `kubectl get knativeserving,knativeeventing -A -o yaml`.',
    );
  }
  const first = await translateServing(serving);
  await leaveOutRefused(first, synthProblems);
  const { config, notes } = first;
  config.version = releaseNamed('serving', wantedRelease(serving) ?? '') ?? config.version;
  if (eventing) {
    const second = translateEventing(eventing, String(config.version));
    addMissing(config, second.config);
    notes.push(...second.notes);
    await leaveOutRefused(first, (whole) => Promise.resolve(problemsWithoutFiles(whole)));
  }
  return { config: knativeConfig.parse(config), unexpressed: notes };
}

function schemaProblems(config: unknown): Problem[] {
  const issues = knativeConfig.safeParse(config).error?.issues ?? [];
  return issues.flatMap((issue) => {
    const paths =
      issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...issue.path, key]) : [issue.path];
    return paths.map((path) => ({ path: path as KeyPath, message: issue.message, remedy: '' }));
  });
}

async function synthProblems(config: unknown): Promise<readonly Problem[]> {
  const { data } = knativeConfig.safeParse(config);
  if (!data) return schemaProblems(config);
  try {
    await synthesize(inlineConfig(data, 'KnativeServing'));
    return [];
  } catch (error) {
    if (error instanceof InvalidConfiguration) return error.problems;
    throw error;
  }
}

/** Eventing's files may be out of reach. Each of its keys in `registry.images` is a program of its own. */
function problemsWithoutFiles(config: unknown): readonly Problem[] {
  const { data } = knativeConfig.safeParse(config);
  if (!data) return schemaProblems(config);
  const ofEventing = eventingTargets(data.version).flatMap(({ key, imageVariables = {} }) => [
    key,
    ...Object.values(imageVariables),
  ]);
  const images = Object.entries(data.registry?.images ?? {});
  for (const [key, image] of images.filter(([name]) => ofEventing.includes(name))) {
    const [first] = images.find(([, other]) => other === image) ?? [];
    const message = `${first} is given the same image, and is another program`;
    if (first !== key) return [{ path: ['registry', 'images', key], message, remedy: '' }];
  }
  try {
    checkSettings(inlineConfig(data, 'KnativeEventing'));
    return [];
  } catch (error) {
    if (error instanceof InvalidConfiguration) return error.problems;
    throw error;
  }
}

/** Makes the configuration valid. Knative's keys, which the Operator never checked, move to `uncheckedConfig`. */
async function leaveOutRefused({ config, notes }: Translation, check: Check): Promise<void> {
  const moved = new Map<string, string>();
  for (let problems = await check(config); problems[0]; problems = await check(config)) {
    // One at a time, since each removal renumbers its list and may end the other problems.
    const { path: whole, message } = problems[0];
    const path = removablePart(config, whole);
    if (path.length === 0 || path[0] === 'version') throw new InvalidConfiguration(problems);
    const value = valueAt(config, path);
    const reason = typeof value === 'string' ? message.replace(`"${value}"`, 'its value') : message;
    const [section, ...key] = path;
    remove(config, path);
    if (section === 'config' && key.length === 2) {
      put(config, ['uncheckedConfig', ...key.map(String)], value);
      moved.set(formatPath(key), `${formatPath(path)} stands under uncheckedConfig: ${reason}`);
    } else {
      if (section === 'uncheckedConfig') moved.delete(formatPath(key));
      const subject = section === 'patches' ? patchName(value) : formatPath(path);
      notes.push(`${subject.replace(/^uncheckedConfig/, 'config')} is left out: ${reason}`);
    }
  }
  notes.push(...moved.values());
}

function patchName(patch: unknown): string {
  return `the change to ${['kind', 'name'].map((key) => String(valueAt(patch, ['target', key]))).join(' ')}`;
}

/** The longest part of `path` that exists. For a path into a list's item, the whole item. */
function removablePart(config: object, path: KeyPath): KeyPath {
  const item = path.findIndex((step) => typeof step === 'number');
  const part = item < 0 ? path : path.slice(0, item + 1);
  return part.length === 0 || valueAt(config, part) !== undefined
    ? part
    : removablePart(config, part.slice(0, -1));
}

/** Removes the value at `path`, and each section that this leaves empty. */
function remove(config: object, path: KeyPath): void {
  const parent = valueAt(config, path.slice(0, -1));
  if (Array.isArray(parent)) parent.splice(Number(path.at(-1)), 1);
  else if (isRecord(parent)) delete parent[String(path.at(-1))];
  if (path.length > 1 && isEmpty(parent)) remove(config, path.slice(0, -1));
}

/** Lists are joined. Where both have a value, as for the image of the migration Jobs, the first stays. */
function addMissing(config: Record<string, unknown>, more: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(more)) {
    const present = config[key];
    if (isRecord(present) && isRecord(value)) addMissing(present, value);
    else if (Array.isArray(present) && Array.isArray(value))
      config[key] = [...new Set<unknown>([...(present as unknown[]), ...(value as unknown[])])];
    else config[key] ??= value;
  }
}
