import { CannotRun } from '../../core/errors.js';
import type { Manifest } from '../../core/manifest.js';
import type { RunOptions, RunResult } from '../../io/program.js';
import type { Cluster } from './cluster.js';
import {
  kubectlNameOf,
  named,
  pathOf,
  plainKind,
  RESOURCES,
  type ObjectOf,
  type ReadKind,
} from './resources.js';

const READ_TIMEOUT_MS = 45_000;
const PAGE_SIZE = '500';

const CLUSTER_KINDS = [
  'APIService',
  'MutatingWebhookConfiguration',
  'Namespace',
  'Node',
  'ValidatingWebhookConfiguration',
] as const;

/** The cluster would not show something: rights are missing, or it did not answer. */
export class Unreadable extends CannotRun {
  constructor(what: string, { stderr, timedOut }: RunResult) {
    const why = timedOut ? 'the cluster did not answer in time' : stderr.trim().split('\n').at(-1);
    super(`cannot read ${what}: ${why}`, 'Run this as a user who may read it.');
  }
}

/** For evidence that is welcome but not needed. */
export async function ifReadable<Value>(read: Promise<Value>): Promise<Value | undefined> {
  try {
    return await read;
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}

interface Query {
  readonly namespace?: string;
  readonly labelSelector?: string;
  readonly fieldSelector?: string;
}

interface Page {
  readonly items?: Manifest[] | null;
  readonly metadata?: { readonly continue?: string };
}

/**
 * One lazy read of a cluster, shared by all checks. Nothing is read twice, and kinds that are needed
 * together come through one kubectl process, since starting it costs more than most reads.
 */
export class Snapshot {
  private readonly reads = new Map<string, Promise<unknown>>();

  /** `together` names the kinds that `within` reads at once. */
  constructor(
    readonly cluster: Cluster,
    private readonly together: readonly ReadKind[] = [],
  ) {}

  once<Value>(key: string, read: () => Promise<Value>): Promise<Value> {
    if (!this.reads.has(key)) this.reads.set(key, read());
    return this.reads.get(key) as Promise<Value>;
  }

  attempt(args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    return this.cluster.attempt(args, { timeoutMs: READ_TIMEOUT_MS, ...options });
  }

  clusterWide<Kind extends (typeof CLUSTER_KINDS)[number]>(kind: Kind): Promise<ObjectOf<Kind>[]> {
    return this.fromBatch(kind, CLUSTER_KINDS);
  }

  /** The objects of a namespace that is known to be small, such as Knative's own. */
  within<Kind extends ReadKind>(
    namespace: string,
    kind: Kind,
    together = this.together,
  ): Promise<ObjectOf<Kind>[]> {
    return together.includes(kind)
      ? this.fromBatch(kind, together, namespace)
      : this.list(kind, { namespace });
  }

  /** Every match. A kind that the cluster does not serve has none. */
  list<Kind extends ReadKind>(kind: Kind, query: Query = {}): Promise<ObjectOf<Kind>[]> {
    return this.once(JSON.stringify([kind, query]), () => this.scan(kind, query, (object) => object));
  }

  /** Reads page by page and keeps only what `pick` returns, so that a long list needs little memory. */
  async scan<Kind extends ReadKind, Picked>(
    kind: Kind,
    { namespace, ...selectors }: Query,
    pick: (object: ObjectOf<Kind>) => Picked,
  ): Promise<Picked[]> {
    const type = { apiVersion: RESOURCES[kind].apiVersion, kind: plainKind(kind) };
    const picked: Picked[] = [];
    let next: string | undefined;
    do {
      const query = new URLSearchParams({ ...selectors, limit: PAGE_SIZE, ...(next && { continue: next }) });
      const page = await this.read<Page>(
        `${pathOf(kind, namespace)}?${query.toString()}`,
        RESOURCES[kind].plural,
      );
      for (const item of page?.items ?? []) {
        delete item.metadata.managedFields;
        picked.push(pick({ ...type, ...item } as ObjectOf<Kind>));
      }
      next = page?.metadata?.continue;
    } while (next);
    return picked;
  }

  /** The JSON at a path of the API, or undefined when nothing is there. */
  get<Answer>(path: string, options: RunOptions = {}): Promise<Answer | undefined> {
    return this.once(path, () => this.read<Answer>(path, path, options));
  }

  /** False for a namespace that is known not to exist, which spares the reads in it. */
  async mayHave(namespace: string): Promise<boolean> {
    const namespaces = await ifReadable(this.list('Namespace'));
    return !namespaces || named(namespaces, namespace) !== undefined;
  }

  /** Whether the cluster serves an API group, such as `cert-manager.io`. */
  async serves(group: string): Promise<boolean> {
    const services = await ifReadable(this.list('APIService'));
    if (services) return services.some(({ spec }) => spec?.group === group);
    const discovery = await this.get<{ groups: { name: string }[] }>('/apis');
    return discovery?.groups.some(({ name }) => name === group) ?? false;
  }

  private async read<Answer>(path: string, what: string, options?: RunOptions): Promise<Answer | undefined> {
    const result = await this.attempt(['get', '--raw', path], options);
    if (result.stderr.includes('Error from server (NotFound)')) return undefined;
    if (!result.ok) throw new Unreadable(what, result);
    try {
      return JSON.parse(result.stdout) as Answer;
    } catch {
      throw new Unreadable(what, { ...result, stderr: 'the answer is not JSON' });
    }
  }

  private async fromBatch<Kind extends ReadKind>(
    kind: Kind,
    kinds: readonly ReadKind[],
    namespace?: string,
  ): Promise<ObjectOf<Kind>[]> {
    const scope = namespace ? [`--namespace=${namespace}`] : [];
    const args = ['get', kinds.map(kubectlNameOf).join(','), ...scope, '--output=json'];
    const items = await this.once(args.join(' '), async () => {
      const { ok, stdout } = await this.attempt(args);
      return ok ? ((JSON.parse(stdout) as Page).items ?? []) : undefined;
    });
    // One forbidden kind fails the whole batch. The others may still be readable.
    if (!items) return this.list(kind, namespace ? { namespace } : {});
    const { apiVersion } = RESOURCES[kind];
    return items.filter(
      (item) => item.kind === plainKind(kind) && item.apiVersion === apiVersion,
    ) as ObjectOf<Kind>[];
  }
}
