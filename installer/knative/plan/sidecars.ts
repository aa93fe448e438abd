import { yamlIn } from '../../../core/embedded-yaml.js';
import { startsWith, valueAt } from '../../../core/field-path.js';
import { containersOf, podTemplateOf, type Manifest } from '../../../core/manifest.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { INJECTED_IMAGE } from '../../../releases/third-parties/istio.js';
import { isSame } from '../../engine/fields/compare.js';
import type { Difference } from '../../engine/types.js';
import { refusesSidecar } from '../../kube/pods.js';

/** Of the injector's values, those that end up in a pod. The others are istiod's and the gateway's. */
const SIDECAR_VALUES = ['hub', 'tag', 'variant', 'proxy', 'proxy_init', 'imagePullSecrets'];

/** True for a change after which Istio injects another proxy. A pod keeps the one that it was created with. */
export function changesSidecar({ object, action, fields }: Difference): boolean {
  if (action !== 'update' || object.kind !== 'ConfigMap') return false;
  if (!object.metadata.name.startsWith('istio-sidecar-injector')) return false;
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

/** Whether the settings have Istio's injector give the workload a proxy, as a sidecar or as a gateway's image. */
export function isInjected(workload: Manifest, { istio, namespace }: ResolvedSettings): boolean {
  if (containersOf(workload).some(({ image }) => image === INJECTED_IMAGE)) return true;
  const injected = [...(istio?.sidecarInjection ? [namespace] : []), ...(istio?.injectNamespaces ?? [])];
  return injected.includes(workload.metadata.namespace ?? '') && !refusesSidecar(podTemplateOf(workload));
}
