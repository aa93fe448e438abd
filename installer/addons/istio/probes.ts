import { containersOf, podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { INJECTED_IMAGE } from '../../../releases/third-parties/istio.js';
import { PROBE_NAME, PROBE_POD } from '../../knative/stages/probes.js';

/** A pod, which Istio's injector must admit in a namespace that is labelled for sidecars. */
export function injectionProbe(namespace: string): Manifest {
  return { apiVersion: 'v1', kind: 'Pod', metadata: { name: PROBE_NAME, namespace }, spec: PROBE_POD };
}

/** A pod of each workload whose image the injector must fill in, as Istio's gateway chart has it. */
export function gatewayProbes(objects: readonly Manifest[]): Manifest[] {
  return objects
    .filter((object) => containersOf(object).some(({ image }) => image === INJECTED_IMAGE))
    .map((object) => {
      const { metadata, spec } = podTemplateOf(object) ?? {};
      const { namespace } = object.metadata;
      return { apiVersion: 'v1', kind: 'Pod', metadata: { ...metadata, name: PROBE_NAME, namespace }, spec };
    });
}
