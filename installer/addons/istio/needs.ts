import type { Container, PodTemplateSpec, ResourceRequirements } from 'kubernetes-types/core/v1.js';
import { embeddedYaml } from '../../../core/embedded-yaml.js';
import { valueAt } from '../../../core/field-path.js';
import { isRecord, ofKind, type Typed } from '../../../core/manifest.js';
import type { Installation } from '../../../core/settings.js';
import { ISTIOD } from '../../../releases/third-parties/istio.js';
import { SIDECAR, type Workload } from '../../kube/pods.js';
import { refTo } from '../../kube/resources.js';
import { optional, rightsOn, type Right } from '../../kube/rights.js';
import { KINDS } from './objects.js';

const PROXY_RESOURCES = { requests: { cpu: '100m', memory: '128Mi' }, limits: { cpu: '2', memory: '1Gi' } };
const CNI_AGENT = refTo('DaemonSet', { name: 'istio-cni-node', namespace: 'kube-system' });
const ISTIOD_RESOURCES = { requests: { cpu: '500m', memory: '2Gi' } };

/** Istio's sidecar, with the resources that this install gives it. */
export function sidecarOf({ objects, istioOperator }: Installation): Container {
  const values =
    valueAt(istioOperator, ['spec', 'values']) ??
    embeddedYaml(
      ofKind(objects, 'ConfigMap').find(({ metadata }) => metadata.name.startsWith('istio-sidecar-injector')),
      'values',
    );
  return withResources(SIDECAR, PROXY_RESOURCES, valueAt(values, ['global', 'proxy', 'resources']));
}

function withResources(name: string, defaults: ResourceRequirements, given: unknown): Container {
  const side = (key: 'requests' | 'limits'): Record<string, string> => {
    const stated = valueAt(given, [key]);
    return { ...defaults[key], ...(isRecord(stated) ? (stated as Record<string, string>) : {}) };
  };
  return { name, resources: { requests: side('requests'), limits: side('limits') } };
}

/** What istioctl will create, as far as scheduling goes. Asking istioctl itself would take seconds. */
export function istioctlWorkloads({
  istioOperator,
  settings: { istio, platform },
}: Installation): Workload[] {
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
  return [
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

/** istioctl names its objects itself, and only when it runs. */
export function istioRights({ istioOperator, settings }: Installation): {
  toDiff: Right[];
  toApply: Right[];
} {
  if (!istioOperator) return { toDiff: [], toApply: [] };
  const ofCni = settings.platform === 'openshift' ? [NETWORKS] : [];
  const kinds = [...KINDS, 'Namespace', ENVOY_FILTERS, ...ofCni] as const;
  return {
    toDiff: rightsOn(['get'], kinds),
    toApply: [
      ...rightsOn(['create', 'patch', 'list'], kinds),
      ...optional([
        ...rightsOn(['update', 'delete', 'watch'], kinds),
        ...rightsOn(['escalate', 'bind'], ['ClusterRole', 'Role']),
      ]),
    ],
  };
}
