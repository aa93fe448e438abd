import { textAt } from '../../../core/embedded-yaml.js';
import { valueAt } from '../../../core/field-path.js';
import { groupOf, isKind, keyOf, podTemplateOf, typeOf, type Manifest } from '../../../core/manifest.js';
import { APPLICATION, componentOf, NAME_LABEL, REVISION_LABEL } from '../../../core/markers.js';
import { hasLabels } from '../../../core/selectors.js';
import {
  GATEWAY_TYPE,
  INGRESS_TYPE,
  type ObjectPattern,
} from '../../../releases/third-parties/descriptor.js';
import type { ThirdParty } from '../../../releases/third-parties/index.js';
import { isUs, ownersOf } from '../../engine/fields/owners.js';
import { isOurs } from '../../engine/ownership.js';
import { isMadeByKnative, matches } from '../../knative/patterns.js';
import type { Cluster } from '../../kube/cluster.js';
import { isLive } from '../../kube/pods.js';
import { listWhere, storedResources } from '../../kube/served.js';

const INGRESS_CLASS_TYPE = 'IngressClass.networking.k8s.io';
const GATEWAY_CLASS_TYPE = 'GatewayClass.gateway.networking.k8s.io';
const CLASS_TYPES = [INGRESS_TYPE, INGRESS_CLASS_TYPE, GATEWAY_TYPE, GATEWAY_CLASS_TYPE];

function isItsGroup({ apiDomain }: ThirdParty, group: string): boolean {
  return `.${group}`.endsWith(`.${apiDomain}`);
}

/** What `usersOf` needs to see, from every namespace. It rejects unless it sees all. */
export async function listPossibleUsers(cluster: Cluster, party: ThirdParty): Promise<Manifest[]> {
  const whole = party.classes ? CLASS_TYPES : [];
  const types = [...party.usedBy.flatMap((pattern) => pattern.types), ...whole];
  const groups = types.map((type) => type.split('.').slice(1).join('.'));
  const resources = await storedResources(
    cluster,
    (group) => isItsGroup(party, group) || groups.includes(group),
  );
  return listWhere(
    cluster,
    resources.filter((resource) => isItsGroup(party, groupOf(resource)) || types.includes(typeOf(resource))),
    (object) =>
      isItsGroup(party, groupOf(object)) ||
      whole.includes(typeOf(object)) ||
      party.usedBy.some((pattern) => matches(object, pattern)),
  );
}

/** Those of the objects that are someone else's, and need the software. `ours` are the objects of our install. */
export function usersOf(
  party: ThirdParty,
  objects: readonly Manifest[],
  ours: readonly Manifest[],
): Manifest[] {
  const isOthers = othersThan(ours);
  const isOfItsClass = servedBy(party, objects);
  const uses = (object: Manifest): boolean =>
    isItsGroup(party, groupOf(object)) ||
    isOfItsClass(object) ||
    party.usedBy.some((pattern) => matches(object, pattern) && !isLabelledByUs(object, pattern));
  return objects.filter(
    (object) => uses(object) && !isDerived(party, object) && !hasEnded(object) && isOthers(object),
  );
}

/** True for what was made for another object, such as a Certificate's requests. That one is the user. */
export function isDerived(party: ThirdParty, object: Manifest): boolean {
  return (
    party.generated.some((pattern) => matches(object, pattern)) ||
    (object.metadata.ownerReferences ?? []).some((owner) => isItsGroup(party, groupOf(owner)))
  );
}

/** Whether `user` names `target`, an object of one of the software's `namedKinds`. */
export function refersTo({ namedKinds = [] }: ThirdParty, user: Manifest, target: Manifest): boolean {
  const { name } = target.metadata;
  return namedKinds.some(
    ({ type, reference, annotation }) =>
      type === typeOf(target) &&
      (user.metadata.annotations?.[annotation] === name ||
        (valueAt(user, ['spec', reference, 'kind']) === target.kind &&
          valueAt(user, ['spec', reference, 'name']) === name)),
  );
}

/** Tells others' objects from ours, from their pods, and from what Knative made for its Services. */
export function othersThan(ours: readonly Manifest[]): (object: Manifest) => boolean {
  const keys = new Set(ours.map(keyOf));
  const workloads = ours.filter((object) => podTemplateOf(object));
  const isOurPod = ({ metadata: { namespace, labels = {} } }: Manifest): boolean =>
    REVISION_LABEL in labels ||
    labels[NAME_LABEL] === APPLICATION ||
    workloads.some((workload) => {
      const selector = (valueAt(workload, ['spec', 'selector', 'matchLabels']) ??
        podTemplateOf(workload)?.metadata?.labels) as Record<string, string> | undefined;
      return workload.metadata.namespace === namespace && selector && hasLabels(labels, selector);
    });
  return (object) =>
    !isMadeByKnative(object) &&
    !(isKind(object, 'Pod') && isOurPod(object)) &&
    !keys.has(keyOf(object)) &&
    // A user's namespace that we created has our labels too.
    !(componentOf(object) && isOurs(object, undefined) && !isKind(object, 'Namespace'));
}

/** A pod that was asked to stop, or has. Any other object may need its controller to clear a finalizer. */
function hasEnded(object: Manifest): boolean {
  if (isKind(object, 'Pod')) return !isLive(object);
  return object.metadata.deletionTimestamp !== undefined && isKind(object, 'Namespace');
}

/** A label that we set does not count as use, since we remove it. What we applied from a user's own chart is the user's. */
function isLabelledByUs(object: Manifest, { labels = [] }: ObjectPattern): boolean {
  const owners = labels.flatMap((label) => ownersOf(object, ['metadata', 'labels', label]));
  return (
    owners.length > 0 &&
    owners.every((owner) => isUs(owner) && (owner.operation !== 'Apply' || componentOf(object) !== undefined))
  );
}

/** Tells the Ingresses and Gateways of the software's classes. */
function servedBy({ classes }: ThirdParty, objects: readonly Manifest[]): (object: Manifest) => boolean {
  if (!classes) return () => false;
  const spec = (object: Manifest, field: string): string | undefined => textAt(object, 'spec', field);
  const isItsClass = (type: string, field: string, name: string | undefined): boolean => {
    const found = objects.find(
      (object) =>
        typeOf(object) === type &&
        (name
          ? object.metadata.name === name
          : object.metadata.annotations?.['ingressclass.kubernetes.io/is-default-class'] === 'true'),
    );
    return classes.name.test(name ?? '') || (!!found && classes.controller.test(spec(found, field) ?? ''));
  };
  return (object) => {
    if (typeOf(object) === GATEWAY_TYPE)
      return isItsClass(GATEWAY_CLASS_TYPE, 'controllerName', spec(object, 'gatewayClassName'));
    const name =
      object.metadata.annotations?.['kubernetes.io/ingress.class'] ?? spec(object, 'ingressClassName');
    return typeOf(object) === INGRESS_TYPE && isItsClass(INGRESS_CLASS_TYPE, 'controller', name);
  };
}
