import { existsSync } from 'node:fs';
import { CannotRun } from '../core/errors.js';
import { isRecord } from '../core/manifest.js';
import { silentProgress } from '../core/progress.js';
import type { Installation } from '../core/settings.js';
import { parseYaml } from '../core/yaml.js';
import type { SynthesizeAt } from '../installer/knative/progress.js';
import type { UpgradeTarget } from '../installer/operations/upgrade/index.js';
import { readTextFile } from '../io/text-file.js';
import { DEFAULT_CONFIG, type AppOptions, type CommonOptions, type InputOptions } from './options.js';

const CDK8S_CONFIG = 'cdk8s.yaml';

/** The app that is named, or else the project's, where no other input is named or present. */
export function appCommand({ app, config, dist }: AppOptions & InputOptions): string | undefined {
  if (app !== undefined) return app;
  if ((config ?? dist) !== undefined || existsSync(DEFAULT_CONFIG) || !existsSync(CDK8S_CONFIG))
    return undefined;
  const [project] = parseYaml(readTextFile(CDK8S_CONFIG), CDK8S_CONFIG);
  if (isRecord(project) && typeof project.app === 'string' && project.app.trim()) return project.app;
  throw new CannotRun(
    `there is no ${DEFAULT_CONFIG}, and ${CDK8S_CONFIG} names no app`,
    'Name the input with --config or --app.',
  );
}

/** Runs an app as it is written, and later once for each other release that is asked for. */
export async function loadApp(
  command: string,
  { progress = silentProgress, signal, isLocking }: CommonOptions & { readonly isLocking?: boolean },
  readFolder?: (folder: string) => Promise<void>,
): Promise<UpgradeTarget> {
  const { runUserApp } = await import('../synth/user-app.js');
  const written = await runUserApp(command, undefined, { progress, signal, readFolder, isLocking });
  const runs = new Map<string, Installation>([
    [JSON.stringify({ version: written.settings.version }), written],
  ]);
  const at: SynthesizeAt = async (choice) => {
    const key = JSON.stringify(choice);
    const installation =
      runs.get(key) ?? (await runUserApp(command, choice, { progress, signal, isLocking }));
    runs.set(key, installation);
    return installation;
  };
  return { configured: written.settings, at };
}
