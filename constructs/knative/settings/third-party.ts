import type { EventingManifestSource, KnativeConfig, ManifestSource } from '../../../config/types.js';
import { valueAt } from '../../../core/field-path.js';
import { isRecord } from '../../../core/manifest.js';
import { isDependency } from '../../../core/markers.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { THIRD_PARTIES, type ThirdParty } from '../../../releases/third-parties/index.js';

/** Where a file of a manifest comes from. `file` is what `{file}` stands for. */
export interface ManifestFile extends ManifestSource {
  readonly file?: string;
}

type Source = ManifestSource | EventingManifestSource;

/** A manifest that an install needs. */
export interface NeededManifest extends Pick<ThirdParty, 'name' | 'prop' | 'workloads'> {
  /** What `{version}` stands for. */
  readonly release: string;
  /** One, unless its descriptor names several. */
  readonly files: readonly ManifestFile[];
  readonly path: KeyPath;
}

export function neededManifests(config: KnativeConfig, settings: ResolvedSettings): NeededManifest[] {
  return THIRD_PARTIES.filter((party) => party.settingsIn(settings)?.install === 'manifest').map((party) => {
    const { name, prop, workloads, configKey: path } = party;
    const { version: configured, manifest: { source, sha256 } = {} } = sectionOf(config, party);
    const versions = { serving: settings.version, ingress: settings.ingress.version, configured };
    const files = (party.manifestFiles?.(settings) ?? [undefined]).map((file) => ({
      file,
      source,
      sha256: typeof sha256 === 'object' ? sha256[file ?? ''] : sha256,
    }));
    return { name, prop, workloads, path, files, release: party.manifestRelease(versions) };
  });
}

export function manifestNotGiven({ name, prop, path }: NeededManifest): Problem {
  return {
    path,
    message: `${name} is to come from its manifest, which constructs cannot read`,
    remedy: `pass its objects in thirdParty.${prop} or through readManifest${isDependency(name) ? ', or set install to "existing"' : ''}`,
  };
}

export function sectionOf(
  config: KnativeConfig,
  { configKey }: ThirdParty,
): { readonly version?: string; readonly manifest?: Source } {
  const section = valueAt(config, configKey);
  return isRecord(section) ? section : {};
}
