import type { KnativeConfig } from '../../../config/types.js';
import type { Problem } from '../../../core/problem.js';
import { EVERY_WORKLOAD, LONG_RUNNING_KEYS } from '../../base/workloads/settings.js';

/** What is wrong whatever the workload's defaults are. The rest shows when the settings are applied. */
export function* workloadProblems({ workloads = {} }: KnativeConfig): Iterable<Problem> {
  for (const key of [...LONG_RUNNING_KEYS, 'hostNetwork'] as const) {
    if (workloads[EVERY_WORKLOAD]?.[key] === undefined) continue;
    yield {
      path: ['workloads', EVERY_WORKLOAD, key],
      message: `no one value of ${key} suits every Deployment, DaemonSet and Job`,
      remedy: `set it under a workload's name${key === 'replicas' ? ', or use highAvailability' : ''}`,
    };
  }
  for (const [name, { disruptionBudget, probes, env = {} }] of Object.entries(workloads)) {
    for (const [variable, value] of Object.entries(env)) {
      if (typeof value === 'string' || Object.values(value).filter(Boolean).length === 1) continue;
      yield {
        path: ['workloads', name, 'env', variable],
        message: 'a variable takes text, or exactly one reference',
        remedy: 'give one of secretKeyRef, configMapKeyRef, fieldRef and resourceFieldRef',
      };
    }
    if (disruptionBudget?.minAvailable !== undefined && disruptionBudget.maxUnavailable !== undefined) {
      yield {
        path: ['workloads', name, 'disruptionBudget'],
        message: 'the API server refuses a budget with both minAvailable and maxUnavailable',
        remedy: 'keep one; "maxUnavailable: 1" lets a node drain at any size',
      };
    }
    for (const kind of (['liveness', 'startup'] as const).filter(
      (probe) => (probes?.[probe]?.successThreshold ?? 1) !== 1,
    )) {
      yield {
        path: ['workloads', name, 'probes', kind, 'successThreshold'],
        message: `Kubernetes allows only 1 on a ${kind} probe`,
        remedy: 'remove this key',
      };
    }
  }
}

export function* patchProblems({ patches = [] }: KnativeConfig): Iterable<Problem> {
  for (const [index, { target, jsonPatch, merge, delete: deletes }] of patches.entries()) {
    if (deletes && (jsonPatch || merge)) {
      yield {
        path: ['patches', index],
        message: 'a patch that deletes takes no jsonPatch or merge',
        remedy: 'keep one of them',
      };
    } else if (deletes && target.kind.toLowerCase() === 'istiooperator') {
      yield {
        path: ['patches', index, 'delete'],
        message: 'istioctl needs its IstioOperator',
        remedy: 'to install no Istio, set ingress.istio.install to existing',
      };
    } else if (!deletes && Boolean(jsonPatch) === Boolean(merge)) {
      yield {
        path: ['patches', index],
        message: 'a patch takes either jsonPatch or merge',
        remedy: 'give exactly one; write two patches for both',
      };
    }
  }
}
