import type { KnativeConfig } from '../../../config/types.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import type { Problem } from '../../../core/problem.js';
import type { Rule } from '../../base/feature.js';
import { configProblems } from '../config-keys/index.js';
import { edgeProblems, nodeMirrorProblems } from '../edge/index.js';
import { gitopsProblems } from './gitops.js';
import { featuresOf } from '../settings/features.js';
import { configConflicts } from './config-conflicts.js';
import { domainProblems, manifestProblems, providerProblems, serviceProblems } from './ingress.js';
import { registryProblems } from './registry.js';
import { releaseProblems } from './releases.js';
import { patchProblems, workloadProblems } from './workloads.js';

const RULES: readonly Rule[] = [
  releaseProblems,
  providerProblems,
  serviceProblems,
  manifestProblems,
  domainProblems,
  registryProblems,
  workloadProblems,
  configConflicts,
  ({ config }, { version }) => configProblems(config, version),
  edgeProblems,
  nodeMirrorProblems,
  patchProblems,
  gitopsProblems,
];

/** Everything that shows to be wrong before any object is made. */
export function settingProblems(config: KnativeConfig, settings: ResolvedSettings): Problem[] {
  const rules = [...RULES, ...featuresOf(settings).flatMap((feature) => feature.rules ?? [])];
  return rules.flatMap((rule) => [...rule(config, settings)]);
}
