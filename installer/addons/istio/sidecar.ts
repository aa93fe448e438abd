import type { Container, PodTemplateSpec, ResourceRequirements } from 'kubernetes-types/core/v1.js';
import { embeddedYaml, textAt } from '../../../core/embedded-yaml.js';
import { valueAt } from '../../../core/field-path.js';
import { allContainers, isRecord, ofKind, type Manifest, type ObjectRef } from '../../../core/manifest.js';
import type { Installation, ResolvedSettings } from '../../../core/settings.js';
import { INJECTED_IMAGE, SIDECAR } from '../../../releases/third-parties/istio.js';
import { isSame } from '../../engine/fields/compare.js';
import type { Inventory } from '../../knative/inventory.js';
import { pulledNames } from '../../knative/plan/images.js';
import type { Pull, Sidecar } from '../../knative/plan/types.js';
import { podSpecOf, type Pod } from '../../kube/pods.js';

const SIDECAR_INJECT = 'sidecar.istio.io/inject';
const INJECTOR = 'istio-sidecar-injector';
export const PROXY_RESOURCES = {
  requests: { cpu: '100m', memory: '128Mi' },
  limits: { cpu: '2', memory: '1Gi' },
};

/** From Istio 1.27 the sidecar is an init container that keeps running. */
export const hasSidecar = (pod: Pod): boolean => allContainers(pod.spec).some(({ name }) => name === SIDECAR);

/** The label outranks the annotation. */
export function refusesSidecar({ metadata }: PodTemplateSpec = {}): boolean {
  return (metadata?.labels?.[SIDECAR_INJECT] ?? metadata?.annotations?.[SIDECAR_INJECT]) === 'false';
}

/** Whether Istio injects such a pod in a labelled namespace. */
export function takesSidecar(pod: PodTemplateSpec): boolean {
  return !pod.spec?.hostNetwork && !refusesSidecar(pod);
}

/** True for a pod, or a workload, whose image the injector has yet to fill in. */
export function lacksImage(object: Manifest): boolean {
  return allContainers(podSpecOf(object)).some(({ image }) => image === INJECTED_IMAGE);
}

export function sidecarNamespaces({ istio, namespace }: ResolvedSettings): string[] {
  return [...(istio?.sidecarInjection ? [namespace] : []), ...(istio?.injectNamespaces ?? [])];
}

export function isInjectorConfig({ kind, metadata }: ObjectRef): boolean {
  return kind === 'ConfigMap' && metadata.name.startsWith(INJECTOR);
}

/** Istio's sidecar, as this install sets it up. */
export function istioSidecar({ settings, objects, istioOperator }: Installation): Sidecar | undefined {
  if (!settings.istio) return undefined;
  const isOurs = settings.istio.install !== 'existing';
  const values =
    valueAt(istioOperator, ['spec', 'values']) ??
    embeddedYaml(ofKind(objects, 'ConfigMap').find(isInjectorConfig), 'values');
  const proxy = valueAt(values, ['global', 'proxy']);
  const named = textAt(proxy, 'image');
  const image = named?.includes('/') ? named : pulledNames(settings).find((each) => /\/proxyv2\b/.test(each));
  return {
    container: {
      ...withResources(SIDECAR, PROXY_RESOURCES, valueAt(proxy, ['resources'])),
      image: isOurs ? image : undefined,
    },
    namespaces: sidecarNamespaces(settings),
    pullSecrets: isOurs ? settings.registry.pullSecrets : [],
    isTakenBy: takesSidecar,
  };
}

/** The sidecar's image where we inject it, and with an IstioOperator the images that no object names. */
export function istioPulls(installation: Installation, inventory: Inventory | undefined): Pull[] {
  const { settings, objects, postInstall, istioOperator } = installation;
  const { container, namespaces = [] } = istioSidecar(installation) ?? {};
  const named = istioOperator && JSON.stringify([objects, postInstall]);
  const others = named ? pulledNames(settings).filter((image) => !named.includes(JSON.stringify(image))) : [];
  const isInNewPlace = !isSame(settings.istio?.injectNamespaces, inventory?.plan.istio?.injectNamespaces);
  return [
    ...(container?.image && namespaces.length > 0
      ? [{ image: container.image, by: 'sidecar' as const, isInNewPlace }]
      : []),
    ...others.map((image) => ({ image, by: 'others' as const })),
  ];
}

export function withResources(name: string, defaults: ResourceRequirements, given: unknown): Container {
  const side = (key: 'requests' | 'limits'): Record<string, string> => {
    const stated = valueAt(given, [key]);
    return { ...defaults[key], ...(isRecord(stated) ? (stated as Record<string, string>) : {}) };
  };
  return { name, resources: { requests: side('requests'), limits: side('limits') } };
}
