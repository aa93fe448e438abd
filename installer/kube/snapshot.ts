import { text } from 'node:stream/consumers';
import type { Typed } from '../../core/manifest.js';
import { ANY_FAILURE, ignoring } from './api-error.js';
import type { Cluster, Query } from './cluster.js';
import { named, pathOf, type ObjectOf, type ReadKind } from './resources.js';

const LOG_TIMEOUT_MS = 10_000;
/** Knative's error lines carry a stack trace, so they are long. */
const BYTES_PER_LINE = 4096;

export interface LogRequest {
  readonly pod: Typed<'Pod'>;
  readonly container: string;
  /** The log of the run before the last restart. */
  readonly previous: boolean;
  readonly lines: number;
  /** Each line then starts with the time at which it was written, and a space. */
  readonly timestamps?: boolean;
}

/** Remembers a cluster's answers, so that checks share them and judge one state. It leaves out managed fields. */
export class Snapshot {
  private readonly reads = new Map<string, Promise<unknown>>();

  constructor(readonly cluster: Cluster) {}

  once<Value>(key: string, read: () => Promise<Value>): Promise<Value> {
    if (!this.reads.has(key)) this.reads.set(key, read());
    return this.reads.get(key) as Promise<Value>;
  }

  within<Kind extends ReadKind>(namespace: string, kind: Kind): Promise<ObjectOf<Kind>[]> {
    return this.list(kind, { namespace });
  }

  list<Kind extends ReadKind>(kind: Kind, query: Query = {}): Promise<ObjectOf<Kind>[]> {
    return this.once(JSON.stringify([kind, query]), () => this.scan(kind, query, (object) => object));
  }

  /** For a long list, which is not remembered. */
  scan<Kind extends ReadKind, Picked>(
    kind: Kind,
    query: Query,
    pick: (object: ObjectOf<Kind>) => Picked,
  ): Promise<Picked[]> {
    return this.cluster.scan(kind, query, (object) => {
      delete object.metadata.managedFields;
      return pick(object);
    });
  }

  /** The JSON at a path of the API, or undefined when nothing is there. */
  get<Answer>(path: string, options: { readonly timeoutMs?: number } = {}): Promise<Answer | undefined> {
    return this.once(path, () => this.cluster.with(options).getPath<Answer>(path));
  }

  /** The end of a container's log, bounded in lines, bytes and time. Whoever quotes it masks it. */
  log({ pod, container, previous, lines, timestamps }: LogRequest): Promise<string> {
    const { metadata } = pod;
    const path = `${pathOf('Pod', metadata.namespace, metadata.name)}/log`;
    const limits = { tailLines: String(lines), limitBytes: String(lines * BYTES_PER_LINE) };
    const query = {
      container,
      ...limits,
      previous: previous ? 'true' : undefined,
      timestamps: timestamps ? 'true' : undefined,
    };
    const action = `read the log of ${metadata.namespace}/${metadata.name}`;
    return this.once(JSON.stringify([path, query]), async () => {
      const cluster = this.cluster.with({ timeoutMs: LOG_TIMEOUT_MS });
      const log = await cluster.request({ action, method: 'GET', path, query }, text);
      return log.replace(/\r?\n$/, '');
    });
  }

  /** False for a namespace that is known not to exist, which spares the reads in it. */
  async mayHave(namespace: string): Promise<boolean> {
    const namespaces = await ignoring(ANY_FAILURE, this.list('Namespace'));
    return !namespaces || named(namespaces, namespace) !== undefined;
  }

  discover(apiVersion: string): ReturnType<Cluster['discover']> {
    return this.once(`discover ${apiVersion}`, () => this.cluster.discover(apiVersion));
  }

  /** Whether the cluster serves an API group, such as `cert-manager.io`. */
  async serves(group: string): Promise<boolean> {
    const discovery = await this.get<{ groups: { name: string }[] }>('/apis');
    return discovery?.groups.some(({ name }) => name === group) ?? false;
  }
}

export function systemConfigMaps(snapshot: Snapshot): Promise<Typed<'ConfigMap'>[]> {
  return snapshot.list('ConfigMap', { namespace: 'kube-system' });
}
