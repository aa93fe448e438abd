import type { PodTemplateSpec, ResourceRequirements } from 'kubernetes-types/core/v1.js';
import { valueAt } from '../../../core/field-path.js';
import type { Manifest, Typed } from '../../../core/manifest.js';
import type { Installation } from '../../../core/settings.js';
import { ISTIOD } from '../../../releases/third-parties/istio.js';
import type { Workload } from '../../kube/pods.js';
import { refTo, type ReadKind, type Resource } from '../../kube/resources.js';
import { optional, rightsOn } from '../../kube/rights.js';
import type { AddOn } from '../common/add-on.js';
import { KINDS } from './objects.js';
import { PROXY_RESOURCES, withResources } from './sidecar.js';

const CNI_AGENT = refTo('DaemonSet', { name: 'istio-cni-node', namespace: 'kube-system' });
const ISTIOD_RESOURCES = { requests: { cpu: '500m', memory: '2Gi' } };

/** What istioctl will create, as far as scheduling and addresses go. Asking istioctl itself would take seconds. */
export function istioctlObjects({
  istioOperator,
  settings: { istio, platform, ingress },
}: Installation): Manifest[] {
  if (!istioOperator || !istio) return [];
  const deployment = (
    name: string,
    matchLabels: Readonly<Record<string, string>>,
    defaults: ResourceRequirements,
    ...path: (string | number)[]
  ): Typed<'Deployment'> => {
    const setting = (...keys: string[]): unknown =>
      valueAt(istioOperator, ['spec', 'components', ...path, 'k8s', ...keys]);
    const spec = {
      containers: [withResources(name, defaults, setting('resources'))],
      nodeSelector: setting('nodeSelector'),
      tolerations: setting('tolerations'),
      affinity: setting('affinity'),
    } as PodTemplateSpec['spec'];
    const replicas = Number(setting('hpaSpec', 'minReplicas') ?? setting('replicaCount') ?? 1);
    const ref = refTo('Deployment', { name, namespace: istio.namespace });
    return {
      ...ref,
      spec: { replicas, selector: { matchLabels }, template: { spec } },
    } as Typed<'Deployment'>;
  };
  const { externalIPs = [], nodePorts = {} } = ingress.service ?? {};
  const ports = Object.values(nodePorts).map((nodePort) => ({ port: 80, nodePort }));
  return [
    {
      ...refTo('Service', { name: istio.gateway.service, namespace: istio.namespace }),
      spec: { externalIPs, ports },
    },
    deployment(ISTIOD, { app: ISTIOD }, ISTIOD_RESOURCES, 'pilot'),
    deployment(istio.gateway.service, istio.gateway.selector, PROXY_RESOURCES, 'ingressGateways', 0),
    ...(platform === 'openshift' ? [CNI_AGENT as Workload] : []),
  ];
}

const ENVOY_FILTERS = {
  apiVersion: 'networking.istio.io/v1alpha3',
  kind: 'EnvoyFilter',
  plural: 'envoyfilters',
};

const NETWORKS = {
  apiVersion: 'k8s.cni.cncf.io/v1',
  kind: 'NetworkAttachmentDefinition',
  plural: 'network-attachment-definitions',
};

function istioctlKinds({ istioOperator, settings }: Installation): (ReadKind | Resource)[] {
  if (!istioOperator) return [];
  return [...KINDS, 'Namespace', ENVOY_FILTERS, ...(settings.platform === 'openshift' ? [NETWORKS] : [])];
}

/** istioctl names its objects itself, and only when it runs. */
export const istioRights: AddOn['rights'] = {
  diff: (installation) => rightsOn(['get'], istioctlKinds(installation)),
  apply: (installation) => [
    ...rightsOn(['create', 'patch', 'list'], istioctlKinds(installation)),
    ...optional([
      ...rightsOn(['update', 'delete', 'watch'], istioctlKinds(installation)),
      ...rightsOn(['escalate', 'bind'], installation.istioOperator ? ['ClusterRole', 'Role'] : []),
    ]),
  ],
  doctor: () => rightsOn(['list'], ['PeerAuthentication.istio']),
};
