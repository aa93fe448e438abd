import type { PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import { podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import type { Installation } from '../../../core/settings.js';
import { ISTIO } from '../../../releases/third-parties/istio.js';
import { PROBE_NAME, PROBE_POD } from '../../knative/stages/probes.js';
import type { Probe } from '../../knative/stages/webhook-wait.js';
import { lacksImage, sidecarNamespaces } from './sidecar.js';

const webhook = "Istio's sidecar injector";

/** A pod of a namespace that is labelled for sidecars, and one of each gateway that is made as Istio's chart has it. */
export function istioProbes({ settings, objects }: Installation): Probe[] {
  const podIn = (namespace: string | undefined, { metadata, spec }: PodTemplateSpec = {}): Manifest => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { ...metadata, name: PROBE_NAME, namespace },
    spec,
  });
  const gateways = objects.filter((object) => componentOf(object) === ISTIO.name && lacksImage(object));
  return [
    ...sidecarNamespaces(settings)
      .slice(0, 1)
      .map((namespace) => ({ object: podIn(namespace, { spec: PROBE_POD }), webhook })),
    ...gateways.map((gateway) => ({
      object: podIn(gateway.metadata.namespace, podTemplateOf(gateway)),
      webhook,
      faultIn,
    })),
  ];
}

function faultIn(admitted: Manifest): string | undefined {
  return lacksImage(admitted)
    ? `Istio's injector does not fill in the image "auto" of a gateway in ${admitted.metadata.namespace}; its pod's labels must name the injector's revision`
    : undefined;
}
