import { isKind, keyOf, nameOf, type Manifest } from '../../../core/manifest.js';
import {
  COMPONENT_LABEL,
  componentOf,
  isThirdParty,
  MANAGED_BY_LABEL,
  PHASE_LABEL,
} from '../../../core/markers.js';
import type { Cluster } from '../../kube/cluster.js';
import { deleteObjects, getObjects, namespaceContents, removeLabels } from '../../kube/objects.js';
import { isOurApply, ownersOf } from '../../state/fields/owners.js';
import type { Removal } from './types.js';

const MARKERS = [MANAGED_BY_LABEL, COMPONENT_LABEL, PHASE_LABEL];

/** What Kubernetes, OpenShift and the software that we install put in a namespace by themselves, as `Kind/name`. */
const LEFT_BY_CONTROLLERS = [
  /^(Endpoints|EndpointSlice|Lease)\//,
  /^ServiceAccount\/(default|builder|deployer)$/,
  /^RoleBinding\/system:(deployers|image-builders|image-pullers)$/,
  /^ConfigMap\/(kube-root-ca\.crt|openshift-service-ca\.crt|istio-ca-(root-cert|crl)|istio-.*(leader|election).*)$/,
  /^Secret\/(istio-ca-secret|contourcert|envoycert|cert-manager-webhook-ca|.*-(token|dockercfg)-\w{5})$/,
  /^Service\/autoscaler-bucket-\d\d-of-\d\d$/,
];

export function release(object: Manifest, reason: string): Removal {
  return { object, action: 'release', reason, fields: [], conflicts: [] };
}

/** Deletes live objects of ours, except a namespace that holds anything else: that is released. */
export async function planDeletions(cluster: Cluster, objects: readonly Manifest[]): Promise<Removal[]> {
  const going = new Set(objects.map(keyOf));
  const isForeign = (object: Manifest): boolean =>
    !going.has(keyOf(object)) &&
    !object.metadata.deletionTimestamp &&
    !object.metadata.ownerReferences?.length &&
    !LEFT_BY_CONTROLLERS.some((pattern) => pattern.test(`${object.kind}/${object.metadata.name}`));
  return Promise.all(
    objects.map(async (object): Promise<Removal> => {
      const contents = isKind(object, 'Namespace')
        ? await namespaceContents(cluster, object.metadata.name)
        : [];
      const foreign = contents.find(isForeign);
      if (foreign) return release(object, `it holds ${nameOf(foreign)}`);
      return { object, action: 'prune', fields: [], conflicts: [] };
    }),
  );
}

/** Carries out removals, namespaces last. It is safe to repeat, and returns what it did. */
export async function remove(cluster: Cluster, removals: readonly Removal[]): Promise<Removal[]> {
  const live = await getObjects(
    cluster,
    removals.map(({ object }) => object),
  );
  const present = removals.filter(
    ({ object }) => live.get(keyOf(object))?.metadata.uid === object.metadata.uid,
  );
  const doomed = present.filter(({ action }) => action === 'prune').map(({ object }) => object);
  // A namespace is looked at again, because the plan may be minutes old.
  const done = [
    ...(await planDeletions(cluster, doomed)),
    ...present.filter(({ action }) => action === 'release'),
  ];
  const objectsTo = (wanted: Removal['action'], areNamespaces: boolean): Manifest[] =>
    done
      .filter(({ action, object }) => action === wanted && isKind(object, 'Namespace') === areNamespaces)
      .map(({ object }) => object);

  await deleteObjects(cluster, [...objectsTo('prune', false), ...objectsTo('prune', true)]);
  const marked = objectsTo('release', false).filter(({ metadata }) => metadata.labels?.[COMPONENT_LABEL]);
  await removeLabels(cluster, marked, MARKERS);
  for (const namespace of objectsTo('release', true))
    await removeLabels(cluster, [namespace], ourLabels(namespace));
  return done;
}

/** The labels that only we have set. Another project's namespace keeps those that its own manifest gave it. */
function ourLabels(namespace: Manifest): string[] {
  const labels = Object.keys(namespace.metadata.labels ?? {}).filter((label) => {
    const owners = ownersOf(namespace, ['metadata', 'labels', label]);
    return owners.length > 0 && owners.every(isOurApply);
  });
  return [...new Set([...MARKERS, ...(isThirdParty(componentOf(namespace)) ? [] : labels)])];
}
