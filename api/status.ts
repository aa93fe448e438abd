import { readStatus, type Status } from '../installer/operations/status/index.js';
import type { NamespaceStatus } from '../installer/operations/status/namespace.js';
import { withCluster } from './connect.js';
import { settingsIfGiven } from './input.js';
import type { ClusterOptions, InputOptions } from './options.js';

export interface StatusOptions extends InputOptions, ClusterOptions {}

export type StatusResult = Status & {
  readonly context: string;
  /** Only with `config` or `dist`. */
  readonly configuredVersion?: string;
};

export interface NamespaceStatusOptions extends ClusterOptions {
  /** The namespace whose apps are judged, in place of the install. */
  readonly namespace: string;
}

export type NamespaceStatusResult = NamespaceStatus & { readonly context: string };

/** The state of one namespace's Services, domains and Triggers, with the rights of its admin. Writes nothing. */
export function status(options: NamespaceStatusOptions): Promise<NamespaceStatusResult>;
/** The state of the cluster's Knative, whoever installed it. Writes nothing. */
export function status(options?: StatusOptions): Promise<StatusResult>;
export function status(
  options: StatusOptions & { readonly namespace?: string } = {},
): Promise<StatusResult | NamespaceStatusResult> {
  return withCluster(options, async (connect) => {
    if (options.namespace) {
      const cluster = await connect();
      const { readNamespaceStatus } = await import('../installer/operations/status/namespace.js');
      return { context: cluster.context, ...(await readNamespaceStatus(cluster, options.namespace)) };
    }
    const settings = await settingsIfGiven(options, connect);
    const cluster = await connect();
    const found = await readStatus(cluster);
    return { context: cluster.context, configuredVersion: settings?.version, ...found };
  });
}
