import { eventually } from './eventually.js';

/** Every stored object. Keys are text, and values are in base64. */
export type Contents = ReadonlyMap<string, string>;

const base64 = (text: string) => Buffer.from(text).toString('base64');
const ALL_OBJECTS = { key: base64('/registry/'), range_end: base64('/registry0') };
// What controllers make and remove as they go.
const DERIVED = /^\/registry\/(events|leases|pods|jobs|endpointslices|services\/endpoints)\//;
// Controllers remember which of these went, and which they expect to come. Only a restart makes them forget.
const OWNERS_AND_PODS =
  /^\/registry\/(deployments|replicasets|daemonsets|statefulsets|jobs|pods|services\/specs|endpointslices)\//;
// The garbage collector remembers a deleted owner's UID, and would collect its restored dependents again.
const CUSTOM_RESOURCE = /^\/registry\/[^/]+\.[^/]+\//;
const DEPLOYMENT = /^\/registry\/deployments\/(.+)/;
// A running controller stops for good at one whose generation went back, so it is left to mend them itself.
const ENDPOINT_SLICE = /^\/registry\/endpointslices\//;

/** What a restore needs of the cluster above etcd. */
export interface Above {
  /** Runs `work` while the controller manager is down. */
  readonly withoutControllers: (work: () => Promise<void>) => Promise<void>;
  /** Resolves when the API server and the stand-ins have seen all that is stored. */
  readonly hasSpread: () => Promise<unknown>;
  /** Has its controller look at a Deployment again. */
  readonly review: (id: string) => Promise<unknown>;
}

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
   * Whoever has seen half of a restore may act on it. Objects that they add or delete are put right again.
   * The rest they mend themselves, and undoing that would only set them off anew.
   */
  async restore(saved: Contents, { withoutControllers, hasSpread, review }: Above): Promise<void> {
    const differences = async (differs: (key: string, live: Contents) => boolean) => {
      const live = await this.read();
      return [...new Set([...saved.keys(), ...live.keys()])].filter((key) => differs(key, live));
    };
    const isChanged = (key: string, live: Contents) => live.get(key) !== saved.get(key);
    const cameOrWent = (key: string, live: Contents) => live.has(key) !== saved.has(key);
    const putBack = async (changed: string[]) => {
      await this.write(changed, saved);
      await eventually('the restored objects are left alone', async () => {
        await hasSpread();
        const strays = await differences((key, live) => !DERIVED.test(key) && cameOrWent(key, live));
        if (strays.length === 0) return true;
        await this.write(strays, saved);
        throw new Error(`Added or deleted again: ${strays.join(', ')}`);
      });
    };
    const changed = await differences(isChanged);
    const needsRestart = changed
      .filter((key) => cameOrWent(key, this.last.contents))
      .some((key) => OWNERS_AND_PODS.test(key) || (CUSTOM_RESOURCE.test(key) && saved.has(key)));
    if (needsRestart) return withoutControllers(async () => putBack(await differences(isChanged)));
    await putBack(changed.filter((key) => !ENDPOINT_SLICE.test(key)));
    // A restored status says "rolled out" before the controllers have looked, and they may yet disturb it.
    await Promise.all(changed.flatMap((key) => DEPLOYMENT.exec(key)?.[1] ?? []).map(review));
  }

  private async write(changed: string[], saved: Contents): Promise<void> {
    const remove = (key: string) => ({ requestDeleteRange: { key: base64(key) } });
    const put = (key: string) => ({ requestPut: { key: base64(key), value: saved.get(key) } });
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
