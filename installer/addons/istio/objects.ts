import pMap from 'p-map';
import { isKind, keyOf, type Manifest } from '../../../core/manifest.js';
import { COMPONENT_LABEL, MANAGER } from '../../../core/markers.js';
import { ISTIO, ISTIOD } from '../../../releases/third-parties/istio.js';
import type { Cluster } from '../../kube/cluster.js';
import { RESOURCES } from '../../kube/resources.js';
import { listIstiods } from './istiod.js';
import { storedResources } from '../../kube/served.js';
import { listWebhookConfigurations, servicesOf } from '../../kube/webhooks.js';

/** Up to Istio 1.22, istioctl stores the IstioOperator under this name. */
const STORED_OPERATOR = `installed-state-${MANAGER}`;

/** istioctl labels what it installs with the name of the IstioOperator. */
const OURS = {
  labelSelector: `install.operator.istio.io/owning-resource in (${MANAGER},${STORED_OPERATOR})`,
};

const OUR_OPERATOR = { fieldSelector: `metadata.name=${STORED_OPERATOR}` };

export const KINDS = [
  'CustomResourceDefinition',
  'MutatingWebhookConfiguration',
  'ValidatingWebhookConfiguration',
  'Deployment',
  'DaemonSet',
  'Service',
  'ConfigMap',
  'ServiceAccount',
  'Role',
  'RoleBinding',
  'ClusterRole',
  'ClusterRoleBinding',
  'HorizontalPodAutoscaler',
  'PodDisruptionBudget',
  'NetworkPolicy',
] as const;

const QUOTAS = { apiVersion: 'v1', kind: 'ResourceQuota', plural: 'resourcequotas' };

/** Admission policies, and the network that the CNI plugin has under Multus, as on OpenShift. */
const GROUPS = ['admissionregistration.k8s.io', 'k8s.cni.cncf.io'];

/**
 * What istioctl installed for us, each given the component label that it would have from Istio's manifest. We delete
 * these ourselves: `istioctl uninstall` leaves some, and takes whatever else has the default revision.
 */
export async function listIstioctlObjects(
  cluster: Cluster,
  namespace: string | undefined,
): Promise<Manifest[]> {
  const served = await storedResources(
    cluster,
    (group) => GROUPS.includes(group) || group.endsWith(`.${ISTIO.apiDomain}`),
  );
  const lists = await pMap(
    [...KINDS.map((kind) => RESOURCES[kind]), QUOTAS, ...served],
    (resource) => cluster.list(resource, resource.kind === 'IstioOperator' ? OUR_OPERATOR : OURS),
    { concurrency: 8 },
  );
  const labelled = new Map(lists.flat().map((object) => [keyOf(object), object]));
  const others = (await listIstiods(cluster)).filter((istiod) => !labelled.has(keyOf(istiod)));
  const isTakenOver = others.some(
    ({ metadata }) => metadata.name === ISTIOD && metadata.namespace === namespace,
  );
  // The webhooks of the default tag have no such label.
  const webhooks = (isTakenOver ? [] : await listWebhookConfigurations(cluster)).filter(
    (configuration) =>
      !labelled.has(keyOf(configuration)) &&
      servicesOf(configuration).some(
        ({ metadata }) => metadata.name === ISTIOD && metadata.namespace === namespace,
      ),
  );
  return [...labelled.values(), ...webhooks]
    .filter((object) => others.length === 0 || !isKind(object, 'CustomResourceDefinition'))
    .map((object) => ({
      ...object,
      metadata: { ...object.metadata, labels: { ...object.metadata.labels, [COMPONENT_LABEL]: ISTIO.name } },
    }));
}
