import type { EventingManifestSource, KnativeConfig, ManifestSource } from '../../../config/types.js';
import { valueAt } from '../../../core/field-path.js';
import { isRecord } from '../../../core/manifest.js';
import { isDependency } from '../../../core/markers.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { HPA_FILE, RELEASE_FILES, type PublishedComponent } from '../../../releases/files/index.js';
import { isKnown } from '../../../releases/index.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import {
  THIRD_PARTIES,
  type ThirdParty,
  type ThirdPartyProp,
} from '../../../releases/third-parties/index.js';
import type { ManifestRequest } from '../../base/customize/props.js';
import { filesNotGiven } from '../../base/model/from-files.js';

/** Where a file of a manifest comes from. `file` is what `{file}` stands for. */
export interface ManifestFile extends ManifestSource {
  readonly file?: string;
  /** True where `source` is that of `releaseFiles`. */
  readonly isFromReleaseFiles?: boolean;
}

type Source = ManifestSource | EventingManifestSource;

/** A manifest that an install needs: a third party's, or the files of a release that we do not know. */
export interface NeededManifest
  extends Pick<ThirdParty, 'workloads'>, Pick<ManifestRequest, 'name' | 'release'> {
  /** Only a third party has one. */
  readonly prop?: ThirdPartyProp;
  readonly files: readonly ManifestFile[];
  readonly path: KeyPath;
}

/** Of Serving and the networking layer, those whose release we do not know. */
export function unknownReleases({
  version,
  ingress,
}: ResolvedSettings): { name: PublishedComponent; release: string }[] {
  return [
    { name: 'serving' as const, release: version },
    { name: PROVIDERS[ingress.provider].component, release: ingress.version },
  ].filter(({ name, release }) => !isKnown(name, release));
}

export function neededManifests(config: KnativeConfig, settings: ResolvedSettings): NeededManifest[] {
  const fromReleaseFiles = (component: string): ManifestFile => {
    const source = config.releaseFiles?.source?.replaceAll('{component}', component);
    return source === undefined ? {} : { source, isFromReleaseFiles: true };
  };
  const own = unknownReleases(settings).map(({ name, release }) => ({
    name,
    release,
    workloads: [],
    path: name === 'serving' ? ['version'] : ['ingress', 'version'],
    files: RELEASE_FILES[name]
      .filter((file) => file !== HPA_FILE || config.extensions?.hpa)
      .map((file) => ({ file, ...fromReleaseFiles(name) })),
  }));
  const parties = THIRD_PARTIES.filter((party) => party.settingsIn(settings)?.install === 'manifest');
  const others = parties.map((party) => {
    const { name, prop, workloads, configKey: path, publisher } = party;
    const { version: configured, manifest: { source, sha256 } = {} } = sectionOf(config, party);
    const versions = { serving: settings.version, ingress: settings.ingress.version, configured };
    // Eventing has no model, so each of its releases is read from files.
    const isReleaseFile = name === 'eventing' || own.some((each) => each.name === publisher);
    const files = (party.manifestFiles?.(settings) ?? [undefined]).map((file) => ({
      file,
      ...(source === undefined && publisher && isReleaseFile ? fromReleaseFiles(publisher) : { source }),
      sha256: typeof sha256 === 'object' ? sha256[file ?? ''] : sha256,
    }));
    return { name, prop, workloads, path, files, release: party.manifestRelease(versions) };
  });
  return [...own, ...others];
}

export function manifestNotGiven({ name, release, prop, path }: NeededManifest): Problem {
  if (!prop) return { path, ...filesNotGiven(name, release) };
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
