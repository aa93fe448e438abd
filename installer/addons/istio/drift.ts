import { valueAt } from '../../../core/field-path.js';
import { isWebhookConfiguration, keyOf, type Manifest, type ObjectRef } from '../../../core/manifest.js';
import type { IstioSettings } from '../../../core/settings.js';
import {
  ISTIO_MANAGER,
  ISTIO_NAMESPACE,
  ISTIO_TAG_MANAGERS,
  TAG_LABEL,
} from '../../../releases/third-parties/istio.js';
import { atLeast } from '../../../releases/version.js';
import { conflictsIn } from '../../engine/diff.js';
import { changedFields, type FieldChange } from '../../engine/fields/compare.js';
import { fieldsOf, isUs, type Owner } from '../../engine/fields/owners.js';
import { predictApply } from '../../engine/fields/predict.js';
import { wholeChange, type Difference } from '../../engine/types.js';
import { withoutControllersFields } from '../../knative/live-values.js';
import { isController, isInstaller } from '../../knative/managers.js';
import { refTo } from '../../kube/resources.js';
import { webhooksOf } from '../../kube/webhooks.js';

/**
 * `install` does more than apply what `generate` prints: it adds labels, adapts to the cluster and rewires the injector.
 * So while the IstioOperator is the one installed, only what a person changed or removed counts as a difference.
 */
export function differenceOf(
  object: Manifest,
  live: Manifest | undefined,
  all: readonly Manifest[],
  isRecorded: boolean,
): Difference {
  if (!live) return wholeChange(object, 'create');
  const isPerson = (owner: Owner): boolean =>
    !isController(owner) &&
    !isUs(owner) &&
    !isInstaller(owner) &&
    !ISTIO_TAG_MANAGERS.includes(owner.manager ?? '');
  const dropped = fieldsOf(live, ({ manager }) => manager === ISTIO_MANAGER);
  const after = predictApply(live, withoutControllersFields(object, live, all), (owner) => !isPerson(owner), {
    dropped,
    isApplied: true,
  });
  const isYielded = ({ path, after: value }: FieldChange): boolean =>
    value === undefined && valueAt(object, path) !== undefined;
  const changes = changedFields(live, after).filter(
    (change) => !isYielded(change) && !isInstallersOwn(live, change),
  );
  const conflicts = conflictsIn(live, changes, isPerson);
  const isEdited = ({ path, before }: FieldChange): boolean =>
    conflicts.some((conflict) => conflict.path === path) || (before === undefined && path[0] !== 'metadata');
  const fields = isRecorded ? changes.filter(isEdited) : changes;
  return { object, action: fields.length > 0 ? 'update' : 'none', fields, conflicts };
}

function isInstallersOwn(live: Manifest, { path }: FieldChange): boolean {
  const [field, , name] = path;
  if (field === 'metadata')
    return typeof name === 'string' && /operator\.istio\.io\/|^istio\.io\/rev$/.test(name);
  const isSelector = name === 'namespaceSelector' || name === 'objectSelector';
  return isWebhookConfiguration(live) && isSelector && !live.metadata.labels?.[TAG_LABEL];
}

/** What `install` adds for the tag `default`, and `generate` does not print, with what is lost without each. */
export function tagObjects({ namespace, version }: IstioSettings): { ref: ObjectRef; loss: string }[] {
  const suffix = namespace === ISTIO_NAMESPACE ? '' : `-${namespace}`;
  const service = refTo('Service', { name: 'istiod-revision-tag-default', namespace });
  return [
    {
      ref: refTo('MutatingWebhookConfiguration', { name: `istio-revision-tag-default${suffix}` }),
      loss: 'no pod gets a sidecar without it',
    },
    {
      ref: refTo('ValidatingWebhookConfiguration', { name: 'istiod-default-validator' }),
      loss: "Istio's objects go unchecked without it",
    },
    ...(atLeast(version, '1.28') ? [{ ref: service, loss: 'the tag leads to no istiod without it' }] : []),
  ];
}

/** `install` turns the injector that `generate` prints off, and gives its webhooks to the tag. */
export function tagDifferences(
  istio: IstioSettings,
  generated: readonly Manifest[],
  live: ReadonlyMap<string, Manifest>,
): Difference[] {
  const injector = generated.find((object) => isDeactivated(live.get(keyOf(object))));
  if (!injector) return [];
  return tagObjects(istio).flatMap(({ ref, loss }) => {
    const found = live.get(keyOf(ref));
    if (!found) return wholeChange(ref, 'create', loss);
    if (ref.kind !== injector.kind) return [];
    const difference = differenceOf({ ...injector, metadata: ref.metadata }, found, generated, true);
    return difference.conflicts.length > 0 ? difference : [];
  });
}

function isDeactivated(object: Manifest | undefined): boolean {
  return (object ? webhooksOf(object) : []).some(
    ({ objectSelector }) => objectSelector?.matchLabels?.['istio.io/deactivated'],
  );
}
