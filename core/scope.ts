import { ofKind, type Manifest } from './manifest.js';

const CLUSTER_SCOPED_KINDS = [
  'APIService',
  'CSIDriver',
  'ClusterIssuer',
  'ClusterRole',
  'ClusterRoleBinding',
  'CustomResourceDefinition',
  'FlowSchema',
  'GatewayClass',
  'IngressClass',
  'MutatingAdmissionPolicy',
  'MutatingAdmissionPolicyBinding',
  'MutatingWebhookConfiguration',
  'Namespace',
  'PersistentVolume',
  'PriorityClass',
  'PriorityLevelConfiguration',
  'RuntimeClass',
  'SecurityContextConstraints',
  'StorageClass',
  'ValidatingAdmissionPolicy',
  'ValidatingAdmissionPolicyBinding',
  'ValidatingWebhookConfiguration',
  'VolumeAttributesClass',
  'VolumeSnapshotClass',
];

/** The kinds without a namespace that we know, and those that the objects' CRDs define. */
export function clusterScopedKinds(objects: readonly Manifest[]): Set<string> {
  return new Set([
    ...CLUSTER_SCOPED_KINDS,
    ...ofKind(objects, 'CustomResourceDefinition')
      .filter(({ spec }) => spec?.scope === 'Cluster')
      .map(({ spec }) => spec.names.kind),
  ]);
}
