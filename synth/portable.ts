import { LockFiles, lockText } from '../config/lock-file.js';
import type { KnativeConfig } from '../config/types.js';
import { LOCK_FILE } from '../core/lock.js';
import { isRecord } from '../core/manifest.js';
import { toYaml } from '../core/yaml.js';
import type { CarriedFile } from '../io/cache.js';
import { isPublished } from '../releases/files/index.js';
import { thirdPartyNamed } from '../releases/third-parties/index.js';
import type { ManifestRead } from './third-party.js';

const CONFIG_FILE = 'knative.yaml';
const CA_FILE = 'ca.pem';

/**
 * A loaded configuration as a folder that needs nothing else: one `knative.yaml` at an exact release,
 * its CA, and the manifests that were read for it. No URL remains, and so no credential in one.
 */
export function portableFiles(
  config: KnativeConfig,
  version: string,
  manifests: readonly ManifestRead[],
): CarriedFile[] {
  const { caBundle } = config.registry ?? {};
  const portable = JSON.parse(JSON.stringify({ ...config, version })) as Record<string, unknown>;
  if (caBundle) sectionAt(portable, ['registry']).caBundle = CA_FILE;
  delete portable.releaseFiles;
  const carried = manifests.map(({ name, release, file, bytes, urlKey }) => {
    if (isPublished(name)) {
      portable.releaseFiles = { source: 'manifests/{component}-{version}/{file}' };
      return { path: `manifests/${name}-${release}/${file}`, content: bytes, urlKey };
    }
    const manifest = sectionAt(portable, [...thirdPartyNamed(name).configKey, 'manifest']);
    // One file that serves every release stays one file.
    const isFixed = typeof manifest.source === 'string' && !manifest.source.includes('{version}');
    const path = `manifests/${name}${isFixed ? '' : '-{version}'}${file ? '/{file}' : '.yaml'}`;
    manifest.source = path;
    return { path: path.replace('{version}', release).replace('{file}', file ?? ''), content: bytes, urlKey };
  });
  // A file of its own for each entry, since a configuration must stay small.
  const own = (config.manifests ?? []).map((entry, index) => ({
    path: `manifests/own-${index + 1}.yaml`,
    content: toYaml(entry),
  }));
  if (own.length > 0) portable.manifests = own.map(({ path }) => path);
  const files = [
    { path: CONFIG_FILE, content: toYaml(portable) },
    ...(caBundle ? [{ path: CA_FILE, content: caBundle }] : []),
    ...carried,
    ...own,
  ];
  return [...new Map(files.map((file) => [file.path, file])).values()];
}

/** A configuration's part of its `knative.lock`, for the folder of `portableFiles`. */
export function portableLock(config: string): CarriedFile[] {
  const place = new LockFiles().beside(config);
  const pins = place?.file.pinsOf(place.name);
  return pins ? [{ path: LOCK_FILE, content: lockText(new Map([[CONFIG_FILE, pins]])) }] : [];
}

function sectionAt(root: Record<string, unknown>, path: readonly string[]): Record<string, unknown> {
  return path.reduce((section, key) => (section[key] = isRecord(section[key]) ? section[key] : {}), root);
}
