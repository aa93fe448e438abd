import type { ResolvedSettings } from '../../../core/settings.js';
import { istioFor } from '../../../releases/index.js';
import { knFor, type Platform, type Tool } from './assets.js';
import type { ToolName } from './names.js';

/** The tools that match `plan`, with the istioctl of each step on the way to it. With no names, those that it uses. */
export function toolsFor(
  names: readonly ToolName[],
  settings: ResolvedSettings,
  onTheWay: readonly ResolvedSettings[],
  platform: Platform,
): Tool[] {
  const versions: Record<ToolName, string[]> = {
    istioctl: [...onTheWay, settings].map(({ istio, version }) => istio?.version ?? istioFor(version)),
    kn: [knFor(settings.version)],
  };
  const used: ToolName[] = settings.istio?.install === 'istioctl' ? ['istioctl', 'kn'] : ['kn'];
  return [...new Set(names.length > 0 ? names : used)].flatMap((name) =>
    [...new Set(versions[name])].map((version) => ({ name, version, ...platform })),
  );
}
