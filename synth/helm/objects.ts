import {
  completeSelectors,
  isAutoscaled,
  rollOnStartSettings,
  withoutControllersFields,
} from '../../constructs/base/gitops/controller-fields.js';
import { admitConfigMapsWhileDown } from '../../constructs/base/gitops/index.js';
import { keptOnRemoval } from '../../constructs/base/gitops/kept.js';
import { HELM_POLICY } from '../../core/keep.js';
import { isKind, ofKind, type Manifest } from '../../core/manifest.js';
import { componentOf, MANAGED_BY_LABEL, MANAGER } from '../../core/markers.js';
import { knativeNamespaces, type Installation } from '../../core/settings.js';
import { sha256Of } from '../../io/checksum.js';

const LONGEST_JOB_NAME = 63;

/** Copies of an install's objects and of its Jobs, fitted to Helm. */
export function objectsForHelm({ objects, postInstall, settings }: Installation): Manifest[] {
  const all = JSON.parse(JSON.stringify([...objects, ...postInstall])) as Manifest[];
  for (const namespace of knativeNamespaces(settings)) {
    const readers = all.filter(({ metadata }) => metadata.namespace === namespace);
    const configMaps = ofKind(readers, 'ConfigMap');
    rollOnStartSettings(
      readers,
      Object.fromEntries(configMaps.map(({ metadata, data = {} }) => [metadata.name, data])),
    );
  }
  const kept = keptOnRemoval(all);
  for (const object of all) {
    if (!isHook(object)) withoutControllersFields(object);
    admitConfigMapsWhileDown(object);
    completeSelectors(object);
    if (isKind(object, 'Deployment') && isAutoscaled(object, all)) delete object.spec?.replicas;
    if (isKind(object, 'Job') && !isHook(object)) nameByContent(object);
    mark(object, kept.has(object) || isAggregatedRole(object));
  }
  return all;
}

/**
 * Kubernetes may recreate an aggregated role during an uninstall, without the Helm labels that the next install needs.
 */
function isAggregatedRole(object: Manifest): boolean {
  return isKind(object, 'ClusterRole') && object.aggregationRule !== undefined;
}

function isHook(object: Manifest): boolean {
  return isKind(object, 'Job') && componentOf(object) === 'post-install';
}

/** A Job's template is immutable. Under a new name, Helm creates the new Job and deletes the old one. */
function nameByContent(job: Manifest): void {
  const suffix = `-${sha256Of(Buffer.from(JSON.stringify(job.spec))).slice(0, 8)}`;
  job.metadata.name = job.metadata.name.slice(0, LONGEST_JOB_NAME - suffix.length) + suffix;
}

function mark(object: Manifest, isKept: boolean): void {
  const { metadata } = object;
  if (metadata.labels?.[MANAGED_BY_LABEL] === MANAGER) metadata.labels[MANAGED_BY_LABEL] = 'Helm';
  // A manifest that was rendered from a chart may keep that chart's hooks. In every other format they are plain objects.
  const own = Object.entries(metadata.annotations ?? {}).filter(([key]) => !key.startsWith('helm.sh/hook'));
  const annotations = {
    ...Object.fromEntries(own),
    ...(isKept && { [HELM_POLICY]: metadata.annotations?.[HELM_POLICY] ?? 'keep' }),
    ...(isHook(object) && {
      // An install may find the stored objects of the minor before, since an uninstall keeps them.
      'helm.sh/hook': 'post-install,post-upgrade',
      'helm.sh/hook-delete-policy': 'before-hook-creation,hook-succeeded',
    }),
  };
  metadata.annotations = Object.keys(annotations).length > 0 ? annotations : undefined;
}
