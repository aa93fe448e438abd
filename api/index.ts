/** The installer as functions. Each resolves to what `-o json` prints, and never prints, prompts or exits. */
export * from './apply.js';
export * from './bundle.js';
export * from './check.js';
export * from './diff.js';
export * from './doctor.js';
export type { Findings } from './findings.js';
export { images, type ImagesOptions } from './images.js';
export * from './init.js';
export { mirror, type MirrorOptions } from './mirror.js';
export type { ClusterOptions, CommonOptions, InputOptions } from './options.js';
export * from './smoke.js';
export * from './status.js';
export * from './synth.js';
export * from './tools.js';
export * from './uninstall.js';
export * from './upgrade.js';
export * from './versions.js';

export { CannotRun, ExplainedError, Refused } from '../core/errors.js';
export type { Progress } from '../core/progress.js';
export type { CheckResult } from '../installer/checks/check.js';
export type { ApplyResult } from '../installer/operations/apply.js';
export { ChangeRefused, NoCluster, TimedOut } from '../installer/operations/errors.js';
export type { ReviewReport } from '../installer/operations/review.js';
export type { SmokeResult } from '../installer/operations/smoke/index.js';
export type { RemovalReport, UninstallResult } from '../installer/operations/uninstall/run.js';
export type { RouteReport, UpgradeResult } from '../installer/operations/upgrade/index.js';
export type { ChangeReport } from '../installer/reconcile/plan/report.js';
