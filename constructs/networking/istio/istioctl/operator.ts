import type { KnativeConfig } from '../../../../config/types.js';
import { isRecord, type Manifest } from '../../../../core/manifest.js';
import { MANAGER } from '../../../../core/markers.js';
import { distinctImages, type ImagePair } from '../../../../core/mirror.js';
import type { IstioSettings, ResolvedSettings } from '../../../../core/settings.js';
import { ISTIO_GATEWAY, ISTIOD } from '../../../../releases/third-parties/istio.js';
import { atLeast } from '../../../../releases/version.js';
import { resolveImage } from '../../../base/customize/images.js';
import { mergeResources } from '../../../base/edit/resources.js';
import { fullReference, mirrorHub, SIDECAR_KEY } from '../manifest/images.js';
import { GATEWAY_LABELS } from '../manifest/values.js';
import { k8sBlock } from './k8s.js';
import { outlinesOf, type Outline } from './outline.js';

export type IstioContext = Pick<ResolvedSettings, 'istio' | 'clusterDomain' | 'platform'>;

interface Parts {
  readonly config: KnativeConfig;
  readonly settings: IstioContext;
  readonly istio: IstioSettings;
  readonly images: ChartImages;
  readonly istiod: Outline;
  readonly gateway: Outline;
}

/** The input of `istioctl install`, and the images that it makes the cluster pull. */
export function istioOperator(
  config: KnativeConfig,
  settings: IstioContext,
): { operator: Manifest; images: ImagePair[] } {
  const { istio, platform } = settings;
  if (!istio) throw new Error('Only settings with Istio have an IstioOperator.');
  const { registry = {} } = config;
  const images = chartImages(registry, istio, platform);
  const parts = { config, settings, istio, images, ...outlinesOf(config, istio) };
  const spec = {
    profile: platform === 'openshift' ? 'openshift' : 'default',
    hub: hubOf(registry, istio.version),
    tag: istio.version,
    // As in net-istio's own profile. Istio's default of 5 seconds cuts slower requests whenever a proxy stops.
    meshConfig: { defaultConfig: { terminationDrainDuration: '20s' } },
    components: components(parts),
    values: values(parts),
  };
  return {
    operator: {
      apiVersion: 'install.istio.io/v1alpha1',
      kind: 'IstioOperator',
      metadata: { name: MANAGER, namespace: istio.namespace },
      spec: compact(spec),
    },
    images: distinctImages(Object.values(images)),
  };
}

/** The keys of `workloads` that reach Istio through istioctl. */
export function istioWorkloadNames({ istio }: Pick<ResolvedSettings, 'istio'>): string[] {
  return istio?.install === 'istioctl' ? [ISTIOD, istio.gateway.service] : [];
}

/** The keys of `registry.images` that reach Istio through istioctl. */
export function istioReplaceableImages({ istio, platform }: IstioContext): string[] {
  return istio?.install === 'istioctl'
    ? Object.values(chartImages({}, istio, platform)).map(({ key }) => key)
    : [];
}

/** The official images of an Istio that someone else installed, at the version that the settings assume. */
export function existingIstioImages(
  { registry }: KnativeConfig,
  { istio, platform }: IstioContext,
): ImagePair[] {
  return istio
    ? distinctImages(Object.values(chartImages({ ...registry, images: {} }, istio, platform)))
    : [];
}

function components({ config, settings, istio, images, istiod, gateway }: Parts): object {
  const rendering = { version: istio.version, isOpenShift: settings.platform === 'openshift' };
  const service = config.ingress?.service;
  const { selector } = istio.gateway;
  const chartLabels: Record<string, string> = GATEWAY_LABELS;
  // The chart gives the gateway the sidecar's image.
  const image = images.gateway.pulled === images.proxy.pulled ? undefined : images.gateway.pulled;
  const ours = {
    name: gateway.name,
    namespace: istio.namespace,
    enabled: true,
    label: Object.entries(selector).some(([key, value]) => chartLabels[key] !== value) ? selector : undefined,
    k8s: k8sBlock(gateway, { ...rendering, image }, service),
  };
  return {
    pilot: { k8s: k8sBlock(istiod, rendering) },
    // Before 1.24 gateways merge with the profile's by name, which would leave its own beside ours.
    ingressGateways:
      gateway.name === ISTIO_GATEWAY ? [ours] : [ours, { name: ISTIO_GATEWAY, enabled: false }],
  };
}

