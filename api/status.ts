import { readStatus, type Status } from '../installer/operations/status/index.js';
import { withCluster } from './connect.js';
import { settingsIfGiven } from './input.js';
import type { ClusterOptions, InputOptions } from './options.js';

export interface StatusOptions extends InputOptions, ClusterOptions {}

export type StatusResult = Status & {
  readonly context: string;
  /** Only with `config` or `dist`. */
  readonly configuredVersion?: string;
};

/** The state of the cluster's Knative, whoever installed it. Writes nothing. */
export function status(options: StatusOptions = {}): Promise<StatusResult> {
  return withCluster(options, async (connect) => {
    const settings = await settingsIfGiven(options, connect);
    const cluster = await connect();
    const found = await readStatus(cluster);
    return { context: cluster.context, configuredVersion: settings?.version, ...found };
  });
}
