/** The entry `cdk8s-knative`: the constructs, and the folder that `synth` would write for them. */
import type { App } from 'cdk8s';
import { renderedObjects } from '../constructs/base/api-object.js';
import type { Knative } from '../constructs/index.js';
import type { Files } from '../core/manifest.js';
import type { Installation } from '../core/settings.js';
import { filesOf } from './files.js';
import { installationOf } from './folder/read.js';
import { refuseUnsafeStep } from './folder/release-step.js';
import { writeFolder } from './folder/write.js';

export * from '../constructs/index.js';
export type { Files };

export interface SynthFolderOptions {
  /**
   * Where to write.
   * @default the app's `outdir`
   */
  readonly outdir?: string;
  /**
   * Under Flux or Argo CD, replaces output that is not of this minor or the one before.
   * @default false
   */
  readonly allowVersionJump?: boolean;
}

/** By path, the text of each file that `synthFolder` would write. */
export function folderFiles(knative: Knative): Files {
  return filesOf(knative.config, wholeApp(knative));
}

/**
 * Takes the place of `app.synth()`. It writes the whole app as `cdk8s-knative synth` writes a file: in phases, with
 * `extras/`, whole or not at all, and without what an earlier run wrote and this one does not.
 */
export function synthFolder(knative: Knative, options: SynthFolderOptions = {}): void {
  const { outdir = (knative.node.root as App).outdir, allowVersionJump } = options;
  const installation = wholeApp(knative);
  if (!allowVersionJump) refuseUnsafeStep(outdir, installation.settings);
  writeFolder(outdir, filesOf(knative.config, installation));
}

function wholeApp(knative: Knative): Installation {
  return installationOf(renderedObjects(knative.node.root), knative.node.path);
}
