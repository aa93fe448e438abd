import type { KnativeConfig, ManifestSource } from '../../../config/types.js';
import { translateConfig } from '../../../core/config-keys/index.js';
import { formatPath, InvalidConfiguration, type Problem } from '../../../core/problem.js';
import { APP_WARNING, type ReleaseChoice } from '../../../core/release-choice.js';
import { MISNAMING_RELEASES, OTEL } from '../../../releases/minors.js';
import { releaseNamed } from '../../../releases/index.js';
import { atLeast } from '../../../releases/version.js';
import { configMapName, isSameKey, QUEUE_IMAGE_KEY } from '../edit/config-maps.js';

/** Replacement images for these do not depend on Knative's release. */
const UNVERSIONED_IMAGES = /^(3scale-kourier-gateway|envoy|cert-manager.*)$/;

/** A configuration translated for another release, without the keys that `problems` name. */
export function configAt(
  written: KnativeConfig,
  { version, ingressVersion, istioVersion, eventingVersion }: ReleaseChoice,
): { config: KnativeConfig; problems: Problem[] } {
  const configured = releaseNamed('serving', written.version) ?? written.version;
  const isSame = releaseNamed('serving', version) === configured;
  const base = isSame ? written : withoutPins(written);
  const translation = isSame ? undefined : translateConfig(base.config, configured, version);
  const ingress = {
    ...base.ingress,
    ...(ingressVersion && { version: ingressVersion }),
    ...(istioVersion && { istio: { ...base.ingress?.istio, version: istioVersion } }),
  };
  const workloads = isSame ? base.workloads : workloadsAt(base, version);
  const monitoring = isSame ? base.monitoring : base.monitoring && monitoringAt(base, configured, version);
  const eventing = eventingAt(base, eventingVersion);
  return {
    config: {
      ...base,
      version,
      ingress,
      eventing,
      workloads,
      monitoring,
      config: translation?.config ?? base.config,
    },
    problems: translation?.problems ?? [],
  };
}

/** An app's props at the release that it is told to build. */
export function propsAt(written: KnativeConfig, choice: ReleaseChoice): KnativeConfig {
  const { config, problems } = configAt(written, choice);
  if (problems.length > 0 && !choice.lenient) throw new InvalidConfiguration(problems);
  for (const problem of problems) console.warn(APP_WARNING + leftOutWarning(problem));
  return config;
}

export function leftOutWarning({ path, message }: Problem): string {
  return `${formatPath(path)} is left out: ${message}`;
}

/** A version, a checksum or a source that is the same for every release decides by itself. */
function eventingAt({ eventing }: KnativeConfig, version: string | undefined): KnativeConfig['eventing'] {
  if (!eventing || !version) return eventing;
  const given = eventing === true ? {} : eventing;
  const isPinned =
    given.version ?? given.manifest?.sha256 ?? given.manifest?.source?.includes('{version}') === false;
  return isPinned ? eventing : { ...given, version };
}

/** The Job `cleanup` came with 1.15. */
function workloadsAt({ workloads }: KnativeConfig, version: string): KnativeConfig['workloads'] {
  const { cleanup, ...others } = workloads ?? {};
  return cleanup && !atLeast(version, '1.15') ? others : workloads;
}

/** The tracing protocol changed in 1.19, so an endpoint is kept only on the configured side of that release. */
function monitoringAt(
  { monitoring }: KnativeConfig,
  configured: string,
  version: string,
): KnativeConfig['monitoring'] {
  const { tracing, ...metrics } = monitoring ?? {};
  return {
    ...(!MISNAMING_RELEASES.includes(version) && metrics),
    ...(atLeast(configured, OTEL) === atLeast(version, OTEL) && { tracing }),
  };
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
