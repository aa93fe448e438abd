import { isDeepStrictEqual } from 'node:util';
import { knativeConfig } from '../../../config/schema/index.js';
import type { KnativeConfig } from '../../../config/types.js';
import { isRecord, keyOf, type Manifest } from '../../../core/manifest.js';
import { formatPath, InvalidConfiguration, type KeyPath, type Problem } from '../../../core/problem.js';
import type { Installation } from '../../../core/settings.js';
import type { Cluster, LiveObjects } from '../../kube/cluster.js';
import { valueAt } from '../../../core/field-path.js';
import { neededElsewhere } from '../../knative/plan/needed-parts.js';
import { pairOf } from './withheld.js';

/** Synthesizes a configuration, or throws InvalidConfiguration. */
export type Model = (config: KnativeConfig) => Promise<Installation>;

export interface Pair<Item extends Manifest = Manifest> {
  readonly modelled: Item;
  readonly live: Item;
}

/** A configuration in the making, beside the live objects that it is to describe. It is valid at all times. */
export class Draft {
  private installation?: Installation;
  private live: LiveObjects = new Map();
  private paired?: ReturnType<typeof pairOf>[];

  private constructor(
    private readonly model: Model,
    public config: KnativeConfig,
    readonly notes: string[],
  ) {}

  static async begin(model: Model, config: KnativeConfig, notes: string[]): Promise<Draft> {
    const draft = new Draft(model, config, notes);
    for (const { path, message } of await draft.add({})) notes.push(`${formatPath(path)}: ${message}`);
    return draft;
  }

  /** Reads the live objects. Call it once the set of the install's objects is final. */
  async read(cluster: Cluster): Promise<void> {
    this.live = await cluster.getAll(this.objects.filter(isCompared));
    this.paired = undefined;
  }

  get objects(): readonly Manifest[] {
    return this.installation?.objects ?? [];
  }

  get postInstall(): readonly Manifest[] {
    return this.installation?.postInstall ?? [];
  }

  /** No stage sees a value that may be a credential, so none can write one to the file. */
  get pairs(): ReturnType<typeof pairOf>[] {
    return (this.paired ??= this.objects.flatMap((modelled) => {
      const live = this.live.get(keyOf(modelled));
      return live ? [pairOf(modelled, live)] : [];
    }));
  }

  get absent(): Manifest[] {
    return this.objects.filter((object) => isCompared(object) && !this.live.has(keyOf(object)));
  }

  /** Those of `unwanted` that Knative can do without, and that nothing which stays refers to. */
  dispensable(unwanted: readonly Manifest[]): readonly Manifest[] {
    if (!this.installation) return [];
    const objects = this.objects.filter((object) => !unwanted.includes(object));
    const needed = new Set(neededElsewhere({ ...this.installation, objects }).map(keyOf));
    const rest = unwanted.filter((object) => !needed.has(keyOf(object)));
    return rest.length < unwanted.length ? this.dispensable(rest) : rest;
  }

  /** Sets top-level keys, all or none. Returns why not. */
  addWhole(settings: Partial<KnativeConfig>): Promise<readonly Problem[]> {
    return this.adopt(tidied({ ...this.config, ...settings }) as KnativeConfig);
  }

  /** Sets top-level keys. The values that synth refuses are left out, and returned. */
  async add(settings: Partial<KnativeConfig>): Promise<Problem[]> {
    const config = { ...this.config, ...settings };
    const refused: Problem[] = [];
    for (;;) {
      const problems = await this.adopt(tidied(config) as KnativeConfig);
      if (problems.length === 0) return refused;
      if (problems.filter(({ path }) => remove(config, path)).length === 0)
        throw new InvalidConfiguration(problems);
      refused.push(...problems);
    }
  }

  private async adopt(config: KnativeConfig): Promise<readonly Problem[]> {
    const issues = knativeConfig.safeParse(config).error?.issues;
    if (issues) return issues.map(({ path, message }) => ({ path: path as KeyPath, message, remedy: '' }));
    try {
      this.installation = await this.model(config);
      this.paired = undefined;
      this.config = config;
      return [];
    } catch (error) {
      if (error instanceof InvalidConfiguration) return error.problems;
      throw error;
    }
  }
}

function isCompared({ kind }: Manifest): boolean {
  return kind !== 'Secret';
}

/** Removes the value at `path`, or the whole list that it is in. */
function remove(config: object, path: KeyPath): boolean {
  const index = path.findIndex((step) => typeof step === 'number');
  const keys = index < 0 ? path : path.slice(0, index);
  const [parent, key] = [valueAt(config, keys.slice(0, -1)), String(keys.at(-1))];
  return isRecord(parent) && parent[key] !== undefined && delete parent[key];
}

/** Without what is undefined or empty. */
function tidied(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value : undefined;
  if (!isRecord(value)) return value;
  const entries = Object.entries(value)
    .map(([key, inner]) => [key, tidied(inner)] as const)
    .filter(([, inner]) => inner !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** `value`, or undefined where it equals the default. */
export function omitIfDefault<Value>(usual: unknown, value: Value): Value | undefined {
  return isDeepStrictEqual(usual, value) ? undefined : value;
}
