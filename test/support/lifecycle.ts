import { afterAll, afterEach, beforeAll, beforeEach, expect } from '@jest/globals';
import { cli } from './cli.js';
import {
  eventually,
  FAST_CONTROLLERS,
  knativeService,
  NEWEST_KUBERNETES,
  startCluster,
  type Cluster,
  type ClusterOptions,
} from './cluster/index.js';
import { settled } from './cluster/faults.js';
import { folderWith } from './files.js';
import { killCommands } from './warm-cli.js';

export const KNATIVE_SERVICES = 'services.serving.knative.dev';

/** Brings the cluster to a state, and gives what its set-up returned. */
export type State<Value = unknown> = () => Promise<Value>;

const API_SERVER_FLAGS = ['--profiling=false', '--enable-priority-and-fairness=false', '--watch-cache=false'];
const CONTROLLER_FLAGS = [
  ...FAST_CONTROLLERS,
  // An autoscaler takes its first look after one period, and only then starts its minimum of pods.
  '--horizontal-pod-autoscaler-sync-period=3s',
  // One worker finds several changes waiting, and answers them with one write.
  ...['deployment', 'replicaset', 'endpoint', 'service-endpoint'].map(
    (kind) => `--concurrent-${kind}-syncs=1`,
  ),
];

/**
 * One cluster for the tests of a `describe`, with the command line pointed at it.
 * Each test begins by calling `empty` or another state, and so never sees what an earlier one left.
 */
export function useCluster(options: ClusterOptions = {}) {
  let restoreEmpty: () => Promise<void>;
  let hasState = false;

  async function enter(restore: () => Promise<void>) {
    hasState = true;
    bed.cluster.resetStandIns();
    await restore();
    await settled(bed.cluster);
  }

  const bed = {
    cluster: undefined as unknown as Cluster,

    /** The cluster as it started. */
    empty: () => enter(restoreEmpty),

    /** The state that `setUp` makes of `from`. It runs once, at first use; later uses restore its objects. */
    state<From, Value>(from: State<From>, setUp: (value: From) => Promise<Value>): State<Value> {
      let built: Promise<{ value: Value; restore: () => Promise<void> }> | undefined;
      const build = async () => {
        const value = await setUp(await from());
        bed.cluster.resetStandIns();
        await settled(bed.cluster);
        return { value, restore: await bed.cluster.save() };
      };
      return async () => {
        const { value, restore } = await (built ??= build());
        await enter(restore);
        return value;
      };
    },

    /** Runs a command with `yaml` as its knative.yaml, or with none. */
    run(args: string[], yaml?: string, env = {}) {
      const cwd = folderWith(yaml ? { 'knative.yaml': yaml } : {});
      return cli([...args, '--yes'], { cwd, env: { ...bed.cluster.env, ...env } });
    },

    async succeed(args: string[], yaml?: string, env = {}) {
      const result = await bed.run(args, yaml, env);
      expect(result.exitCode === 0 ? '' : result.stderr).toBe('');
      return result;
    },

    /** Runs a command that must be refused before any write but the lock's, and returns what it said. */
    async refuse(args: string[], yaml?: string, env = {}) {
      const { result, writes } = await bed.cluster.audit(() => bed.run(args, yaml, env));
      expect(result).toMatchObject({ exitCode: 1 });
      expect(writes.filter(({ resource }) => resource !== 'leases')).toEqual([]);
      return result.stderr;
    },

    status: async () => JSON.parse((await bed.run(['status', '-o', 'json'])).stdout as string),

    async deployService(name: string) {
      const created = await bed.cluster.api.create(knativeService(name));
      await eventually(`${name} is Ready`, async () => {
        const { status } = await bed.cluster.api.get(KNATIVE_SERVICES, `default/${name}`);
        return status.conditions.every((condition: any) => condition.status === 'True');
      });
      return created;
    },

    names: async (resource: string, query = {}) =>
      (await bed.cluster.api.list(resource, query)).map(({ metadata }) => metadata.name).sort(),
  };
  beforeAll(async () => {
    bed.cluster = await startCluster({
      ...options,
      apiServerFlags: [...API_SERVER_FLAGS, ...(options.apiServerFlags ?? [])],
      controllerManagerFlags: [...CONTROLLER_FLAGS, ...(options.controllerManagerFlags ?? [])],
    });
    restoreEmpty = await bed.cluster.save();
  });
  beforeEach(() => void (hasState = false));
  afterEach(() => {
    killCommands();
    if (!hasState) throw new Error('Begin the test with `await bed.empty()` or another state');
  });
  // Few files could use a server of another release or with other flags.
  const isCommon = (options.kubernetes ?? NEWEST_KUBERNETES) === NEWEST_KUBERNETES && !options.apiServerFlags;
  afterAll(() => (isCommon ? bed.cluster?.leave() : bed.cluster?.stop()));
  return bed;
}
