import type { Container } from 'kubernetes-types/core/v1.js';
import { valueAt } from '../../../core/field-path.js';
import {
  configMapData,
  containersOf,
  keyOf,
  ofKind,
  podTemplateOf,
  type Manifest,
} from '../../../core/manifest.js';
import { componentOf, controlledWorkload, isFromManifests, phaseOf } from '../../../core/markers.js';
import type { Installation, ResolvedSettings } from '../../../core/settings.js';
import { parseJson } from '../../../core/text.js';
import { isSame } from '../../engine/fields/compare.js';
import type { Inventory } from '../inventory.js';
import type { ApplyPlan } from './types.js';

/** An image, and who pulls it. */
export interface Pull extends Pick<Container, 'imagePullPolicy'> {
  readonly image: string;
  /** One of our workloads or Jobs; users' pods; or pods that other software makes. */
  readonly by: Manifest | 'queue-proxy' | 'sidecar' | 'others';
}

export function queueProxyImage(objects: readonly Manifest[], namespace: string): string | undefined {
  const data = configMapData(objects, 'config-deployment', namespace);
  return data['queue-sidecar-image'] ?? data.queueSidecarImage;
}

/** The images that the install adds to users' pods. */
export function addedImages(installation: Installation): string[] {
  return pullsOf(installation, [])
    .filter(({ by }) => by === 'queue-proxy' || by === 'sidecar')
    .map(({ image }) => image);
}

/** The pulls that the plan relies on, and that the cluster has not made yet. */
export function newPulls(plan: ApplyPlan): Pull[] {
  const { installation, inventory, live, entries } = plan;
  const { namespace, istio } = installation.settings;
  // An unfinished run may have written an image and then failed to prove it.
  const isSettled = inventory === undefined || inventory.state === 'ready';
  const recorded = recordedImages(inventory);
  return pullsOf(installation, plan.jobs).filter(({ image, by }) => {
    if (by === 'queue-proxy') return !isSettled || image !== queueProxyImage([...live.values()], namespace);
    if (by === 'sidecar' && !isSame(istio?.injectNamespaces, inventory?.plan.istio?.injectNamespaces))
      return true;
    if (typeof by === 'string') return !recorded.includes(image);
    if (!isSettled && controlledWorkload(by)) return true;
    const running = live.get(keyOf(by));
    if (running) return !containersOf(running).some((container) => container.image === image);
    return plan.jobs.includes(by) || !(entries.has(keyOf(by)) && recorded.includes(image));
  });
}

/** The images that the steps of an upgrade bring. */
export function imagesOnRoute(steps: readonly Installation[], inventory: Inventory): string[] {
  const recorded = recordedImages(inventory);
  const pulls = steps.flatMap((step) => pullsOf(step, step.postInstall));
  return imagesOf(pulls).filter((image) => !recorded.includes(image));
}

export function imagesOf(pulls: readonly Pick<Pull, 'image'>[]): string[] {
  return [...new Set(pulls.map(({ image }) => image))];
}

function pullsOf(installation: Installation, jobs: readonly Manifest[]): Pull[] {
  const { settings, istioOperator, postInstall } = installation;
  const ours = installation.objects.filter((object) => isProvable(object, installation));
  const usersOwn = JSON.stringify(installation.objects.filter(isFromManifests));
  const queueProxy = queueProxyImage(ours, settings.namespace);
  const sidecar = sidecarImage(installation);
  const containers = [...ours, ...postInstall].flatMap(containersOf);
  // cert-manager is told its solver's image in an argument.
  const isArgument = (image: string): boolean =>
    containers.some(({ args }) => args?.some((arg) => arg.endsWith(`=${image}`)));
  // Eventing's controllers start pods from images that variables and ConfigMaps name.
  const ofEventing = ours.filter((object) => componentOf(object) === 'eventing');
  const values = [
    ...ofEventing.flatMap(containersOf).flatMap(({ env = [] }) => env.map(({ value }) => value)),
    ...ofKind(ofEventing, 'ConfigMap').flatMap(({ data = {} }) => Object.values(data)),
  ];
  const isOfIstioOperator = (image: string): boolean =>
    istioOperator !== undefined &&
    image !== queueProxy &&
    !usersOwn.includes(JSON.stringify(image)) &&
    !containers.some((each) => each.image === image);
  return [
    ...[...ours, ...jobs].flatMap((by) =>
      // Istio's injector replaces the image `auto`.
      containersOf(by).flatMap(({ image, imagePullPolicy }) =>
        image && image !== 'auto' ? [{ image, imagePullPolicy, by }] : [],
      ),
    ),
    ...(queueProxy ? [{ image: queueProxy, by: 'queue-proxy' as const }] : []),
    ...(sidecar ? [{ image: sidecar, by: 'sidecar' as const }] : []),
    ...pulledNames(settings)
      .filter((image) => isArgument(image) || values.includes(image) || isOfIstioOperator(image))
      .map((image) => ({ image, by: 'others' as const })),
  ];
}

/** A user's pod elsewhere, or under an account of their own, may have a login that a proof would lack. */
function isProvable(object: Manifest, { settings }: Installation): boolean {
  if (!isFromManifests(object)) return phaseOf(object) !== 'apps';
  return object.metadata.namespace === settings.namespace && !podTemplateOf(object)?.spec?.serviceAccountName;
}

/** Only of an Istio that we install, and that injects somewhere. */
function sidecarImage({ settings, objects, istioOperator }: Installation): string | undefined {
  const { istio } = settings;
  if (!istio || istio.install === 'existing') return undefined;
  if (!istio.sidecarInjection && istio.injectNamespaces.length === 0) return undefined;
  const injector = ofKind(objects, 'ConfigMap').find(({ metadata }) =>
    metadata.name.startsWith('istio-sidecar-injector'),
  );
  const values = valueAt(istioOperator, ['spec', 'values']) ?? parseJson(injector?.data?.values ?? '');
  const named = valueAt(values, ['global', 'proxy', 'image']);
  if (typeof named === 'string' && named.includes('/')) return named;
  return pulledNames(settings).find((image) => /\/proxyv2\b/.test(image));
}

function recordedImages(inventory: Inventory | undefined): string[] {
  return inventory?.state === 'ready' ? pulledNames(inventory.plan) : [];
}

function pulledNames({ images, registry }: ResolvedSettings): string[] {
  return images.map(({ source, target }) => (registry.rewrite ? target : source));
}
