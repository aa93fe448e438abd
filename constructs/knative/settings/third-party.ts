import type { KnativeConfig, ManifestSource } from '../../../config/types.js';
import { valueAt } from '../../../core/field-path.js';
import { isRecord } from '../../../core/manifest.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { THIRD_PARTIES, type ThirdParty } from '../../../releases/third-parties/index.js';

/** A manifest that an install needs. */
export interface NeededManifest extends Pick<ThirdParty, 'name' | 'prop' | 'workloads'> {
  /** What `{version}` stands for. */
  readonly release: string;
  readonly source: ManifestSource | undefined;
  readonly path: KeyPath;
}

export function neededManifests(config: KnativeConfig, settings: ResolvedSettings): NeededManifest[] {
  return THIRD_PARTIES.filter((party) => party.settingsIn(settings)?.install === 'manifest').map((party) => {
    const { name, prop, workloads, configKey: path } = party;
    const { version: configured, manifest: source } = sectionOf(config, party);
    const versions = { serving: settings.version, ingress: settings.ingress.version, configured };
    return { name, prop, workloads, path, source, release: party.manifestRelease(versions) };
  });
}

export function manifestNotGiven({ name, prop, path }: NeededManifest): Problem {
  return {
    path,
    message: `${name} is to come from its manifest, which constructs cannot read`,
    remedy: `pass its objects in thirdParty.${prop}, or set install to "existing"`,
  };
}

export function sectionOf(
  config: KnativeConfig,
  { configKey }: ThirdParty,
): { readonly version?: string; readonly manifest?: ManifestSource } {
  const section = valueAt(config, configKey);
  return isRecord(section) ? section : {};
}
