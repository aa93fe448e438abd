import type { GitOpsConfig, KnativeConfig } from '../../../config/types.js';
import { isKind, type Manifest } from '../../../core/manifest.js';
import { isShared } from '../../../core/markers.js';
import { disableNamespaceOwnership, rollOnStartSettings, yieldToControllers } from './controller-fields.js';
import { syncWaveOf } from './order.js';
import { toStoredForm } from './stored-form.js';

type Annotations = Record<string, string>;

/**
 * Fits one component's objects to an engine, in place. They must have their component and phase labels.
 * `config` holds the keys of all of Knative's ConfigMaps, derived ones included.
 */
export function prepareForEngine(
  objects: Manifest[],
  engine: GitOpsConfig['engine'],
  config: KnativeConfig['config'],
): void {
  rollOnStartSettings(objects, config);
  for (const object of objects) {
    yieldToControllers(object);
    disableNamespaceOwnership(object);
    admitConfigMapsWhileDown(object);
    toStoredForm(object);
    const added = engine === 'flux' ? fluxAnnotations(object) : argoAnnotations(object, objects);
    if (Object.keys(added).length > 0)
      object.metadata.annotations = { ...object.metadata.annotations, ...added };
  }
}

/** Deleting one of these deletes what users keep in it. */
export function holdsUserData(object: Manifest): boolean {
  return isKind(object, 'CustomResourceDefinition') || isKind(object, 'Namespace') || isShared(object);
}

/**
 * An engine stops at the first ConfigMap that it cannot send, and Flux sends them all, changed or not. A dead webhook
 * would so block its own repair. One that runs still denies what is invalid.
 */
export function admitConfigMapsWhileDown(object: Manifest): void {
  if (!isKind(object, 'ValidatingWebhookConfiguration')) return;
  for (const webhook of object.webhooks ?? []) {
    if (/^config\.webhook\..*\.knative\.dev$/.test(webhook.name)) webhook.failurePolicy = 'Ignore';
  }
}

function fluxAnnotations(object: Manifest): Annotations {
  return {
    ...(holdsUserData(object) && { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' }),
    // Otherwise Flux removes the labels that the owners set with kubectl.
    ...(isShared(object) && { 'kustomize.toolkit.fluxcd.io/ssa': 'merge' }),
    // A Job's template is immutable, so a new mirror means a new Job.
    ...(isKind(object, 'Job') && { 'kustomize.toolkit.fluxcd.io/force': 'enabled' }),
  };
}

function argoAnnotations(object: Manifest, objects: readonly Manifest[]): Annotations {
  return {
    'argocd.argoproj.io/sync-wave': String(syncWaveOf(object, objects)),
    ...(holdsUserData(object) && {
      'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
      // One that is kept after it left the repository is no drift.
      'argocd.argoproj.io/compare-options': 'IgnoreExtraneous',
    }),
    ...(isKind(object, 'Job') && { 'argocd.argoproj.io/sync-options': 'Force=true,Replace=true' }),
  };
}
