import { expect, test } from '@jest/globals';
import { installerOf } from '../../../installer/knative/installers.js';

const deployment = (metadata: object) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'a', ...metadata },
});
const HELM = { 'app.kubernetes.io/managed-by': 'Helm' };

test.each([
  ['flux', { labels: { 'kustomize.toolkit.fluxcd.io/name': 'knative' } }],
  ['argocd', { annotations: { 'argocd.argoproj.io/tracking-id': 'knative:apps/Deployment:a/a' } }],
  ['argocd', { managedFields: [{ manager: 'argocd-controller', operation: 'Apply' }] }],
  ['operator', { ownerReferences: [{ kind: 'KnativeServing' }] }],
  ['helm', { annotations: { 'meta.helm.sh/release-name': 'knative' } }],
  ['helm', { labels: { ...HELM, 'app.kubernetes.io/name': 'knative-serving' } }],
  [undefined, { labels: { ...HELM, 'app.kubernetes.io/name': 'istiod' } }],
  [undefined, { annotations: { 'argocd.argoproj.io/sync-wave': '1' } }],
])('the installer is %s for %j', (id, metadata) => {
  expect(installerOf(deployment(metadata))?.id).toBe(id);
});
