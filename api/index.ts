/** The installer as functions. Each resolves to what `-o json` prints, and never prints, prompts or exits. */
export * from './apply.js';
export * from './bundle.js';
export * from './check.js';
export * from './diff.js';
export * from './doctor.js';
export * from './errors.js';
export type { Findings } from './findings.js';
export { images, type ImagesOptions } from './images.js';
export * from './init.js';
export * from './lock.js';
export { mirror, type MirrorOptions } from './mirror.js';
export type { AppOptions, ClusterOptions, CommonOptions, InputOptions } from './options.js';
export * from './progress.js';
export * from './smoke.js';
export * from './status.js';
export * from './synth.js';
export * from './tools.js';
export * from './uninstall.js';
export * from './upgrade.js';
export * from './versions.js';

export { ApiError } from '../installer/kube/api-error.js';
export { ProgramMissing } from '../io/program.js';

export type { Progress } from '../core/progress.js';
export type { CheckResult, Status as CheckStatus } from '../installer/checks/check.js';
export type { DeliveredImage } from '../installer/offline/mirror/deliver.js';
export type { ToolName } from '../installer/offline/tools/names.js';
export type { AppliedApp, ApplyResult } from '../installer/operations/apply/index.js';
export type { ReviewReport } from '../installer/operations/apply/review.js';
export type { SmokeResult } from '../installer/operations/smoke/index.js';
export type { GatewayStatus, InstalledStatus } from '../installer/operations/status/index.js';
export type { WorkloadStatus } from '../installer/operations/status/workloads.js';
export type { RemovalReport, UninstallResult } from '../installer/operations/uninstall/run.js';
export type { RouteReport, UpgradeResult } from '../installer/operations/upgrade/index.js';
export type { Access } from '../installer/knative/access.js';
export type { ChangeReport, ReportedChange, ReportedField } from '../installer/operations/apply/report.js';
export type { FileChange } from '../synth/folder/changes.js';
