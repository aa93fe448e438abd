import { formatPath, type KeyPath, type Problem } from '../../../core/problem.js';

/** For a top-level key, the beginnings of the paths whose values its rules read. */
const RELIES_ON: Readonly<Record<string, readonly string[]>> = {
  domain: ['ingress.service', 'edge'],
  edge: ['ingress.service', 'domain'],
  gitops: ['ingress.istio.install', 'ingress.service', 'gitops'],
  ingress: ['ingress.istio.install', 'ingress.contour'],
  patches: [
    'ingress',
    'extensions',
    'tls',
    'guardrails',
    'networkPolicies',
    'monitoring',
    'namespace',
    'patches',
  ],
  tls: ['tls', 'domain'],
  guardrails: ['guardrails.namespaces', 'guardrails.quota'],
  monitoring: ['monitoring.prometheus'],
  networkPolicies: ['networkPolicies.namespaces', 'ingress'],
  registry: ['registry.mirrors'],
  workloads: ['extensions', 'ingress.istio.install'],
};

/** A bad value is left out of the configuration. What follows from its absence would only mislead. */
export function withoutFollowOnProblems(
  problems: readonly Problem[],
  leftOut: readonly KeyPath[],
): Problem[] {
  return problems.filter(
    ({ path }) => !leftOut.some((other) => formatPath(other) === 'ingress.provider' || reliesOn(path, other)),
  );
}

function reliesOn([top = '']: KeyPath, other: KeyPath): boolean {
  return (RELIES_ON[top] ?? []).some((prefix) => formatPath(other).startsWith(prefix));
}
