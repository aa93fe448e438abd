import { groupOf, type Manifest, type ObjectRef } from './manifest.js';

/** By API group. A claim of an object store owns its bucket, as a volume claim owns its volume. */
const DATA_KINDS = new Map<string, readonly string[]>([
  ['', ['PersistentVolumeClaim', 'PersistentVolume']],
  ['snapshot.storage.k8s.io', ['VolumeSnapshot', 'VolumeSnapshotContent']],
  ['groupsnapshot.storage.k8s.io', ['VolumeGroupSnapshot', 'VolumeGroupSnapshotContent']],
  ['objectbucket.io', ['ObjectBucketClaim', 'ObjectBucket']],
  ['objectstorage.k8s.io', ['BucketClaim', 'Bucket']],
]);

export const HELM_POLICY = 'helm.sh/resource-policy';
export const FLUX_PRUNE = 'kustomize.toolkit.fluxcd.io/prune';
export const ARGO_SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';

/** The values that stop each tool from deleting, as it reads them. Argo CD's `confirm` waits for a person. */
const KEEP_MARKS = [
  { field: 'annotations', key: HELM_POLICY, value: /^\s*keep\s*$/i },
  { field: 'annotations', key: FLUX_PRUNE, value: /^disabled$/i },
  { field: 'labels', key: FLUX_PRUNE, value: /^disabled$/i },
  { field: 'annotations', key: ARGO_SYNC_OPTIONS, value: /(^|,)\s*(Prune|Delete)=(false|confirm)\s*(,|$)/ },
] as const;

/** True for a kind whose deletion can delete stored data: claims, volumes, snapshots and their contents. */
export function holdsData(object: Pick<ObjectRef, 'apiVersion' | 'kind'>): boolean {
  return DATA_KINDS.get(groupOf(object))?.includes(object.kind) ?? false;
}

/** The annotation or label that tells Helm, Flux or Argo CD not to delete the object, as `key: value`. */
export function keepAnnotationOf({ metadata }: Manifest): string | undefined {
  for (const { field, key, value } of KEEP_MARKS) {
    const found = metadata[field]?.[key];
    if (found !== undefined && value.test(found)) return `${key}: ${found}`;
  }
  return undefined;
}
