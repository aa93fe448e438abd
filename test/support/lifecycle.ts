import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import { cli } from './cli.js';
import {
  FAST_CONTROLLERS,
  knativeService,
  startCluster,
  type Cluster,
  type ClusterOptions,
} from './cluster/index.js';
import { folderWith } from './files.js';

export const KNATIVE_SERVICES = 'services.serving.knative.dev';

/** One cluster for the tests of a `describe`, with the command line pointed at it. */
export function useCluster(options: ClusterOptions = {}) {
  const bed = {
    cluster: undefined as unknown as Cluster,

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
      await bed.cluster.kubectl([
        'wait',
        '--for=condition=Ready',
        `${KNATIVE_SERVICES}/${name}`,
        '--timeout=100s',
      ]);
      return created;
    },

    names: async (resource: string, query = {}) =>
      (await bed.cluster.api.list(resource, query)).map(({ metadata }) => metadata.name).sort(),
  };
  beforeAll(async () => {
    bed.cluster = await startCluster({ controllerManagerFlags: FAST_CONTROLLERS, ...options });
  });
  afterEach(() => bed.cluster?.resetStandIns());
  afterAll(() => bed.cluster?.stop());
  return bed;
}
