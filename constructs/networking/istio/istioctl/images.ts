import type { KnativeConfig } from '../../../../config/types.js';
import type { ImagePair } from '../../../../core/mirror.js';
import type { IstioSettings, ResolvedSettings } from '../../../../core/settings.js';
import { atLeast } from '../../../../releases/version.js';
import { fullReference, SIDECAR_KEY } from '../manifest/images.js';
import { resolveImage } from '../../../base/customize/images.js';
import { ISTIOD } from '../../../../releases/third-parties/istio.js';

export interface ChartImage extends ImagePair {
  /** Its key in `registry.images`. */
  readonly key: string;
  readonly pulled: string;
  /** The full reference to give the chart, unless its own choice is right. */
  readonly replacement?: string;
}

export interface ChartImages {
  readonly pilot: ChartImage;
  readonly proxy: ChartImage;
  readonly gateway: ChartImage;
  /** On OpenShift, whose profile installs the CNI plugin. */
  readonly cni?: ChartImage;
}

export function officialHub(version: string): string {
  return atLeast(version, '1.30') ? 'registry.istio.io/release' : 'docker.io/istio';
}

export function chartImages(
  registry: KnativeConfig['registry'],
  { version, gateway }: IstioSettings,
  platform: ResolvedSettings['platform'],
): ChartImages {
  const resolve = (key: string, name: string): ChartImage => {
    const image = `${officialHub(version)}/${name}:${version}`;
    const resolved = resolveImage({ key, image }, registry);
    return {
      ...resolved,
      key,
      ...(resolved.pulled !== image && { replacement: fullReference(resolved.pulled) }),
    };
  };
  return {
    pilot: resolve(ISTIOD, 'pilot'),
    proxy: resolve(SIDECAR_KEY, 'proxyv2'),
    gateway: resolve(gateway.service, 'proxyv2'),
    ...(platform === 'openshift' && { cni: resolve('istio-cni-node', 'install-cni') }),
  };
}

export function listOf({ pilot, proxy, gateway, cni }: ChartImages): ChartImage[] {
  return cni ? [pilot, proxy, gateway, cni] : [pilot, proxy, gateway];
}
