import {
  removeInstallation,
  type UninstallRunOptions,
  type UninstallResult,
} from '../installer/operations/uninstall/run.js';
import { withCluster } from './connect.js';
import { settingsIfGiven } from './input.js';
import { withDefaults, type ClusterOptions, type InputOptions, type Own } from './options.js';

export interface UninstallOptions extends InputOptions, ClusterOptions, Own<UninstallRunOptions> {}

/** Removes what we installed. With `config` or `dist`, it refuses an install in another namespace. */
export function uninstall(options: UninstallOptions = {}): Promise<UninstallResult> {
  return withCluster(options, async (connect) => {
    const expected = await settingsIfGiven(options, connect);
    return removeInstallation(await connect(), expected, withDefaults(options));
  });
}
