import { holdsData, keepAnnotationOf } from '../../core/keep.js';

test.each([
  ['v1', 'PersistentVolumeClaim', true],
  ['v1', 'PersistentVolume', true],
  ['snapshot.storage.k8s.io/v1', 'VolumeSnapshot', true],
  ['snapshot.storage.k8s.io/v1', 'VolumeSnapshotContent', true],
  ['groupsnapshot.storage.k8s.io/v1beta1', 'VolumeGroupSnapshot', true],
  ['objectbucket.io/v1alpha1', 'ObjectBucketClaim', true],
  ['snapshot.storage.k8s.io/v1', 'VolumeSnapshotClass', false],
  ['source.toolkit.fluxcd.io/v1', 'Bucket', false],
  ['v1', 'ConfigMap', false],
])('%s %s holds data: %s', (apiVersion, kind, expected) => {
  expect(holdsData({ apiVersion, kind })).toBe(expected);
});

const marked = (field, key, value) =>
  keepAnnotationOf({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a', [field]: { [key]: value } } });

test.each([
  ['annotations', 'helm.sh/resource-policy', 'keep'],
  ['annotations', 'helm.sh/resource-policy', ' Keep'],
  ['annotations', 'kustomize.toolkit.fluxcd.io/prune', 'disabled'],
  ['labels', 'kustomize.toolkit.fluxcd.io/prune', 'Disabled'],
  ['annotations', 'argocd.argoproj.io/sync-options', 'Prune=false'],
  ['annotations', 'argocd.argoproj.io/sync-options', 'Replace=true, Delete=false'],
  ['annotations', 'argocd.argoproj.io/sync-options', 'Prune=confirm'],
])('%s with %s: %s keep an object', (field, key, value) => {
  expect(marked(field, key, value)).toBe(`${key}: ${value}`);
});

test.each([
  ['annotations', 'helm.sh/resource-policy', 'delete'],
  ['labels', 'helm.sh/resource-policy', 'keep'],
  ['annotations', 'kustomize.toolkit.fluxcd.io/prune', 'enabled'],
  ['annotations', 'argocd.argoproj.io/sync-options', 'Force=true,PruneLast=false'],
])('%s with %s: %s do not', (field, key, value) => {
  expect(marked(field, key, value)).toBeUndefined();
});
