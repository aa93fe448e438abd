import { Refused } from '../../../core/errors.js';
import { valueAt } from '../../../core/field-path.js';
import {
  isWebhookConfiguration,
  keyOf,
  nameOf,
  ofKind,
  type Manifest,
  type ObjectRef,
  type Typed,
} from '../../../core/manifest.js';
import type { Installation, IstioSettings } from '../../../core/settings.js';
import { minorDistance } from '../../../releases/version.js';
import type { Cluster } from '../../kube/cluster.js';
import { refTo } from '../../kube/resources.js';
import { changedFields, digestOf, type FieldChange } from '../../engine/fields/compare.js';
import { fieldsOf, isHandEdit, managersOf, type Owner } from '../../engine/fields/owners.js';
import { predictApply } from '../../engine/fields/predict.js';
import type { Inventory } from '../../knative/inventory.js';
import { isOurIstiod, istiodVersion } from './istiod.js';
import type { Istioctl } from './istioctl.js';
import { rolloutProblem } from '../../kube/pods.js';
import { yieldToControllers } from '../../knative/live-values.js';
import { conflictsIn } from '../../engine/diff.js';
import { wholeChange, type Difference, type IstioChange } from '../../engine/types.js';

type Istiod = Typed<'Deployment'>;

const USE_IT = 'Set ingress.istio.install to existing to use it as it is';

/** What must be there, and rolled out, after `istioctl install`. */
export function istioEssentials({ namespace, gateway }: IstioSettings): ObjectRef[] {
  const kinds = ['Deployment', 'Service'] as const;
  return ['istiod', gateway.service].flatMap((name) => kinds.map((kind) => refTo(kind, { name, namespace })));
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
    differences.push(wholeChange(operator, action, 'it has not been installed as it is now'));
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
  if (!live) return wholeChange(object, 'create');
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

/** Refuses to install Istio over, or beside, one that was installed another way. */
export function foreignIstio(
  { settings: { istio } }: Installation,
  istiods: readonly Istiod[],
  inventory?: Inventory,
): Refused | undefined {
  if (!istio) return undefined;
  for (const istiod of istiods) {
    const isOurs = isOurIstiod(istiod, inventory?.istioctl);
    const isSamePlace = istiod.metadata.namespace === istio.namespace && istiod.metadata.name === 'istiod';
    // In the same place, a manifest can take over what was applied by hand: --adopt decides that.
    if (!isOurs && (istio.install === 'istioctl' || !isSamePlace)) {
      return new Refused(
        `the cluster has an Istio that we did not install: ${nameOf(istiod)}`,
        `${USE_IT}, or remove it first.`,
      );
    }
    if (istiod.metadata.namespace !== istio.namespace) {
      return new Refused(
        `our Istio is in namespace ${istiod.metadata.namespace}, and the configuration says ${istio.namespace}`,
        'Istio cannot move. Restore ingress.istio.namespace, or run `cdk8s-knative uninstall` first.',
      );
    }
    const isByIstioctl =
      inventory?.istioctl ?? managersOf(istiod).some(({ manager }) => manager === 'istio-operator');
    if (istio.install === 'manifest' && isByIstioctl) {
      return new Refused(
        "istioctl installed the cluster's Istio, and a manifest over it would leave two sidecar injectors",
        `${USE_IT}, or remove that Istio first (\`cdk8s-knative uninstall\`, if it is ours).`,
      );
    }
  }
  return undefined;
}

/** Istio changes in place by one minor at most. */
export function istioJump(
  { settings: { istio }, objects }: Installation,
  istiods: readonly Istiod[],
): Refused | undefined {
  const fromManifest = ofKind(objects, 'Deployment').find(
    ({ metadata }) => metadata.labels?.app === 'istiod',
  );
  const to = fromManifest ? istiodVersion(fromManifest) : istio?.version;
  const from = istiods.map(istiodVersion).find(Boolean);
  if (!from || !to || Math.abs(minorDistance(from, to)) <= 1) return undefined;
  return new Refused(
    `the cluster runs Istio ${from}, and Istio cannot go to ${to} in place: it moves one minor at a time`,
    'Run `cdk8s-knative upgrade`, or step through each minor with ingress.istio.version.',
  );
}
