import type { KnativeConfig } from '../../../config/types.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import type { Problem } from '../../../core/problem.js';
import { configProblems } from '../config-keys/index.js';
import { edgeProblems, nodeMirrorProblems } from '../edge/index.js';
import { gitopsProblems } from './gitops.js';
import { istioProblems } from '../../networking/istio/problems.js';
import { configConflicts } from './config-conflicts.js';
import { guardrailProblems } from './guardrails.js';
import { domainProblems, manifestProblems, providerProblems, serviceProblems } from './ingress.js';
import { registryProblems } from './registry.js';
import { releaseProblems } from './releases.js';
import type { Rule } from './rule.js';
import { tlsProblems } from './tls.js';
import { patchProblems, workloadProblems } from './workloads.js';

const RULES: readonly Rule[] = [
  releaseProblems,
  providerProblems,
  serviceProblems,
  manifestProblems,
  istioProblems,
  domainProblems,
  tlsProblems,
  registryProblems,
  workloadProblems,
  configConflicts,
  ({ config }, { version }) => configProblems(config, version),
  guardrailProblems,
  edgeProblems,
  nodeMirrorProblems,
  patchProblems,
  gitopsProblems,
];

/** Everything that shows to be wrong before any object is made. */
export function settingProblems(config: KnativeConfig, settings: ResolvedSettings): Problem[] {
  return RULES.flatMap((rule) => [...rule(config, settings)]);
}
