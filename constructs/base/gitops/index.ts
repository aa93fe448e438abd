import type { GitOpsConfig, KnativeConfig } from '../../../config/types.js';
import { ARGO_SYNC_OPTIONS, FLUX_PRUNE } from '../../../core/keep.js';
import { isKind, keyOf, type Manifest } from '../../../core/manifest.js';
import { componentOf, isCustomResource, isShared } from '../../../core/markers.js';
import {
  completeSelectors,
  disableNamespaceOwnership,
  rollOnStartSettings,
  withoutControllersFields,
} from './controller-fields.js';
import { isUsersOwn, keptOnRemoval } from './kept.js';
import { syncWaves } from './order.js';
import { toStoredForm } from './stored-form.js';

type Annotations = Record<string, string>;

type Engine = GitOpsConfig['engine'];

const SYNC_WAVE = 'argocd.argoproj.io/sync-wave';
const COMPARE_OPTIONS = 'argocd.argoproj.io/compare-options';

/**
 * Fits one component's objects to an engine, in place. They must have their component and phase labels.
 * `config` holds the keys of all of Knative's ConfigMaps, derived ones included. Returns what to call after the
 * patches, which may have changed what an object holds or waits for.
 */
export function prepareForEngine(
  objects: Manifest[],
  engine: Engine,
  config: KnativeConfig['config'],
): () => void {
  rollOnStartSettings(objects, config);
  for (const object of objects) {
    withoutControllersFields(object);
    disableNamespaceOwnership(object);
    admitConfigMapsWhileDown(object);
    toStoredForm(object);
  }
  const annotationsOf = engineAnnotations(objects, engine);
  const first = new Map(objects.map((object) => [keyOf(object), annotationsOf(object)]));
  for (const object of objects) annotate(object, { ...first.get(keyOf(object)) });
  return () => {
    const afterPatches = engineAnnotations(objects, engine);
    for (const object of objects) {
      completeSelectors(object);
      const isUnpatched = ([key]: [string, string]): boolean =>
        object.metadata.annotations?.[key] === first.get(keyOf(object))?.[key];
      annotate(object, Object.fromEntries(Object.entries(afterPatches(object)).filter(isUnpatched)));
      if (engine === 'argocd') chooseApplyMode(object);
    }
  };
}

/** The objects, with copies in place of those of a user's own charts, which no component has fitted to the engine. */
export function withOwnChartsFitted(objects: readonly Manifest[], engine: Engine): Manifest[] {
  const own = objects.filter((object) => !componentOf(object));
  const annotationsOf = engineAnnotations(own, engine);
  return objects.map((object) => {
    if (componentOf(object)) return object;
    const copy = { ...object, metadata: { ...object.metadata } };
    const wave = object.metadata.annotations?.[SYNC_WAVE];
    annotate(copy, { ...annotationsOf(object), ...(wave && { [SYNC_WAVE]: wave }) });
    return copy;
  });
}

function annotate({ metadata }: Manifest, added: Annotations): void {
  if (Object.keys(added).length > 0) metadata.annotations = { ...metadata.annotations, ...added };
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

function engineAnnotations(objects: readonly Manifest[], engine: Engine): (object: Manifest) => Annotations {
  const kept = keptOnRemoval(objects);
  if (engine === 'flux') return (object) => fluxAnnotations(object, kept.has(object));
  const waveOf = syncWaves(objects);
  return (object) => ({ [SYNC_WAVE]: String(waveOf(object)), ...argoOptions(object, kept.has(object)) });
}

function fluxAnnotations(object: Manifest, isKept: boolean): Annotations {
  return {
    ...(isKept && { [FLUX_PRUNE]: object.metadata.annotations?.[FLUX_PRUNE] ?? 'disabled' }),
    // Otherwise Flux removes the labels that the owners set with kubectl.
    ...(isShared(object) && { 'kustomize.toolkit.fluxcd.io/ssa': 'merge' }),
    // A Job's template is immutable, so a new mirror means a new Job.
    ...(isKind(object, 'Job') && { 'kustomize.toolkit.fluxcd.io/force': 'enabled' }),
  };
}

function argoOptions(object: Manifest, isKept: boolean): Annotations {
  const options = withOwnOptions(object, ARGO_SYNC_OPTIONS, [
    ...applyMode(object),
    ...(isKept ? ['Prune=false', 'Delete=false'] : []),
    ...(isKind(object, 'Job') ? ['Force=true', 'Replace=true'] : []),
  ]);
  return {
    ...(options.length > 0 && { [ARGO_SYNC_OPTIONS]: options.join(',') }),
    // An object that is kept after it left the repository must not show as out of sync.
    ...(options.includes('Prune=false') && {
      [COMPARE_OPTIONS]: withOwnOptions(object, COMPARE_OPTIONS, ['IgnoreExtraneous']).join(','),
    }),
  };
}

/** The object's own options come first, and overrule ours of the same name. */
function withOwnOptions({ metadata }: Manifest, key: string, ours: readonly string[]): string[] {
  const own = metadata.annotations?.[key]?.split(',').map((option) => option.trim()) ?? [];
  const names = own.map((option) => option.split('=')[0]);
  return [...own, ...ours.filter((option) => !names.includes(option.split('=')[0]))];
}

/**
 * With server-side apply Argo CD takes a default inside an atomic list for drift, such as the probe that Knative gives
 * a Service's container, and syncs for ever. An Application's option cannot be undone for one object, so each has its own.
 */
function applyMode(object: Manifest): string[] {
  const hasUnknownDefaults =
    isCustomResource(object) || (isUsersOwn(object) && isKind(object, 'StatefulSet'));
  return hasUnknownDefaults ? [] : ['ServerSideApply=true'];
}

/** A patch replaces the whole annotation, and a large CRD can only be applied on the server. */
function chooseApplyMode(object: Manifest): void {
  const options = withOwnOptions(object, ARGO_SYNC_OPTIONS, applyMode(object));
  if (options.length > 0) annotate(object, { [ARGO_SYNC_OPTIONS]: options.join(',') });
}
