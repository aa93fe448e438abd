/** Every stored object. Keys are text, and values are in base64. */
export type Contents = ReadonlyMap<string, string>;

const base64 = (text: string) => Buffer.from(text).toString('base64');
const ALL_OBJECTS = { key: base64('/registry/'), range_end: base64('/registry0') };
// What controllers make and remove as they go.
const DERIVED = /^\/registry\/(events|leases|pods|jobs|endpointslices|services\/endpoints)\//;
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

  /**
   * A controller that has seen half of a restore may act on it. Objects that it adds or deletes are put right again.
   * The rest it mends itself, and undoing that would only set it off anew.
   */
  async restore(
    saved: Contents,
    hasSpread: () => Promise<unknown>,
    until: (what: string, probe: () => Promise<boolean>) => Promise<void>,
  ): Promise<void> {
    const differences = async (differs: (key: string, live: Contents) => boolean) => {
      const live = await this.read();
      // Removals come last, or a ReplicaSet would see a pod missing and start another.
      return [...new Set([...saved.keys(), ...live.keys()])].filter((key) => differs(key, live));
    };
    const pods = (contents: Contents) =>
      [...contents.keys()].filter((key) => key.startsWith('/registry/pods/'));
    await this.write(await differences((key, live) => live.get(key) !== saved.get(key)), saved);
    await until('the controllers leave the restored objects alone', async () => {
      await hasSpread();
      const strays = await differences((key, live) => !DERIVED.test(key) && live.has(key) !== saved.has(key));
      if (strays.length === 0) return pods(this.last.contents).length <= pods(saved).length;
      await this.write(strays, saved);
      throw new Error(`Added or deleted again: ${strays.join(', ')}`);
    });
  }

  private async write(changed: string[], saved: Contents): Promise<void> {
    const remove = (key: string) => ({ requestDeleteRange: { key: base64(key) } });
    const put = (key: string) => ({ requestPut: { key: base64(key), value: saved.get(key) } });
    await this.transact(changed.filter((key) => RECREATED.test(key)).map(remove));
    await this.transact(changed.map((key) => (saved.has(key) ? put(key) : remove(key))));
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
