import type { TuningProfile } from '../../constructs/serving/core/tuning.js';
import { atLeast } from '../../releases/version.js';

export type Flags = Readonly<Record<string, string>>;

export interface TuningSettings {
  readonly kubelet: Readonly<Record<string, string | number>>;
  readonly controllerManager: Flags;
  readonly scheduler: Flags;
}

const FAST_CLIENT = { 'kube-api-qps': '500', 'kube-api-burst': '1000' };

/** What the profiles set together, with only the flags that this Kubernetes has. */
export function tuningSettings(profiles: readonly TuningProfile[], kubernetes: string): TuningSettings {
  const isFast = profiles.includes('fast-rollout');
  const isWatchful = profiles.includes('fast-node-failure');
  return {
    kubelet: {
      ...(isFast && { kubeAPIQPS: 50, kubeAPIBurst: 100 }),
      // Unless it is stated, the reports follow the update frequency, and every node writes its status every 3s.
      ...(isWatchful && { nodeStatusUpdateFrequency: '3s', nodeStatusReportFrequency: '5m' }),
    },
    controllerManager: {
      ...(isFast && { ...concurrency(kubernetes), ...FAST_CLIENT }),
      ...(isWatchful && { 'node-monitor-period': '2s', 'node-monitor-grace-period': '20s' }),
    },
    scheduler: isFast ? FAST_CLIENT : {},
  };
}

function concurrency(kubernetes: string): Flags {
  return {
    'concurrent-deployment-syncs': '50',
    'concurrent-endpoint-syncs': '50',
    'concurrent-service-endpoint-syncs': '50',
    'concurrent-replicaset-syncs': '50',
    'concurrent-namespace-syncs': '100',
    // It has done nothing since 1.31, and releases after 1.35 may refuse to start with it.
    ...(!atLeast(kubernetes, '1.36') && { 'concurrent-service-syncs': '100' }),
  };
}
