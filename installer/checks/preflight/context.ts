import type { ServiceSpec } from 'kubernetes-types/core/v1.js';
import { ofKind, type Typed } from '../../../core/manifest.js';
import { labelledForInjection } from '../../../core/markers.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { EVENTING_NAMESPACE } from '../../../releases/third-parties/eventing.js';
import type { PlannedInstall } from '../../addons/common/checks.js';
import { unlistedObjects } from '../../addons/index.js';
import type { Check } from '../../engine/check.js';
import { liveIn } from '../../knative/discover.js';
import { named } from '../../kube/resources.js';
import type { Versions } from '../connection.js';

export interface PreflightContext extends PlannedInstall {
  readonly versions: Versions;
}

export type PreflightCheck = Check<PreflightContext>;

/** Where users run Knative Services, as far as the configuration says. */
export function workloadNamespaces({ registry, guardrails, istio }: ResolvedSettings): string[] {
  const injected = istio?.injectNamespaces.filter((name) => name !== EVENTING_NAMESPACE);
  const listed = [registry.workloadNamespaces, guardrails?.namespaces, injected];
  return [...new Set(listed.flatMap((names) => names ?? []))];
}

/** The namespaces that the install labels for Istio's sidecar. */
export function injectedNamespaces({ objects, foreignFields }: PreflightContext): string[] {
  return labelledForInjection([...objects, ...foreignFields]);
}

/** What the install asks of its Services. */
export function wantedServices(context: PreflightContext): ServiceSpec[] {
  const all = [...unlistedObjects(context), ...context.objects, ...context.foreignFields];
  return ofKind(all, 'Service').map(({ spec = {} }) => spec);
}

export async function liveGateway(context: PreflightContext): Promise<Typed<'Service'> | undefined> {
  const { gateway } = context.settings.ingress;
  return gateway && named(await liveIn(context.snapshot, gateway.namespace, 'Service'), gateway.name);
}
