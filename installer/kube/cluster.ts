import { setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { APIResource } from 'kubernetes-types/meta/v1.js';
import pMap from 'p-map';
import { keyOf, nameOf, type Manifest, type ObjectRef } from '../../core/manifest.js';
import { ApiError, FORBIDDEN, ignoring, NOT_SERVED } from './api-error.js';
import { groupsOf } from './lists.js';
import type { KubectlProxy } from './proxy.js';
import { readJson, send, type ApiRequest } from './request.js';
import {
  collectionPath,
  groupPath,
  RESOURCES,
  type ObjectOf,
  type ReadKind,
  type Resource,
} from './resources.js';
import type { Deadline } from './retry.js';

/** Live objects by `keyOf`. */
export type LiveObjects = ReadonlyMap<string, Manifest>;

export interface Query {
  readonly namespace?: string;
  readonly labelSelector?: string;
  readonly fieldSelector?: string;
}

/** Where an object is, or would be. */
export interface Location {
  readonly resource: Resource;
  readonly namespace?: string;
  readonly collection: string;
  readonly path: string;
}

/** What all views of a cluster share. */
interface Connection {
  readonly proxy: KubectlProxy;
  readonly context: string;
  /** That of an object that names none. */
  readonly namespace: () => string;
  /** Logs in, once, and gives the API server's version. */
  readonly version: () => Promise<string>;
  /** By API version. */
  readonly discovery: Map<string, Promise<APIResource[]>>;
}

export interface ClusterOptions {
  /** The run's `--timeout`, in milliseconds. The deadlines of the login and of each request follow from it. */
  readonly timeout: number;
  /** The end of the work at hand. Requests shorten as it nears. */
  readonly deadline?: Deadline;
  /** A limit for each request, in place of the one that follows from those two. */
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
  /** Set during a wait: it answers a read from memory until the objects at `path` change. */
  readonly watcher?: {
    read<Value>(path: string, query: ApiRequest['query'], read: () => Promise<Value>): Promise<Value>;
  };
}

// The API server gives a webhook ten seconds before it names it, and any request a minute.
const SHORTEST_REQUEST_MS = 12_000;
const LONGEST_REQUEST_MS = 65_000;
const PAGE_SIZE = '500';
const READS_AT_ONCE = 16;
const WORTH_A_LIST = 3;
/** From so many namespaces on, a kind is listed once for all. */
const WORTH_A_WIDE_LIST = 10;
const ABSENT = ['NotFound', NOT_SERVED];
const AS_TABLE = 'application/json;as=Table;g=meta.k8s.io;v=v1';

/** The one way to a cluster, and its one reader. Every request has a deadline. */
export class Cluster {
  constructor(
    private readonly connection: Connection,
    readonly options: ClusterOptions,
  ) {}

  /** The kubeconfig's context. */
  get context(): string {
    return this.connection.context;
  }

  /** The namespace of an object that names none. */
  get namespace(): string {
    return this.connection.namespace();
  }

  /** The flags of kubectl's that pick this cluster, for another program. */
  get flags(): readonly string[] {
    return this.connection.proxy.options.flags;
  }

  /** Rejects when there is no cluster, as every request then does. */
  version(): Promise<string> {
    return this.connection.version();
  }

  debug(line: string): void {
    this.connection.proxy.options.debug?.(line);
  }

  /** The same connection, with other options. */
  with(options: Partial<ClusterOptions>): Cluster {
    return new Cluster(this.connection, { ...this.options, ...options });
  }

  /** The same connection, with one more signal that stops its requests. */
  until(stop: AbortSignal): Cluster {
    return this.with({ signal: AbortSignal.any([stop, this.options.signal ?? stop]) });
  }

  close(): Promise<void> {
    return this.connection.proxy.close();
  }

  async request<Answer>(
    request: ApiRequest,
    read: (response: IncomingMessage) => Promise<Answer> = readJson,
  ): Promise<Answer> {
    // Requests that raced a failing login would each run the credential plugin.
    await this.version();
    const { timeout, deadline, signal } = this.options;
    const usual = Math.min(Math.max(deadline?.remaining ?? timeout, SHORTEST_REQUEST_MS), LONGEST_REQUEST_MS);
    if (signal) setMaxListeners(0, signal);
    return send(this.connection.proxy, request, { signal, timeoutMs: this.options.timeoutMs ?? usual }, read);
  }

  /** The JSON at a path of the API, or undefined when nothing is there. */
  getPath<Answer>(path: string, query?: ApiRequest['query'], what = path): Promise<Answer | undefined> {
    return ignoring(ABSENT, this.request<Answer>({ action: `read ${what}`, method: 'GET', path, query }));
  }

  /** What `kubectl get` would print of the objects at a path: some columns, and their metadata. */
  getTable<Table>(action: string, path: string, query?: ApiRequest['query']): Promise<Table> {
    return this.request({ action, method: 'GET', path, query, accept: AS_TABLE });
  }

  /** Undefined too where the cluster lacks the kind. */
  async get<Found extends Manifest = Manifest>(ref: ObjectRef): Promise<Found | undefined> {
    const location = await ignoring(ABSENT, this.locate(ref));
    if (!location) return undefined;
    const fieldSelector = `metadata.name=${ref.metadata.name}`;
    return this.watched(location.collection, { fieldSelector }, () =>
      this.getPath<Found>(location.path, undefined, nameOf(ref)),
    );
  }

  /** Those of the objects that exist, each under the key by which it was asked for. */
  async getAll(refs: readonly ObjectRef[]): Promise<LiveObjects> {
    const distinct = new Map(refs.map((ref) => [keyOf(ref), ref]));
    const found = await pMap(distinct, async ([key, ref]) => [key, await this.get(ref)] as const, {
      concurrency: READS_AT_ONCE,
    });
    return new Map(found.filter((pair): pair is [string, Manifest] => pair[1] !== undefined));
  }

  /** Those of the objects that exist, as the cluster has them. */
  async existing<Found extends Manifest = Manifest>(refs: readonly ObjectRef[]): Promise<Found[]> {
    return [...(await this.getAll(refs)).values()] as Found[];
  }

  /** Like `getAll`, where most of them match `labelSelector`: one list answers for several objects of a collection. */
  async getMostlyLabelled(refs: readonly ObjectRef[], labelSelector?: string): Promise<LiveObjects> {
    const found = new Map<string, Manifest>();
    const unread = new Map(refs.map((ref) => [keyOf(ref), ref]));
    const listEach = async (isWide: boolean): Promise<void> => {
      const groups = groupsOf(unread.values(), (ref) =>
        [ref.apiVersion, ref.kind, isWide ? '' : ref.metadata.namespace].join(),
      );
      const isWorthIt = (group: readonly ObjectRef[]): boolean =>
        isWide
          ? new Set(group.map(({ metadata }) => metadata.namespace)).size >= WORTH_A_WIDE_LIST
          : group.length >= WORTH_A_LIST;
      const list = async ([first]: readonly ObjectRef[]): Promise<void> => {
        const location = first && (await ignoring(ABSENT, this.locate(first)));
        const query = { namespace: isWide ? undefined : location?.namespace, labelSelector };
        const listed = location && (await ignoring(FORBIDDEN, this.list(location.resource, query)));
        for (const object of listed ?? []) {
          const key = keyOf(object);
          if (unread.get(key)?.apiVersion === object.apiVersion && unread.delete(key)) found.set(key, object);
        }
      };
      await pMap(groups.filter(isWorthIt), list, { concurrency: READS_AT_ONCE });
    };
    // With no selector, a list of all namespaces could be far longer than what is asked for.
    if (labelSelector) await listEach(true);
    await listEach(false);
    for (const [key, object] of await this.getAll([...unread.values()])) found.set(key, object);
    return new Map(
      refs.map(keyOf).flatMap((key) => (found.has(key) ? [[key, found.get(key) as Manifest]] : [])),
    );
  }

  /** Every match. A kind that the cluster does not serve has none. */
  list<Kind extends ReadKind | Resource>(kind: Kind, query: Query = {}): Promise<ObjectOf<Kind>[]> {
    const { namespace, ...selectors } = query;
    return this.watched(collectionPath(resourceOf(kind), namespace), selectors, () =>
      this.scan(kind, query, (object) => object),
    );
  }

  /** Reads page by page and keeps only what `pick` returns, so that a long list needs little memory. */
  async scan<Kind extends ReadKind | Resource, Picked>(
    kind: Kind,
    { namespace, ...selectors }: Query,
    pick: (object: ObjectOf<Kind>) => Picked,
  ): Promise<Picked[]> {
    const resource = resourceOf(kind);
    const type = { apiVersion: resource.apiVersion, kind: resource.kind };
    const picked: Picked[] = [];
    let next: string | undefined;
    do {
      const page = await this.getPath<{ items?: Manifest[] | null; metadata?: { continue?: string } }>(
        collectionPath(resource, namespace),
        { ...selectors, limit: PAGE_SIZE, continue: next },
        resource.plural,
      );
      for (const item of page?.items ?? []) picked.push(pick({ ...type, ...item } as ObjectOf<Kind>));
      next = page?.metadata?.continue;
    } while (next);
    return picked;
  }

  /** What the API server serves in an API version, read afresh. */
  discover(apiVersion: string): Promise<APIResource[]> {
    const reading = this.getPath<{ resources: APIResource[] }>(groupPath(apiVersion));
    return reading.then((list) => list?.resources.filter(({ name }) => !name.includes('/')) ?? []);
  }

  async locate({ apiVersion, kind, metadata }: ObjectRef): Promise<Location> {
    const served = await this.served(apiVersion, kind);
    if (!served) {
      const message = `the cluster does not serve ${kind} in ${apiVersion}`;
      throw new ApiError(`find ${nameOf({ apiVersion, kind, metadata })}`, { reason: NOT_SERVED, message });
    }
    const resource = { apiVersion, kind, plural: served.name };
    // A chart stamps its namespace on cluster-scoped objects too.
    const namespace = served.namespaced ? (metadata.namespace ?? this.connection.namespace()) : undefined;
    const collection = collectionPath(resource, namespace);
    return { resource, namespace, collection, path: `${collection}/${encodeURIComponent(metadata.name)}` };
  }

  /** Only a kind that was found is remembered, since a CRD may bring a missing one. */
  private async served(apiVersion: string, kind: string): Promise<APIResource | undefined> {
    const { discovery } = this.connection;
    const isWanted = (resource: APIResource): boolean => resource.kind === kind;
    const earlier = discovery.get(apiVersion);
    const known = (await earlier?.catch(() => []))?.find(isWanted);
    if (known) return known;
    if (discovery.get(apiVersion) === earlier) discovery.set(apiVersion, this.discover(apiVersion));
    return (await discovery.get(apiVersion))?.find(isWanted);
  }

  private watched<Value>(
    path: string,
    query: ApiRequest['query'],
    read: () => Promise<Value>,
  ): Promise<Value> {
    return this.options.watcher?.read(path, query, read) ?? read();
  }
}

function resourceOf(kind: ReadKind | Resource): Resource {
  return typeof kind === 'string' ? RESOURCES[kind] : kind;
}
