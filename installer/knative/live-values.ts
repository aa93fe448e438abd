import {
  containersOf,
  isKind,
  isWebhookConfiguration,
  ofKind,
  type Manifest,
  type Typed,
  type WebhookConfiguration,
} from '../../core/manifest.js';
import { controlledWorkload } from '../../core/markers.js';
import { isInstaller, isKubectl, isUs, ownersOf, type Owner } from '../engine/fields/owners.js';

const isController = (owner: Owner): boolean => !isUs(owner) && !isKubectl(owner) && !isInstaller(owner);

/** `desired` without a claim on the values that controllers keep changing. `scalers` are the HPAs that will exist. */
export function yieldToControllers(
  desired: Manifest,
  live: Manifest,
  scalers: readonly Manifest[],
): Manifest {
  if (isWebhookConfiguration(desired) && isWebhookConfiguration(live)) return webhookFields(desired, live);
  if (isKind(desired, 'Deployment') && isKind(live, 'Deployment')) {
    const object = controlledWorkload(desired) ? asControlled(desired, live) : desired;
    return isScaled(desired, scalers) ? replicas(object, live) : object;
  }
  if (isKind(desired, 'ClusterRole') && desired.aggregationRule) return { ...desired, rules: undefined };
  return desired;
}

/** True when an autoscaler has taken a replica count that the object states too. */
export function losesReplicas(desired: Manifest, live: Manifest | undefined): boolean {
  return (
    isKind(desired, 'Deployment') &&
    desired.spec?.replicas !== undefined &&
    live !== undefined &&
    ownersOf(live, ['spec', 'replicas']).some(isAutoscaler)
  );
}

/** While its HPA exists we yield the count, so a count of this owner's that we would change is a leftover. */
export function isFormerAutoscaler(owner: Owner): boolean {
  return isAutoscaler(owner) && owner.manager === 'kube-controller-manager';
}

function isAutoscaler(owner: Owner): boolean {
  return isController(owner) && owner.subresource === 'scale';
}

function isScaled({ metadata }: Manifest, scalers: readonly Manifest[]): boolean {
  return ofKind(scalers, 'HorizontalPodAutoscaler').some(
    ({ spec, metadata: { namespace } }) =>
      namespace === metadata.namespace &&
      spec?.scaleTargetRef.kind === 'Deployment' &&
      spec.scaleTargetRef.name === metadata.name,
  );
}

function replicas(desired: Typed<'Deployment'>, live: Typed<'Deployment'>): Manifest {
  const owners = ownersOf(live, ['spec', 'replicas']);
  // Leaving out a count that only we hold would reset it to one until the autoscaler acts.
  const isOnlyOurs = owners.length > 0 && owners.every(isUs);
  const count = isOnlyOurs ? (desired.spec?.replicas ?? live.spec?.replicas) : undefined;
  return { ...desired, spec: { ...desired.spec, replicas: count } };
}

/** With the count, and the variables, that its controller has written. A count that the settings name stays. */
function asControlled(desired: Typed<'Deployment'>, live: Typed<'Deployment'>): Typed<'Deployment'> {
  const object = structuredClone(desired);
  if (object.spec?.replicas === 0) object.spec.replicas = live.spec?.replicas;
  for (const container of containersOf(object)) {
    const { name } = container;
    const { env = [] } = containersOf(live).find((each) => each.name === name) ?? {};
    const path = ['spec', 'template', 'spec', 'containers', { name }, 'env'];
    // The controller replaces the whole list, and does so again when it finds another order.
    if (
      env.some((variable) => ownersOf(live, [...path, { name: variable.name }, 'value']).some(isController))
    )
      container.env = env;
  }
  return object;
}

function webhookFields(desired: WebhookConfiguration, live: WebhookConfiguration): Manifest {
  const webhooks = desired.webhooks?.map((webhook) => {
    const { name } = webhook;
    const current = live.webhooks?.find((candidate) => candidate.name === name);
    const isTaken = (...path: string[]): boolean =>
      ownersOf(live, ['webhooks', { name }, ...path]).some(isController);
    // istiod turns Ignore into Fail once it serves.
    const isHardened =
      webhook.failurePolicy === 'Ignore' &&
      current?.failurePolicy === 'Fail' &&
      !ownersOf(live, ['webhooks', { name }, 'failurePolicy']).every(isUs);
    return {
      ...webhook,
      ...((isHardened || isTaken('failurePolicy')) && { failurePolicy: current?.failurePolicy }),
      ...(isTaken('namespaceSelector') && { namespaceSelector: undefined }),
      ...(isTaken('rules') && { rules: undefined }),
      ...(isTaken('clientConfig', 'caBundle') && {
        clientConfig: { ...webhook.clientConfig, caBundle: undefined },
      }),
    };
  });
  return { ...desired, webhooks };
}