function values({ config, settings, istio, images, istiod, gateway }: Parts): object {
  const resources = config.ingress?.istio?.proxy?.resources;
  return {
    global: {
      istioNamespace: istio.namespace,
      imagePullSecrets: config.registry?.pullSecrets,
      proxy: {
        clusterDomain: settings.clusterDomain,
        image: images.proxy.replacement,
        resources: resources && mergeResources(undefined, resources),
      },
      proxy_init: { image: images.proxy.replacement },
      // The charts' budget keeps one pod, so with one pod it blocks every drain.
      defaultPodDisruptionBudget: istiod.budget ? undefined : { enabled: false },
    },
    pilot: { image: images.pilot.replacement, ...rangeValues(istiod) },
    cni: { image: images.cni?.replacement },
    gateways: { [ISTIO_GATEWAY]: rangeValues(gateway) },
  };
}

/** From 1.28 the charts render a budget only when these values, not the HPA, show several pods. */
function rangeValues({ isScaled, range }: Outline): object {
  return isScaled ? { autoscaleMin: range.minReplicas, autoscaleMax: range.maxReplicas } : {};
}

// These hold Kubernetes' own structures, in which an empty selector or list has a meaning.
const VERBATIM = ['affinity', 'tolerations', 'value'];

/** A copy without the maps and lists that hold nothing. */
function compact(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map(compact) : undefined;
  if (!isRecord(value)) return value;
  const entries = Object.entries(value)
    .map(([key, item]) => [key, VERBATIM.includes(key) ? structuredClone(item) : compact(item)])
    .filter(([, item]) => item !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export interface ChartImage extends ImagePair {
  /** Its key in `registry.images`. */
  readonly key: string;
  readonly pulled: string;
  /** The full reference to give the chart, unless its own choice is right. */
  readonly replacement?: string;
}

/** `cni` on OpenShift, whose profile installs the CNI plugin. */
type ChartImages = Record<'pilot' | 'proxy' | 'gateway', ChartImage> & { readonly cni?: ChartImage };

function officialHub(version: string): string {
  return atLeast(version, '1.30') ? 'registry.istio.io/release' : 'docker.io/istio';
}

function hubOf(registry: KnativeConfig['registry'] = {}, version: string): string {
  return registry.rewrite === false ? officialHub(version) : mirrorHub(officialHub(version), registry);
}

function chartImages(
  registry: KnativeConfig['registry'],
  { version, gateway }: IstioSettings,
  platform: ResolvedSettings['platform'],
): ChartImages {
  const resolve = (key: string, name: string): ChartImage => {
    const image = `${officialHub(version)}/${name}:${version}`;
    const resolved = resolveImage({ key, image }, registry);
    // Before 1.20 some of istiod's templates put the hub before any name, also before a full reference.
    const isComposed =
      name === 'proxyv2' &&
      !atLeast(version, '1.20') &&
      resolved.pulled === `${hubOf(registry, version)}/${name}:${version}`;
    return {
      ...resolved,
      key,
      ...(resolved.pulled !== image && !isComposed && { replacement: fullReference(resolved.pulled) }),
    };
  };
  return {
    pilot: resolve(ISTIOD, 'pilot'),
    proxy: resolve(SIDECAR_KEY, 'proxyv2'),
    gateway: resolve(gateway.service, 'proxyv2'),
    ...(platform === 'openshift' && { cni: resolve('istio-cni-node', 'install-cni') }),
  };
}
