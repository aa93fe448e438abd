import { eventually } from './eventually.js';

/** Every stored object. Keys are text, and values are in base64. */
export type Contents = ReadonlyMap<string, string>;

const base64 = (text: string) => Buffer.from(text).toString('base64');
const ALL_OBJECTS = { key: base64('/registry/'), range_end: base64('/registry0') };
// These change by themselves all the time.
const RENEWED = /^\/registry\/(events|leases)\//;
// Their controller stops for good at one whose generation went back, unless it has seen it deleted.
const RECREATED = /^\/registry\/endpointslices\//;

/**
 * Saves and restores the cluster's objects beneath the API server, which sees a restore as ordinary changes.
 * No webhook or finalizer has a say, and UIDs and managed fields stay as they were.
 */
export class Etcd {
  private last = { revision: 0, contents: new Map() as Contents };

  constructor(private readonly url: string) {}

  /** Fetches only the values that changed since the last read, as the CRDs are megabytes. */
  async read(): Promise<Contents> {
    const { revision, contents } = this.last;
    const ranges = [{ keys_only: true }, { min_mod_revision: revision + 1 }];
    const { header, responses } = await this.transact(
      ranges.map((range) => ({ requestRange: { ...ALL_OBJECTS, ...range } })),
    );
    const [all, changed] = responses.map(
      ({ response_range: { kvs = [] } }: any) =>
        new Map(kvs.map(({ key, value }: any) => [Buffer.from(key, 'base64').toString(), value])),
    );
    for (const key of all.keys()) all.set(key, changed.get(key) ?? contents.get(key));
    this.last = { revision: Number(header.revision), contents: all };
    return all;
  }

  /** Controllers that have seen half of a restore may act on it, so it is repeated until they leave it alone. */
  async restore(saved: Contents, hasSpread: () => Promise<unknown>): Promise<void> {
    let changed = await this.rewrite(saved, () => true);
    await eventually('the controllers leave the restored objects alone', async () => {
      if (changed.length === 0) return true;
      await hasSpread();
      changed = await this.rewrite(saved, (key) => !RENEWED.test(key));
      if (changed.length > 0) throw new Error(`Changed again: ${changed.join(', ')}`);
      return true;
    });
  }

  private async rewrite(saved: Contents, counts: (key: string) => boolean): Promise<string[]> {
    const live = await this.read();
    // Removals come last, or a ReplicaSet would see a pod missing and start another.
    const changed = [...new Set([...saved.keys(), ...live.keys()])].filter(
      (key) => live.get(key) !== saved.get(key),
    );
    if (!changed.some(counts)) return [];
    const remove = (key: string) => ({ requestDeleteRange: { key: base64(key) } });
    const put = (key: string) => ({ requestPut: { key: base64(key), value: saved.get(key) } });
    await this.transact(changed.filter((key) => RECREATED.test(key)).map(remove));
    await this.transact(changed.map((key) => (saved.has(key) ? put(key) : remove(key))));
    return changed;
  }

  private async transact(success: object[]): Promise<any> {
    const response = await fetch(`${this.url}/v3/kv/txn`, {
      method: 'POST',
      body: JSON.stringify({ success }),
    });
    if (!response.ok) throw new Error(`etcd refused a transaction: ${await response.text()}`);
    return response.json();
  }
}
