import { loadConfig } from '../config/load.js';
import { ExplainedError } from '../core/errors.js';
import { silentProgress } from '../core/progress.js';
import { APP_WARNING, requestedRelease } from '../core/release-choice.js';
import { synthesizeAt } from './at-release.js';
import { refuseUnsafeStep, writeFolder } from './folder/write.js';
import { synthesize } from './synthesize.js';

/** Synthesizes a configuration as a CDK8s app: into the folder that `cdk8s synth` names, or else `dist`. */
export async function runApp(file: string): Promise<void> {
  const folder = process.env.CDK8S_OUTDIR ?? 'dist';
  try {
    const loaded = loadConfig(file);
    const choice = requestedRelease();
    const progress = { ...silentProgress, warn: (message: string) => console.error(APP_WARNING + message) };
    const synthesis = await (choice ? synthesizeAt(loaded, choice, progress) : synthesize(loaded));
    refuseUnsafeStep(folder, synthesis.installation.settings);
    writeFolder(folder, synthesis.files());
    for (const warning of synthesis.warnings) console.error(`warning: ${warning}`);
    console.error(`Wrote Knative ${synthesis.installation.settings.version} to ${folder}`);
  } catch (error) {
    if (!(error instanceof ExplainedError)) throw error;
    console.error([`error: ${error.message}`, error.remedy].filter(Boolean).join('\n  '));
    process.exitCode = error.exitCode;
  }
}
