import type { LocalObjectReference } from 'kubernetes-types/core/v1.js';
import type { KnativeConfig } from '../../config/types.js';
import { valueAt } from '../../core/field-path.js';
import { isRecord, type Manifest } from '../../core/manifest.js';
import type { NamespacedName, ResolvedSettings } from '../../core/settings.js';
import { CERT_MANAGER } from '../../releases/third-parties/cert-manager.js';
import { atLeast } from '../../releases/version.js';
import { isOfCertManager } from '../base/gitops/late.js';

/** Before this release the API server refuses the field. */
export const SOLVER_PULL_SECRETS_SINCE = '1.12';

/** Before this release a solver by Gateway API takes no pod template. */
export const ROUTE_SOLVER_SINCE = '1.16';

interface Solver {
  podTemplate?: { spec?: { imagePullSecrets?: LocalObjectReference[] } };
}

/** The release that is configured, or else the one that Knative is tested with. */
export function certManagerVersion({ tls }: KnativeConfig, serving: string): string {
  return CERT_MANAGER.manifestRelease({ serving, ingress: serving, configured: tls?.certManager?.version });
}

/** The Gateway through which our issuer's HTTP-01 challenges go, where the provider is Gateway API. */
export function solverGateway(
  { tls }: KnativeConfig,
  settings: ResolvedSettings,
): NamespacedName | undefined {
  return tls?.acme && !tls.acme.dns01 ? settings.gatewayApi?.external : undefined;
}

/** Gives the pull secrets to the issuers' HTTP-01 solvers, whose pods run under a ServiceAccount that is not ours. */
export function addSolverPullSecrets(
  objects: readonly Manifest[],
  names: readonly string[] = [],
  version = SOLVER_PULL_SECRETS_SINCE,
): void {
  if (names.length === 0 || !atLeast(version, SOLVER_PULL_SECRETS_SINCE)) return;
  for (const solver of objects.filter(isOfCertManager).flatMap(httpSolvers)) {
    const pod = ((solver.podTemplate ??= {}).spec ??= {});
    const present = pod.imagePullSecrets?.flatMap(({ name }) => name ?? []) ?? [];
    pod.imagePullSecrets = [...new Set([...present, ...names])].map((name) => ({ name }));
  }
}

/** Of a solver by Gateway API, only one with a pod template, which its cert-manager is then known to take. */
function httpSolvers(issuer: Manifest): Solver[] {
  const solvers = valueAt(issuer, ['spec', 'acme', 'solvers']);
  return (Array.isArray(solvers) ? solvers : []).flatMap((solver) => {
    const route = valueAt(solver, ['http01', 'gatewayHTTPRoute']);
    return [valueAt(solver, ['http01', 'ingress']), valueAt(route, ['podTemplate']) && route].filter(
      isRecord,
    );
  });
}
