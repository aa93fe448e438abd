import type { KnativeConfig } from '../../config/types.js';
import { TUNING_RISKS, type TuningProfile } from '../../constructs/serving/core/tuning.js';
import type { Files } from '../../core/manifest.js';
import type { ResolvedSettings } from '../../core/settings.js';
import { toYaml } from '../../core/yaml.js';
import { minimumKubernetes } from '../../releases/index.js';
import { atLeast, minorOf } from '../../releases/version.js';

export const TUNING_FILES = {
  // kubeadm finds a patch's target and type in its name.
  kubelet: 'extras/tuning/kubeletconfiguration+merge.yaml',
  kubeadm: 'extras/tuning/kubeadm.yaml',
} as const;

/** Settings for the cluster's own components. They are never applied. */
export function tuningFiles(
  config: KnativeConfig,
  { settings: { version: release } }: { readonly settings: Pick<ResolvedSettings, 'version'> },
): Files {
  const { tuning = [], kubernetes: { version, minVersion } = {} } = config;
  if (tuning.length === 0) return {};
  const kubernetes = minorOf(version ?? minVersion ?? minimumKubernetes(release));
  const settings = tuningSettings(tuning, kubernetes);
  const risks = [...new Set(tuning)].sort().map((profile) => `Risk: ${TUNING_RISKS[profile]}`);
  const file = (use: string, content: object): string =>
    [use, ...risks].map((line) => `# ${line}\n`).join('') + toYaml(content);
  return {
    [TUNING_FILES.kubelet]: file(
      "Merge into each kubelet's configuration, or give this folder to kubeadm's --patches.",
      {
        apiVersion: 'kubelet.config.k8s.io/v1beta1',
        kind: 'KubeletConfiguration',
        ...settings.kubelet,
      },
    ),
    [TUNING_FILES.kubeadm]: file(
      `Merge into your ClusterConfiguration. The flags are for Kubernetes ${kubernetes}: synthesize again for another.`,
      clusterConfiguration(settings, kubernetes),
    ),
  };
}

function clusterConfiguration({ controllerManager, scheduler }: TuningSettings, kubernetes: string): object {
  const takesList = atLeast(kubernetes, '1.31');
  const component = (flags: Flags): object | undefined => {
    const entries = Object.entries(flags).map(([name, value]) => ({ name, value }));
    return entries.length > 0 ? { extraArgs: takesList ? entries : flags } : undefined;
  };
  return {
    apiVersion: `kubeadm.k8s.io/${takesList ? 'v1beta4' : 'v1beta3'}`,
    kind: 'ClusterConfiguration',
    controllerManager: component(controllerManager),
    scheduler: component(scheduler),
  };
}

export type Flags = Readonly<Record<string, string>>;

export interface TuningSettings {
  readonly kubelet: Readonly<Record<string, string | number>>;
  readonly controllerManager: Flags;
  readonly scheduler: Flags;
}

const FAST_CLIENT = { 'kube-api-qps': '500', 'kube-api-burst': '1000' };

/** What the profiles set together, with only the flags that this Kubernetes has. */
function tuningSettings(profiles: readonly TuningProfile[], kubernetes: string): TuningSettings {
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
