import type { Container } from 'kubernetes-types/core/v1.js';
import type { Resources } from '../../../../config/types.js';
import { containersOf, isKind, ofKind, type Manifest } from '../../../../core/manifest.js';
import { PHASE_LABEL } from '../../../../core/markers.js';
import { invalidAt } from '../../../../core/problem.js';
import { DEFAULT_CLUSTER_DOMAIN } from '../../../../core/settings.js';
import { toYaml } from '../../../../core/yaml.js';
import { INJECTED_IMAGE, ISTIO_NAMESPACE } from '../../../../releases/third-parties/istio.js';
import type { Customization } from '../../../base/customize/props.js';
import { mainContainerOf } from '../../../base/edit/containers.js';
import { mergeResources } from '../../../base/edit/resources.js';
import { editGlobalValues, istiodOf, istioPath } from './values.js';

/** Sets the DNS domain of istiod, gateways and sidecars. The trust domain is an identity, and stays. */
export function setClusterDomain(objects: readonly Manifest[], domain: string): void {
  for (const container of objects.flatMap(containersOf)) {
    const [command] = container.args ?? [];
    if (command === 'discovery') setDomainFlag(container, domain);
    if (command === 'proxy') setDomainFlag(container, `$(POD_NAMESPACE).svc.${domain}`);
  }
  editGlobalValues(objects, (global) => {
    if ((global.proxy?.clusterDomain ?? DEFAULT_CLUSTER_DOMAIN) === domain) return;
    global.proxy = { ...global.proxy, clusterDomain: domain };
  });
}

function setDomainFlag({ args = [] }: Container, domain: string): void {
  const index = args.findIndex((arg) => String(arg).split('=')[0] === '--domain');
  if (index < 0) args.push('--domain', domain);
  else if (args[index] === '--domain') args[index + 1] = domain;
  else args[index] = `--domain=${domain}`;
}

/** One pod of each workload fits a small cluster. A budget for that one pod would block every drain. */
export function shrink(objects: readonly Manifest[]): Manifest[] {
  const autoscalers = ofKind(objects, 'HorizontalPodAutoscaler').flatMap(({ spec }) => spec ?? []);
  for (const autoscaler of autoscalers) autoscaler.minReplicas = 1;
  for (const { metadata, spec } of ofKind(objects, 'Deployment')) {
    if (autoscalers.some(({ scaleTargetRef }) => scaleTargetRef.name === metadata.name))
      delete spec?.replicas;
    else if (spec) spec.replicas = 1;
  }
  return objects.filter((object) => !isKind(object, 'PodDisruptionBudget'));
}

/** A pod that is created before the injector answers keeps the image `auto` for ever. The label tells every engine. */
export function startAfterInjector(objects: readonly Manifest[]): void {
  for (const object of objects) {
    if (containersOf(object).some(({ image }) => image === INJECTED_IMAGE))
      object.metadata.labels = { ...object.metadata.labels, [PHASE_LABEL]: 'workloads' };
  }
}

export function setSidecarResources(objects: readonly Manifest[], resources: Resources): void {
  editGlobalValues(objects, (global) => {
    const current = global.proxy?.resources;
    global.proxy = { ...global.proxy, resources: mergeResources(current, resources) };
  });
}

export function addSidecarPullSecrets(objects: readonly Manifest[], names: readonly string[]): void {
  editGlobalValues(objects, (global) => {
    global.imagePullSecrets = [...new Set([...(global.imagePullSecrets ?? []), ...names])];
  });
}

/** Istio's pods have no liveness probe. One that the settings time tests what the readiness probe does. */
export function offerLiveness(
  objects: readonly Manifest[],
  workloads: Customization['workloads'] = {},
): void {
  for (const object of objects) {
    const container = mainContainerOf(object);
    const httpGet = container?.readinessProbe?.httpGet;
    if (httpGet && workloads[object.metadata.name]?.probes?.liveness) {
      container.livenessProbe ??= { httpGet: { ...httpGet } };
    }
  }
}

/** istiod, and the templates of the pods that it creates or injects, each read the platform. */
export function setOpenShiftPlatform(objects: Manifest[]): void {
  editGlobalValues(objects, (global) => (global.platform = 'openshift'));
  const istiods = objects.flatMap(containersOf).filter(({ name }) => name === 'discovery');
  for (const variable of istiods.flatMap(({ env }) => env ?? [])) {
    if (variable.name === 'PLATFORM') variable.value = 'openshift';
  }
}

const DEFAULT_NAME = new RegExp(`(?<![a-z0-9])${ISTIO_NAMESPACE}(?![a-z0-9-])`, 'g');

/**
 * The manifest as Istio's charts would render it for `namespace`. They write the namespace into addresses,
 * mesh settings and the names of cluster-wide objects too, and `istio-system` means nothing else in them.
 */
export function relocate(objects: Manifest[], namespace: string): Manifest[] {
  const home = istiodOf(objects)?.metadata.namespace ?? namespace;
  if (home === namespace) return objects;
  if (home !== ISTIO_NAMESPACE) {
    throw invalidAt(
      istioPath('namespace'),
      `the manifest installs Istio in "${home}", not in "${namespace}", and only one made for "${ISTIO_NAMESPACE}" can be moved`,
      `write "namespace: ${home}", or generate the manifest for "${namespace}"`,
    );
  }
  const move = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? moveText(value, namespace) : value;
  return objects.map((object) => {
    if (isKind(object, 'CustomResourceDefinition')) return object;
    const moved = JSON.parse(JSON.stringify(object), move) as Manifest;
    if (isKind(moved, 'MutatingWebhookConfiguration')) moved.metadata.name += `-${namespace}`;
    return moved;
  });
}

function moveText(text: string, namespace: string): string {
  // In the mesh's YAML a namespace such as `123` or `no` needs quotes to stay text.
  const setting = toYaml({ rootNamespace: namespace }).trim();
  return text.replace(DEFAULT_NAME, namespace).replace(`rootNamespace: ${namespace}`, setting);
}
