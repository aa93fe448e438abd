import { yamlIn } from '../../../core/embedded-yaml.js';
import { startsWith, valueAt } from '../../../core/field-path.js';
import { podTemplateOf } from '../../../core/manifest.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { INJECTION_LABEL, REVISION_LABEL } from '../../../releases/third-parties/istio.js';
import { isSame } from '../../engine/fields/compare.js';
import type { Difference } from '../../engine/types.js';
import type { RestartReason } from '../../knative/plan/types.js';
import { isInjectorConfig, lacksImage, refusesSidecar, sidecarNamespaces } from './sidecar.js';

const INJECTION_LABELS: readonly unknown[] = [INJECTION_LABEL, REVISION_LABEL];

/** Of the injector's values, those that end up in a pod. The others are istiod's and the gateway's. */
const SIDECAR_VALUES = ['hub', 'tag', 'variant', 'proxy', 'proxy_init', 'imagePullSecrets'];

/** Tells why these changes give the pods of a Deployment another proxy, or none. */
export function istioRestartReason(
  changes: readonly Difference[],
  settings: ResolvedSettings,
): RestartReason {
  const relabelled = changes.filter(changesInjection).map(({ object }) => object.metadata.name);
  const hasNewProxy = changes.some(changesSidecar);
  return (deployment) => {
    const isIn = (namespaces: readonly string[]): boolean =>
      namespaces.includes(deployment.metadata.namespace ?? '') && !refusesSidecar(podTemplateOf(deployment));
    if (isIn(relabelled)) return 'sidecar injection changes';
    return hasNewProxy && (lacksImage(deployment) || isIn(sidecarNamespaces(settings)))
      ? "Istio's proxy changes"
      : undefined;
  };
}

/** True for a change after which Istio injects another proxy. A pod keeps the one that it was created with. */
function changesSidecar({ object, action, fields }: Difference): boolean {
  if (action !== 'update' || !isInjectorConfig(object)) return false;
  const sidecarIn = (text: unknown): unknown[] => {
    const values = typeof text === 'string' ? yamlIn(text) : undefined;
    return SIDECAR_VALUES.map((key) => valueAt(values, ['global', key]) ?? null);
  };
  return fields.some(
    ({ path, before, after }) =>
      startsWith(path, 'data', 'config') ||
      (startsWith(path, 'data', 'values') && !isSame(sidecarIn(before), sidecarIn(after))),
  );
}

function changesInjection({ object, fields }: Difference): boolean {
  return (
    object.kind === 'Namespace' &&
    fields.some(({ path }) => startsWith(path, 'metadata', 'labels') && INJECTION_LABELS.includes(path[2]))
  );
}
