import { keyOf, type Manifest, type ObjectRef } from '../../../core/manifest.js';
import type { IstioSettings } from '../../../core/settings.js';
import type { Cluster } from '../../kube/cluster.js';
import { changedFields, digestOf, type FieldChange } from '../../state/fields/compare.js';
import { fieldsOf, isHandEdit, type Owner } from '../../state/fields/owners.js';
import { valueAt } from '../../../core/field-path.js';
import { predictApply } from '../../state/fields/predict.js';
import type { Inventory } from '../../state/inventory.js';
import type { Istioctl } from '../../state/istioctl.js';
import { isWebhookConfiguration } from '../../state/webhooks.js';
import { rolloutProblem } from '../wait/rollout.js';
import { yieldToControllers } from './live-values.js';
import { conflictsIn } from './objects.js';
import type { Difference, IstioChange } from './types.js';

/** What must be there, and rolled out, after `istioctl install`. */
export function istioEssentials({ namespace, gateway }: IstioSettings): ObjectRef[] {
  return ['istiod', gateway.service].flatMap((name) => [
    { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name, namespace } },
    { apiVersion: 'v1', kind: 'Service', metadata: { name, namespace } },
  ]);
}

/** Compares the cluster with the output of `istioctl manifest generate`. */
export async function planIstio(
  cluster: Cluster,
  istioctl: Istioctl,
  { istio, operator }: { istio: IstioSettings; operator: Manifest },
  inventory: Inventory | undefined,
): Promise<IstioChange> {
  const digest = digestOf(operator);
  const isRecorded = inventory?.istioctl?.digest === digest;
  const generated = await istioctl.generate(operator);
  const essentials = istioEssentials(istio);
  const live = await cluster.getAll([...generated, ...essentials]);
  const differences = generated
    .map((object) => differenceOf(object, live.get(keyOf(object)), generated, isRecorded))
    .filter(({ action }) => action !== 'none');
  const isComplete = essentials.every((ref) => live.has(keyOf(ref)));
  if (differences.length === 0 && !(isRecorded && isComplete)) {
    const action = isComplete ? 'update' : 'create';
    differences.push({
      object: operator,
      action,
      fields: [],
      conflicts: [],
      reason: 'it has not been installed as it is now',
    });
  }
  const isHealthy = essentials.every((ref) => !rolloutProblem(live.get(keyOf(ref))));
  return {
    binary: istioctl.path,
    operator,
    digest,
    differences,
    needsInstall: differences.length > 0 || !isHealthy,
  };
}

/**
 * `install` does more than apply what `generate` prints: it adds labels, adapts to the cluster and rewires the injector.
 * So while the IstioOperator is the one installed, only a person's edit counts as a difference.
 */
function differenceOf(
  object: Manifest,
  live: Manifest | undefined,
  all: readonly Manifest[],
  isRecorded: boolean,
): Difference {
  if (!live) return { object, action: 'create', fields: [], conflicts: [] };
  const isInstaller = (owner: Owner): boolean => !isHandEdit(owner);
  const released = fieldsOf(live, ({ manager }) => manager === 'istio-operator');
  const after = predictApply(live, yieldToControllers(object, live, all), isInstaller, released);
  const isYielded = ({ path, after: value }: FieldChange): boolean =>
    value === undefined && valueAt(object, path) !== undefined;
  const changes = changedFields(live, after).filter(
    (change) => !isYielded(change) && !isInstallersOwn(live, change),
  );
  const conflicts = conflictsIn(live, changes, isHandEdit);
  const fields = isRecorded ? conflicts.map(({ managers, ...change }) => change) : changes;
  return { object, action: fields.length > 0 ? 'update' : 'none', fields, conflicts };
}

function isInstallersOwn(live: Manifest, { path }: FieldChange): boolean {
  const [field, , name] = path;
  if (field === 'metadata')
    return typeof name === 'string' && /operator\.istio\.io\/|^istio\.io\/rev$/.test(name);
  return isWebhookConfiguration(live) && (name === 'namespaceSelector' || name === 'objectSelector');
}
