import { parseYaml } from '../../core/yaml.js';
import { TUNING_FILES, tuningFiles } from '../../synth/extras/tuning.js';
import type { KnativeConfig } from '../../config/types.js';

interface Component {
  readonly extraArgs?: Record<string, string> | { name: string; value: string }[];
}

/** The flags that kubeadm would make of the files for these profiles. */
export function tunedFlags(tuning: KnativeConfig['tuning'], kubernetes: string) {
  const version = '1.22.1';
  const files = tuningFiles(
    { version, tuning, kubernetes: { version: kubernetes } },
    { settings: { version } },
  );
  const [cluster] = parseYaml(files[TUNING_FILES.kubeadm] ?? '', TUNING_FILES.kubeadm) as Record<
    string,
    Component
  >[];
  const flags = ({ extraArgs = [] }: Component = {}) =>
    Array.isArray(extraArgs)
      ? extraArgs.map(({ name, value }) => `--${name}=${value}`)
      : Object.entries(extraArgs).map(([name, value]) => `--${name}=${value}`);
  return {
    files,
    controllerManagerFlags: flags(cluster?.controllerManager),
    schedulerFlags: flags(cluster?.scheduler),
  };
}
