import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CannotRun, codeOf } from '../core/errors.js';
import { parseJson } from '../core/text.js';
import { isRecord } from '../core/manifest.js';
import { EXTRAS, PLAN_FORMAT_VERSION, type ResolvedSettings, type StoredSettings } from '../core/settings.js';
import { decodeText } from '../io/text-file.js';

/** A file's text, or undefined when it is not there. */
export function readIfPresent(path: string): string | undefined {
  const bytes = readBytesIfPresent(path);
  return bytes && decodeText(bytes, path);
}

export function readBytesIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** The settings in a synthesized folder's plan file, or undefined when it has none. */
export function readPlanFile(folder: string): StoredSettings | undefined {
  const path = join(folder, EXTRAS.plan);
  const text = readIfPresent(path);
  if (text === undefined) return undefined;
  const { files, ...settings } = checkedSettings(parseJson(text), path) as Partial<StoredSettings> &
    ResolvedSettings;
  // The list decides what synth deletes, so no entry may lead out of the folder.
  if (!Array.isArray(files) || !files.every(isInside)) throw damaged(path);
  return { ...settings, files };
}

export function checkedSettings(value: unknown, source: string): ResolvedSettings {
  if (!isRecord(value) || typeof value.formatVersion !== 'number') throw damaged(source);
  if (value.formatVersion > PLAN_FORMAT_VERSION) {
    throw new CannotRun(
      `${source} has format version ${value.formatVersion}, and this cdk8s-knative reads up to ${PLAN_FORMAT_VERSION}`,
      'Use the newer cdk8s-knative that wrote it.',
    );
  }
  const hasText = [value.version, value.namespace].every((field) => typeof field === 'string');
  if (!hasText || !isRecord(value.ingress) || !isRecord(value.registry) || !Array.isArray(value.images))
    throw damaged(source);
  return value as unknown as ResolvedSettings;
}

export function isInside(path: unknown): path is string {
  return (
    typeof path === 'string' && path.split(/[/\\]/).every((segment) => segment !== '' && segment !== '..')
  );
}

function damaged(source: string): CannotRun {
  return new CannotRun(
    `${source} is damaged: it is not a plan that cdk8s-knative wrote`,
    'Restore it, or delete it and synthesize again.',
  );
}
