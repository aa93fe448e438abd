import { existsSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { CannotRun, ExplainedError, messageOf } from '../core/errors.js';
import { LOCK_FILE, type Pins } from '../core/lock.js';
import { isRecord } from '../core/manifest.js';
import { formatPath, type KeyPath } from '../core/problem.js';
import { parseYaml, toYamlStream } from '../core/yaml.js';
import { readTextFile } from '../io/text-file.js';

const FORMAT_VERSION = 1;
const MOST_MEBIBYTES = 32;
const HEADER = '# Written by cdk8s-knative. Commit it, and renew it with `cdk8s-knative lock`.\n';

const pins = z.strictObject({
  complete: z.boolean().optional(),
  files: z.record(z.string(), z.string().regex(/^[0-9a-f]{64}$/)).optional(),
  images: z.record(z.string(), z.string().regex(/^sha256:[0-9a-f]{64}$/)).optional(),
});
const content = z.strictObject({
  formatVersion: z.literal(FORMAT_VERSION),
  app: pins.optional(),
  configurations: z.record(z.string(), pins).optional(),
});

/** A configuration's file name, or undefined for the app. */
type Owner = string | undefined;

/** The `knative.lock` of one folder. Each configuration there has its own section, and so has an app. */
export class LockFile {
  private stored?: Map<Owner, Pins>;
  private readonly changed = new Map<Owner, Pins>();

  constructor(readonly path: string) {}

  pinsOf(owner: Owner): Pins | undefined {
    return this.changed.get(owner) ?? (this.stored ??= readSections(this.path)).get(owner);
  }

  /** The name of a configuration that is no longer in the folder, and whose section has one of these entries. */
  goneOwnerOf(entries: readonly string[]): string | undefined {
    const found = [...(this.stored ??= readSections(this.path))].find(
      ([owner, { files, images }]) =>
        owner !== undefined &&
        entries.some((entry) => files?.[entry] ?? images?.[entry]) &&
        !existsSync(join(dirname(this.path), owner)),
    );
    return found?.[0];
  }

  set(owner: Owner, own: Pins): void {
    this.changed.set(owner, own);
  }

  /** Writes the sections that were set over the file as it now is, since another run may have written others. */
  save(): void {
    if (this.changed.size === 0) return;
    const sections = new Map([...readSections(this.path), ...this.changed]);
    const partial = `${this.path}.${process.pid}.partial`;
    try {
      writeFileSync(partial, lockText(sections));
      renameSync(partial, this.path);
    } catch (error) {
      rmSync(partial, { force: true });
      throw new CannotRun(`could not write ${this.path}: ${messageOf(error)}`, 'Make its folder writable.');
    }
    this.stored = sections;
    this.changed.clear();
  }
}

/** The lock files of one run, so that a fleet reads and writes each once. */
export class LockFiles {
  private readonly files = new Map<string, LockFile>();

  /** None for a configuration that comes through a pipe, and so is in no folder. */
  beside(config: string): { file: LockFile; name: string } | undefined {
    if (
      /^\/(dev\/(fd\/|stdin$)|proc\/)/.test(config) ||
      statSync(config, { throwIfNoEntry: false })?.isFIFO()
    )
      return undefined;
    const path = join(dirname(config), LOCK_FILE);
    const file = this.files.get(resolve(path)) ?? new LockFile(path);
    this.files.set(resolve(path), file);
    return { file, name: basename(config) };
  }

  all(): LockFile[] {
    return [...this.files.values()];
  }
}

/** With sorted keys, so that the bytes depend on the entries alone. */
export function lockText(sections: ReadonlyMap<Owner, Pins>): string {
  const named = [...sections].filter(([owner]) => owner !== undefined);
  const configurations: unknown = named.length > 0 ? Object.fromEntries(named) : undefined;
  return `${HEADER}formatVersion: ${FORMAT_VERSION}\n${toYamlStream([{ app: sections.get(undefined), configurations }])}`;
}

function readSections(path: string): Map<Owner, Pins> {
  if (!existsSync(path)) return new Map();
  const damaged = (cause: string): CannotRun =>
    new CannotRun(
      `${path} is damaged: ${cause}`,
      'Restore it from version control, or resolve its conflict. To begin again, delete it and run `cdk8s-knative lock`.',
    );
  let document: unknown;
  try {
    [document] = parseYaml(readTextFile(path, MOST_MEBIBYTES), LOCK_FILE);
  } catch (error) {
    throw error instanceof ExplainedError ? damaged(error.message) : error;
  }
  if (isRecord(document) && Number(document.formatVersion) > FORMAT_VERSION) {
    throw new CannotRun(
      `${path} has format ${String(document.formatVersion)}, and this cdk8s-knative reads format ${FORMAT_VERSION}`,
      'Use a newer cdk8s-knative.',
    );
  }
  const { data, error } = content.safeParse(document);
  if (!data)
    throw damaged(`${formatPath((error.issues[0]?.path ?? []) as KeyPath) || 'its content'} is not valid`);
  const sections = new Map<Owner, Pins>(Object.entries(data.configurations ?? {}));
  return data.app ? sections.set(undefined, data.app) : sections;
}
