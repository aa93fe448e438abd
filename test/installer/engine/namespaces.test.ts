import { expect, test } from '@jest/globals';
import { foreignContents } from '../../../installer/engine/namespaces.js';
import { isGenerated } from '../../../installer/knative/patterns.js';
import { liveObject } from '../../support/survey.js';

const object = (kind: string, name: string, manager: string, { metadata = {}, ...rest }: any = {}) => {
  const apiVersion = kind === 'Lease' ? 'coordination.k8s.io/v1' : 'v1';
  return liveObject(
    { apiVersion, kind, metadata: { name, namespace: 'ns', uid: name, ...metadata }, ...rest },
    manager,
    'Update',
  );
};
const ownedBy = (...uids: string[]) => ({ metadata: { ownerReferences: uids.map((uid) => ({ uid })) } });
const tokenOf = (account: string) => ({
  type: 'kubernetes.io/service-account-token',
  metadata: { annotations: { 'kubernetes.io/service-account.name': account } },
});
const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'ns', uid: 'ns' } };
const going = [
  object('Service', 'ours', 'cdk8s-knative'),
  object('ServiceAccount', 'robot', 'cdk8s-knative'),
  namespace,
];
const KUBE = 'kube-controller-manager';

test.each<[string, string, string, object?]>([
  ['ConfigMap', 'kube-root-ca.crt', KUBE],
  ['ServiceAccount', 'default', KUBE],
  ['ServiceAccount', 'deployer', 'openshift-controller-manager'],
  ['Secret', 'default-token-x7k2p', KUBE, tokenOf('default')],
  ['Secret', 'for-robot', 'kubectl', tokenOf('robot')],
  ['Secret', 'istio-ca-secret', 'pilot-discovery'],
  ['Secret', 'envoycert', 'contour'],
  ['Endpoints', 'ours', 'anyone'],
  ['Lease', 'controller.reconciler.00-of-01', 'controller'],
  ['Endpoints', 'autoscaler-bucket-00-of-01', 'autoscaler'],
  ['Pod', 'child', KUBE, ownedBy('ours')],
  ['ConfigMap', 'leaving', 'kubectl', { metadata: { deletionTimestamp: '2026-01-01T00:00:00Z' } }],
])('the %s %s, by %s, is disposable', (...args) => {
  expect(foreignContents([object(...(args as [string, string, string]))], going, { isGenerated })).toEqual(
    [],
  );
});

test.each<[string, string, string, object?]>([
  ['Secret', 'cloudflare-token-admin', 'kubectl-create'],
  ['Secret', 'ci-dockercfg-admin', 'kubectl-create', { type: 'kubernetes.io/dockercfg' }],
  ['Secret', 'for-ci', 'kubectl-create', tokenOf('default')],
  ['Secret', 'envoycert', 'kubectl-create'],
  ['ConfigMap', 'istio-leader-notes', 'kubectl-create'],
  ['ServiceAccount', 'deployer', 'kubectl-create'],
  ['Endpoints', 'database', 'kubectl-create'],
  ['Lease', 'backup', 'controller'],
  ['Lease', 'shard-00-of-02', 'my-operator'],
  ['PersistentVolumeClaim', 'data-0', KUBE],
  ['Secret', 'of-a-cluster-scoped-owner', 'operator', ownedBy('elsewhere')],
  ['Secret', 'of-two-owners', 'operator', ownedBy('ours', 'elsewhere')],
  ['Secret', 'of-the-namespace', 'operator', ownedBy('ns')],
])('the %s %s, by %s, is not', (...args) => {
  expect(
    foreignContents([object(...(args as [string, string, string]))], going, { isGenerated }),
  ).toHaveLength(1);
});

test('owners are followed down a chain, and a circle proves nothing', () => {
  const pod = (name: string, owner: string) => object('Pod', name, KUBE, ownedBy(owner));
  const circle = [pod('x', 'y'), pod('y', 'x')];
  expect(foreignContents([pod('b', 'a'), pod('a', 'ours'), ...circle], going, { isGenerated })).toEqual(
    circle,
  );
});
