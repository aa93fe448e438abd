import type { Container, PodSpec, PodTemplateSpec, ResourceRequirements } from 'kubernetes-types/core/v1.js';
import { embeddedYaml } from '../../../core/embedded-yaml.js';
import { valueAt } from '../../../core/field-path.js';
import { isRecord, keyOf, ofKind, type Typed } from '../../../core/manifest.js';
import { formatQuantity, parseQuantity } from '../../../core/quantity.js';
import type { Installation } from '../../../core/settings.js';
import { ISTIOD } from '../../../releases/third-parties/istio.js';
import { refTo } from '../../kube/resources.js';
import { takesSidecar } from '../../addons/istio/istiod.js';
import { SIDECAR, type Workload } from '../../kube/pods.js';

/** Cores and bytes. */
export interface Amount {
  readonly cpu: number;
  readonly memory: number;
}

export const NOTHING: Amount = { cpu: 0, memory: 0 };

export function plus(left: Amount, right: Amount, times = 1): Amount {
  return { cpu: left.cpu + right.cpu * times, memory: left.memory + right.memory * times };
}

// Sums of decimal fractions are not exact.
const CPU_TOLERANCE = 1e-6;

export function fits(amount: Amount, room: Amount): boolean {
  return amount.cpu <= room.cpu + CPU_TOLERANCE && amount.memory <= room.memory;
}

export function formatAmount({ cpu, memory }: Amount): string {
  const mebibytes = Math.round(memory / 2 ** 20) * 2 ** 20;
  return `${formatQuantity('cpu', cpu + CPU_TOLERANCE)} CPU and ${formatQuantity('memory', mebibytes)} of memory`;
}

/** What the scheduler counts for a pod: its containers together, or its largest init container. */
export function requestsOf(spec: PodSpec | undefined): Amount {
  const total = (resource: keyof Amount): number => {
    const of = ({ resources }: Container): number =>
      parseQuantity(resources?.requests?.[resource] ?? resources?.limits?.[resource] ?? 0);
    const inits = spec?.initContainers ?? [];
    const running = [...(spec?.containers ?? []), ...inits.filter((init) => init.restartPolicy === 'Always')];
    return Math.max(
      running.reduce((sum, container) => sum + of(container), 0),
      ...inits.map(of),
    );
  };
  return { cpu: total('cpu'), memory: total('memory') };
}

export interface PlannedWorkload {
  readonly workload: Workload;
  /** Absent for a DaemonSet. */
  readonly replicas?: number;
  /** Of one pod, with its sidecar. */
  readonly requests: Amount;
}

export function plannedWorkloads(installation: Installation): PlannedWorkload[] {
  const { objects, settings } = installation;
  const minimums = new Map(
    ofKind(objects, 'HorizontalPodAutoscaler').map(({ metadata, spec }) => [
      `apps/Deployment/${metadata.namespace}/${spec?.scaleTargetRef.name}`,
      spec?.minReplicas ?? 1,
    ]),
  );
  const requests = ({ metadata, spec }: Workload): Amount => {
    const isInjected = settings.istio?.sidecarInjection && metadata.namespace === settings.namespace;
    const sidecars = isInjected && spec && takesSidecar(spec.template) ? [sidecarOf(installation)] : [];
    return plus(requestsOf(spec?.template.spec), requestsOf({ containers: sidecars }));
  };
  return [
    ...[...ofKind(objects, 'Deployment'), ...istioctlDeployments(installation)].map((workload) => ({
      workload,
      replicas: minimums.get(keyOf(workload)) ?? workload.spec?.replicas ?? 1,
      requests: requests(workload),
    })),
    ...ofKind(objects, 'DaemonSet').map((workload) => ({ workload, requests: requests(workload) })),
  ];
}

const PROXY_RESOURCES = { requests: { cpu: '100m', memory: '128Mi' }, limits: { cpu: '2', memory: '1Gi' } };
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
function istioctlDeployments({ istioOperator, settings: { istio } }: Installation): Typed<'Deployment'>[] {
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
  ];
}
