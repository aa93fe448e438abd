import type { WorkloadConfig } from '../../../config/types.js';
import { isKind, ofKind, type Typed } from '../../../core/manifest.js';
import { addSibling, siblingsOf, type Workload } from './workload.js';

type Autoscaler = Typed<'HorizontalPodAutoscaler'>;

/** Sets the number of pods on whichever owns it, the Deployment or its HPA. `floor` is the least, unless a count is given. */
export function scale(workload: Workload, settings: WorkloadConfig, floor = 0): void {
  const { object } = workload;
  const { replicas, autoscaling } = settings;
  if (!isKind(object, 'Deployment') || !object.spec) {
    for (const key of (['replicas', 'autoscaling'] as const).filter((name) => settings[name] !== undefined)) {
      workload.refuse(
        [key],
        `${workload.name} is a DaemonSet, with one pod on each node`,
        'remove this key; nodeSelector chooses its nodes',
      );
    }
    return;
  }
  const autoscaler = autoscalerOf(workload) ?? (autoscaling && newAutoscaler(workload, settings));
  if (autoscaler) {
    setRange(workload, autoscaler, settings, floor);
    if (autoscaling || replicas !== undefined || floor > 0) delete object.spec.replicas;
  } else if (replicas !== undefined || floor > 0) {
    object.spec.replicas = replicas ?? Math.max(floor, object.spec.replicas ?? 1);
  }
}

function autoscalerOf(workload: Workload): Autoscaler | undefined {
  return ofKind(siblingsOf(workload), 'HorizontalPodAutoscaler').find(
    ({ spec }) => spec?.scaleTargetRef.name === workload.name,
  );
}

function newAutoscaler(workload: Workload, { autoscaling }: WorkloadConfig): Autoscaler | undefined {
  if (autoscaling?.max === undefined) {
    workload.refuse(
      ['autoscaling'],
      `${workload.name} has no HPA, and a new one needs a maximum`,
      'add "max", or use "replicas"',
    );
    return undefined;
  }
  const { requests, limits } = workload.container.resources ?? {};
  if (!requests?.cpu && !limits?.cpu) {
    workload.refuse(
      ['autoscaling'],
      `an HPA scales by CPU use against the request, and ${workload.name} has none`,
      'add resources.requests.cpu',
    );
  }
  return addSibling(workload, {
    apiVersion: 'autoscaling/v2',
    kind: 'HorizontalPodAutoscaler',
    name: workload.name,
    spec: {
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: workload.name },
      minReplicas: 1,
      maxReplicas: autoscaling.max,
      metrics: [
        {
          type: 'Resource',
          resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 100 } },
        },
      ],
    },
  }) as Autoscaler;
}

function setRange(
  workload: Workload,
  { spec }: Autoscaler,
  { replicas, autoscaling }: WorkloadConfig,
  floor: number,
): void {
  if (!spec) return;
  const min = autoscaling?.min ?? replicas ?? Math.max(floor, spec.minReplicas ?? 1);
  const max = autoscaling?.max ?? Math.max(min, spec.maxReplicas);
  if (replicas === 0) {
    workload.refuse(
      ['replicas'],
      `an HPA owns the count of ${workload.name}, and cannot go to zero`,
      'write 1 or more',
    );
  } else if (replicas !== undefined && replicas !== min) {
    workload.refuse(
      ['replicas'],
      `replicas is the HPA's minimum here, but autoscaling.min says ${min}`,
      'remove one of the two',
    );
  }
  if (min > max) {
    workload.refuse(
      ['autoscaling', 'max'],
      `the maximum of ${max} is below the minimum of ${min}`,
      'raise "max", or set a lower "min"',
    );
  }
  Object.assign(spec, { minReplicas: min, maxReplicas: max });
}
