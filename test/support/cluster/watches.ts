import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { debuglog } from 'node:util';
import pMap from 'p-map';
import { type Api, ApiError, idOf, unlessMissing } from './api.js';

const debug = debuglog('cluster');
const RETRY_MS = 250;

/** The live objects of one resource, by id. */
export class Store extends Map<string, any> {
  readonly listeners: ((id: string, object: any) => void)[] = [];

  /** Calls `listener` for each change, with the object's last state when it was deleted. */
  onChange(listener: (id: string, object: any) => void): void {
    this.listeners.push(listener);
  }

  record(object: any, deleted = false): void {
    const id = idOf(object);
    if (deleted) this.delete(id);
    else this.set(id, object);
    for (const listener of this.listeners) listener(id, object);
  }
}

/** What the stand-ins are built from: watches that survive a restart of the API server, and work queues. */
export class Watches {
  private readonly stores = new Map<string, Store>();
  private stopped = false;

  constructor(readonly api: Api) {}

  /** `path` is that of a collection. Its CRD need not exist yet. */
  store(path: string): Store {
    let store = this.stores.get(path);
    if (!store) {
      this.stores.set(path, (store = new Store()));
      void this.follow(path, store);
    }
    return store;
  }

  /** Returns a function that asks for an id to be worked on. What the API server refuses is tried again. */
  queue(work: (id: string) => Promise<unknown>): (id: string) => void {
    const waiting = new Set<string>();
    let busy = false;
    const attempt = (id: string) =>
      work(id).catch((error: unknown) => {
        if (!(error instanceof ApiError)) throw error;
        debug('%s', error.message);
        setTimeout(() => ask(id), RETRY_MS).unref();
      });
    const drain = async () => {
      while (waiting.size > 0 && !this.stopped) {
        const ids = [...waiting];
        waiting.clear();
        await pMap(ids, attempt, { concurrency: 16 });
      }
      busy = false;
    };
    const ask = (id: string) => {
      waiting.add(id);
      if (!busy) setImmediate(() => void drain());
      busy = true;
    };
    return ask;
  }

  /** Keeps working on each live object of `store`. The returned function goes through them all again. */
  reconcile(store: Store, work: (object: any) => Promise<unknown>): () => void {
    const ask = this.queue(async (id) => store.has(id) && work(store.get(id)));
    store.onChange(ask);
    return () => store.forEach((_, id) => ask(id));
  }

  /** Whether each store holds what the API server has now. */
  async areCurrent(): Promise<boolean> {
    const versions = (objects: any[]) =>
      String(objects.map((object) => `${idOf(object)} ${object.metadata.resourceVersion}`).sort());
    const compared = [...this.stores].map(async ([path, store]) => {
      const list = await unlessMissing(() => this.api.request('GET', path));
      return versions(list?.items ?? []) === versions([...store.values()]);
    });
    return (await Promise.all(compared)).every(Boolean);
  }

  stop(): void {
    this.stopped = true;
  }

  private async follow(path: string, store: Store): Promise<void> {
    while (!this.stopped) {
      try {
        await this.watch(path, store, await this.relist(path, store));
      } catch (error) {
        if (error instanceof ApiError && error.status === 404) store.clear();
        else debug('watching %s: %s', path, String(error));
      }
      await sleep(RETRY_MS * 2, undefined, { ref: false });
    }
  }

  private async relist(path: string, store: Store): Promise<string> {
    const { apiVersion, kind, items, metadata } = await this.api.request('GET', path);
    const live = new Set(items.map(idOf));
    for (const [id, object] of store) if (!live.has(id)) store.record(object, true);
    for (const item of items) store.record({ apiVersion, kind: kind.replace(/List$/, ''), ...item });
    return metadata.resourceVersion;
  }

  private async watch(path: string, store: Store, since: string): Promise<void> {
    const response = await this.api.open('GET', `${path}?watch=true&resourceVersion=${since}`);
    const lines = createInterface({ input: response }).on('error', () => lines.close());
    response.once('close', () => lines.close());
    try {
      for await (const line of lines) {
        const { type, object } = JSON.parse(line);
        if (!['ADDED', 'MODIFIED', 'DELETED'].includes(type)) return;
        store.record(object, type === 'DELETED');
      }
    } finally {
      response.destroy();
    }
  }
}
