import { configMapData, containersOf, keyOf, podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { controlledWorkload, isFromManifests, phaseOf } from '../../../core/markers.js';
import type { Installation, ResolvedSettings } from '../../../core/settings.js';
import { INJECTED_IMAGE } from '../../../releases/third-parties/istio.js';
import type { Inventory } from '../inventory.js';
import type { ApplyPlan, Pull } from './types.js';

export function queueProxyImage(objects: readonly Manifest[], namespace: string): string | undefined {
  const data = configMapData(objects, 'config-deployment', namespace);
  return data['queue-sidecar-image'] ?? data.queueSidecarImage;
}

/** The images that the install adds to users' pods. */
export function addedImages({ installation, addOnPulls }: ApplyPlan): string[] {
  return [...pullsOf(installation, []), ...addOnPulls]
    .filter(({ by }) => by === 'queue-proxy' || by === 'sidecar')
    .map(({ image }) => image);
}

/** The pulls that the plan relies on, and that the cluster has not made yet. */
export function newPulls(plan: ApplyPlan): Pull[] {
  const { installation, inventory, live, entries } = plan;
  const { namespace } = installation.settings;
  // An unfinished run may have written an image and then failed to prove it.
  const isSettled = inventory === undefined || inventory.state === 'ready';
  const recorded = recordedImages(inventory);
  return [...pullsOf(installation, plan.jobs), ...plan.addOnPulls].filter(({ image, by, isInNewPlace }) => {
    if (by === 'queue-proxy') return !isSettled || image !== queueProxyImage([...live.values()], namespace);
    if (typeof by === 'string') return isInNewPlace === true || !recorded.includes(image);
    if (!isSettled && controlledWorkload(by)) return true;
    const running = live.get(keyOf(by));
    if (running) return !containersOf(running).some((container) => container.image === image);
    return plan.jobs.includes(by) || !(entries.has(keyOf(by)) && recorded.includes(image));
  });
}

/** The images that the steps of an upgrade bring. */
export function imagesOnRoute(
  steps: readonly Installation[],
  inventory: Inventory,
  addOnPulls: (step: Installation) => Pull[],
): string[] {
  const recorded = recordedImages(inventory);
  const pulls = steps.flatMap((step) => [...pullsOf(step, step.postInstall), ...addOnPulls(step)]);
  return imagesOf(pulls).filter((image) => !recorded.includes(image));
}

export function imagesOf(pulls: readonly Pick<Pull, 'image'>[]): string[] {
  return [...new Set(pulls.map(({ image }) => image))];
}

function pullsOf(installation: Installation, jobs: readonly Manifest[]): Pull[] {
  const { settings, postInstall } = installation;
  const ours = installation.objects.filter((object) => isProvable(object, installation));
  const queueProxy = queueProxyImage(ours, settings.namespace);
  const containers = [...ours, ...postInstall].flatMap(containersOf);
  // A controller may be told in an argument which image to start.
  const isArgument = (image: string): boolean =>
    containers.some(({ args }) => args?.some((arg) => arg.endsWith(`=${image}`)));
  return [
    ...[...ours, ...jobs].flatMap((by) =>
      containersOf(by).flatMap(({ image, imagePullPolicy }) =>
        image && image !== INJECTED_IMAGE ? [{ image, imagePullPolicy, by }] : [],
      ),
    ),
    ...(queueProxy ? [{ image: queueProxy, by: 'queue-proxy' as const }] : []),
    ...pulledNames(settings)
      .filter(isArgument)
      .map((image) => ({ image, by: 'others' as const })),
  ];
}

/** A user's pod elsewhere, or under an account of their own, may have a login that a proof would lack. */
function isProvable(object: Manifest, { settings }: Installation): boolean {
  if (!isFromManifests(object)) return phaseOf(object) !== 'apps';
  return object.metadata.namespace === settings.namespace && !podTemplateOf(object)?.spec?.serviceAccountName;
}

function recordedImages(inventory: Inventory | undefined): string[] {
  return inventory?.state === 'ready' ? pulledNames(inventory.plan) : [];
}

/** The install's images, under the names that the nodes are given. */
export function pulledNames({ images, registry }: ResolvedSettings): string[] {
  return images.map(({ source, target }) => (registry.rewrite ? target : source));
}
