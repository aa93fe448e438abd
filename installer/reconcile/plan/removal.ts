import { isKind, keyOf, nameOf, type Manifest } from '../../../core/manifest.js';
import { THIRD_PARTIES } from '../../../releases/third-parties/index.js';
import type { Lookups, Removal } from './types.js';

/** What Kubernetes, OpenShift and the software that we install put in a namespace by themselves, as `Kind/name`. */
const LEFT_BY_CONTROLLERS = [
  /^(Endpoints|EndpointSlice|Lease)\//,
  /^ServiceAccount\/(default|builder|deployer)$/,
  /^RoleBinding\/system:(deployers|image-builders|image-pullers)$/,
  /^ConfigMap\/(kube-root-ca\.crt|openshift-service-ca\.crt)$/,
  /^Secret\/.*-(token|dockercfg)-\w{5}$/,
  /^Service\/autoscaler-bucket-\d\d-of-\d\d$/,
  ...THIRD_PARTIES.map(({ generated }) => generated),
];

export function disown(object: Manifest, reason: string): Removal {
  return { object, action: 'release', reason, fields: [], conflicts: [] };
}

/** Deletes live objects of ours, except a namespace that holds anything else: that is released. */
export async function planDeletions(objects: readonly Manifest[], lookups: Lookups): Promise<Removal[]> {
  const going = new Set(objects.map(keyOf));
  const isForeign = (object: Manifest): boolean =>
    !going.has(keyOf(object)) &&
    !object.metadata.deletionTimestamp &&
    !object.metadata.ownerReferences?.length &&
    !LEFT_BY_CONTROLLERS.some((pattern) => pattern.test(`${object.kind}/${object.metadata.name}`));
  return Promise.all(
    objects.map(async (object): Promise<Removal> => {
      const contents = isKind(object, 'Namespace')
        ? await lookups.namespaceContents(object.metadata.name)
        : [];
      const foreign = contents.find(isForeign);
      if (foreign) return disown(object, `it holds ${nameOf(foreign)}`);
      return { object, action: 'prune', fields: [], conflicts: [] };
    }),
  );
}
