import type { LoadedConfig } from '../config/load.js';
import type { KnativeConfig, ManifestSource } from '../config/types.js';
import { translateConfig } from '../core/config-keys/index.js';
import { configMapName } from '../constructs/base/edit/config-maps.js';
import { isSameKey, QUEUE_IMAGE_KEY } from '../constructs/knative/settings/config-data.js';
import { resolveSettings } from '../constructs/knative/settings/resolve.js';
import { startsWith, valueAt } from '../core/field-path.js';
import { formatPath, InvalidConfiguration, type Problem } from '../core/problem.js';
import type { Progress } from '../core/progress.js';
import { THIRD_PARTIES } from '../releases/third-parties/index.js';
import { atLeast } from '../releases/version.js';
import { invalidConfiguration } from './problems.js';
import { synthesize, type Synthesis } from './synthesize.js';

export interface ReleaseChoice {
  /** Serving's release. */
  readonly version: string;
  /** @default the configured one at the configured release, and else the newest of the minor */
  readonly ingressVersion?: string;
  /** Only for Istio through istioctl. @default as for `ingressVersion`, the tested one */
  readonly istioVersion?: string;
  /** Leaves out the keys that the release lacks, with a warning, instead of refusing them. */
  readonly lenient?: boolean;
}

/** Replacement images for these do not depend on Knative's release. */
const UNVERSIONED_IMAGES = /^(3scale-kourier-gateway|envoy|cert-manager.*)$/;

/** The install that a configuration gives at another release, such as one that an upgrade passes through. */
export async function synthesizeAt(
  loaded: LoadedConfig,
  choice: ReleaseChoice,
  progress: Progress,
  signal?: AbortSignal,
): Promise<Synthesis> {
  const configured = resolveSettings(loaded.config).version;
  const { version, ingressVersion, istioVersion } = choice;
  const base = version === configured ? loaded.config : withoutPins(loaded.config);
  const translation = version === configured ? undefined : translateConfig(base.config, configured, version);
  const problems = translation?.problems ?? [];
  if (problems.length > 0 && !choice.lenient) throw invalidConfiguration(loaded, problems);
  for (const { path, message } of problems) progress.warn(`${formatPath(path)} is left out: ${message}`);

  const ingress = {
    ...base.ingress,
    ...(ingressVersion && { version: ingressVersion }),
    ...(istioVersion && { istio: { ...base.ingress?.istio, version: istioVersion } }),
  };
  const workloads = version === configured ? base.workloads : workloadsAt(base, version);
  const config = { ...base, version, ingress, workloads, config: translation?.config ?? base.config };
  try {
    return await synthesize({ ...loaded, config }, progress, signal);
  } catch (error) {
    // The keys of a third party's ConfigMaps show only in its files, and were written for the configured release.
    const lacking = error instanceof InvalidConfiguration && version !== configured ? error.problems : [];
    if (lacking.length === 0 || !lacking.every(isOfThirdPartyKey)) throw error;
    const reduced = structuredClone(config);
    for (const { path, message } of lacking) {
      progress.warn(`${formatPath(path)} is left out at ${version}: ${message}`);
      Reflect.deleteProperty(valueAt(reduced, path.slice(0, -1)) as object, path.at(-1) ?? '');
    }
    return synthesize({ ...loaded, config: reduced }, progress, signal);
  }
}

function isOfThirdPartyKey({ path }: Problem): boolean {
  return THIRD_PARTIES.some(({ configKey }) => startsWith(path.map(String), ...configKey, 'config'));
}

/** The Job `cleanup` came with 1.15. */
function workloadsAt({ workloads }: KnativeConfig, version: string): KnativeConfig['workloads'] {
  const { cleanup, ...others } = workloads ?? {};
  return cleanup && !atLeast(version, '1.15') ? others : workloads;
}

/** Without what holds only for the configured release. */
function withoutPins(config: KnativeConfig): KnativeConfig {
  const { ingress: { istio, contour, ...ingress } = {}, tls, registry, eventing } = config;
  const images = Object.entries(registry?.images ?? {}).filter(([name]) => UNVERSIONED_IMAGES.test(name));
  return {
    ...config,
    config: withoutQueueImage(config.config),
    uncheckedConfig: withoutQueueImage(config.uncheckedConfig),
    ingress: {
      ...ingress,
      version: undefined,
      ...(istio && { istio: unpinned(istio) }),
      ...(contour && { contour: unpinned(contour) }),
    },
    tls: tls && {
      ...tls,
      version: undefined,
      // A pinned cert-manager does not move with Knative.
      ...(tls.certManager && !tls.certManager.version && { certManager: unpinned(tls.certManager) }),
    },
    eventing: typeof eventing === 'object' ? unpinned(eventing) : eventing,
    registry: registry && { ...registry, images: Object.fromEntries(images) },
  };
}

function withoutQueueImage(configMaps: KnativeConfig['config']): KnativeConfig['config'] {
  const entries = Object.entries(configMaps ?? {}).map(([name, keys]) => {
    const configMap = configMapName(name);
    const others = Object.entries(keys).filter(([key]) => !isSameKey({ configMap, key }, QUEUE_IMAGE_KEY));
    return [name, Object.fromEntries(others)] as const;
  });
  return configMaps && Object.fromEntries(entries);
}

/** Where every release reads the same file, its version and checksum hold for all. */
function unpinned<Part extends { readonly manifest?: Pick<ManifestSource, 'source'> }>(part: Part): Part {
  const source = part.manifest?.source;
  if (source !== undefined && !source.includes('{version}')) return part;
  return { ...part, version: undefined, manifest: source === undefined ? undefined : { source } };
}
