/** The entry `cdk8s-knative`: the constructs, and the folder that `synth` would write for them. */
import type { App } from 'cdk8s';
import type { Construct } from 'constructs';
import { LockFile } from '../config/lock-file.js';
import { renderedObjects } from '../constructs/base/api-object.js';
import { Knative as KnativeModel, type KnativeProps } from '../constructs/index.js';
import { CannotRun } from '../core/errors.js';
import { LOCK_FILE } from '../core/lock.js';
import type { Files } from '../core/manifest.js';
import { InvalidConfiguration } from '../core/problem.js';
import { filesOf } from '../synth/files.js';
import { installationOf } from '../synth/folder/read.js';
import { refuseUnsafeStep, writeFolder } from '../synth/folder/write.js';
import { chartFolder, helmProblems } from '../synth/helm/index.js';

export * from '../constructs/index.js';
export type { Files };

/** A whole install of Knative Serving. Its props are the keys of `knative.yaml`. */
export class Knative extends KnativeModel {
  /** Throws `InvalidConfiguration`, with every problem at once. */
  constructor(scope: Construct, id: string, props: KnativeProps) {
    // Here and not in the model, which reads no file. A lock that must be passed is one that can be forgotten.
    super(scope, id, { ...props, lock: props.lock ?? new LockFile(LOCK_FILE).pinsOf(undefined) });
  }
}

export interface FolderOptions {
  /**
   * Plain manifests, or Helm charts.
   * @default plain
   */
  readonly format?: 'plain' | 'helm';
}

export interface SynthFolderOptions extends FolderOptions {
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
export function folderFiles(knative: Knative, { format = 'plain' }: FolderOptions = {}): Files {
  const { config, node } = knative;
  knative.warnsOfExtras = false;
  const installation = installationOf(renderedObjects(node.root), node.path);
  if (format === 'plain') return filesOf(config, installation);
  if (format !== 'helm') throw new CannotRun(`there is no format "${String(format)}"; use plain or helm`);
  const problems = helmProblems(config);
  if (problems.length > 0) throw new InvalidConfiguration(problems);
  return chartFolder(config, installation);
}

/**
 * Takes the place of `app.synth()`. It writes the whole app as `cdk8s-knative synth` writes a file: in phases, with
 * `extras/`, whole or not at all, and without what an earlier run wrote and this one does not.
 */
export function synthFolder(knative: Knative, options: SynthFolderOptions = {}): void {
  const { outdir = (knative.node.root as App).outdir, allowVersionJump } = options;
  const files = folderFiles(knative, options);
  if (!allowVersionJump) refuseUnsafeStep(outdir, knative.installation.settings);
  writeFolder(outdir, files);
}
