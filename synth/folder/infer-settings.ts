import { CannotRun } from '../../core/errors.js';
import {
  configMapData,
  containersOf,
  findNamed,
  isRecord,
  nameOf,
  ofKind,
  type Manifest,
} from '../../core/manifest.js';
import {
  componentOf,
  labelledForInjection,
  REGISTRY_ANNOTATION,
  VERSION_LABEL,
  type ComponentName,
} from '../../core/markers.js';
import { distinctImages } from '../../core/mirror.js';
import {
  DEFAULT_CLUSTER_DOMAIN,
  PLAN_FORMAT_VERSION,
  type IstioSettings,
  type NamespacedName,
  type Provider,
  type RegistryAnnotation,
  type ResolvedSettings,
} from '../../core/settings.js';
import { parseJson } from '../../core/text.js';
import { istioFor } from '../../releases/index.js';
import { PROVIDER_NAMES, PROVIDERS } from '../../releases/providers/index.js';
import { EVENTING_CONTROLLER, IN_MEMORY_WORKLOADS } from '../../releases/third-parties/eventing.js';
import {
  ISTIO_GATEWAY,
  ISTIO_GATEWAY_SELECTOR,
  ISTIO_NAMESPACE,
} from '../../releases/third-parties/istio.js';

/** The settings of an app that is put together from single components, read off its objects. */
export function inferSettings(objects: readonly Manifest[]): ResolvedSettings | undefined {
  const controller = findNamed(partOf(objects, 'serving-core'), 'Deployment', 'controller');
  const provider = PROVIDER_NAMES.find((name) => partOf(objects, PROVIDERS[name].component).length > 0);
  const version = controller?.metadata.labels?.[VERSION_LABEL];
  const namespace = controller?.metadata.namespace;
  if (!controller || !provider || !version || !namespace) return undefined;

  const layer = ofKind(partOf(objects, PROVIDERS[provider].component), 'Deployment');
  const ingressVersion = layer[0]?.metadata.labels?.[VERSION_LABEL] ?? version;
  const istio = provider === 'istio' ? istioSettings(objects, namespace, ingressVersion) : undefined;
  const environment = containersOf(controller).flatMap(({ env = [] }) => env);
  const domains = Object.entries(configMapData(objects, 'config-domain'));
  const queueProxy = configMapData(objects, 'config-deployment')['queue-sidecar-image'] ?? [];
  const images = [queueProxy, objects.flatMap(containersOf).flatMap(({ image }) => image ?? [])].flat();
  return {
    formatVersion: PLAN_FORMAT_VERSION,
    version,
    namespace,
    clusterDomain: environment.find(({ name }) => name === 'CLUSTER_DOMAIN')?.value ?? DEFAULT_CLUSTER_DOMAIN,
    platform: 'kubernetes',
    ingress: { provider, version: ingressVersion, gateway: gatewayOf(objects, provider, istio) },
    istio,
    contour: provider === 'contour' ? { install: installOf(objects, 'contour') } : undefined,
    domain: domains.find(([, selector]) => selector === '')?.[0],
    registry: { rewrite: true, pullSecrets: [], workloadNamespaces: [] },
    images: [...new Set(images)].sort().map((image) => ({ source: image, target: image })),
  };
}

/** With an Eventing that the app holds as a single component. */
export function withEventing(settings: ResolvedSettings, objects: readonly Manifest[]): ResolvedSettings {
  const workloads = ofKind(partOf(objects, 'eventing'), 'Deployment').map(({ metadata }) => metadata);
  const controller = workloads.find(({ name }) => name === EVENTING_CONTROLLER);
  if (settings.eventing || !controller) return settings;
  const version = controller.labels?.[VERSION_LABEL] ?? settings.version;
  const hasBroker = workloads.some(({ name }) => IN_MEMORY_WORKLOADS.includes(name));
  return { ...settings, eventing: { version, broker: hasBroker ? 'in-memory' : 'none' } };
}

/** With the mirrors of the single components among `objects`, and the sources of their images. */
export function withSingleComponents(
  settings: ResolvedSettings,
  objects: readonly Manifest[],
  source: string,
): ResolvedSettings {
  const carried = objects.flatMap((object) => registryAnnotationOf(object, source) ?? []);
  if (carried.length === 0) return settings;
  const pairs = carried.flatMap(({ images }) => images);
  const others = settings.images.filter(
    (image) => image.source !== image.target || !pairs.some(({ target }) => target === image.target),
  );
  const registries = carried.map(({ registry }) => registry);
  const mirrors = registries.reduce<Record<string, string>>(
    (all, registry) => ({ ...registry.mirrors, ...all }),
    {},
  );
  return {
    ...settings,
    // The mirrors of a whole install take precedence over those of single components.
    registry: settings.registry.mirrors
      ? settings.registry
      : { ...settings.registry, ...registries[0], mirrors },
    images: distinctImages([...others, ...pairs]),
  };
}

function registryAnnotationOf(object: Manifest, source: string): RegistryAnnotation | undefined {
  const text = object.metadata.annotations?.[REGISTRY_ANNOTATION];
  if (text === undefined) return undefined;
  const value = parseJson(text);
  if (isRecord(value) && isRecord(value.registry) && Array.isArray(value.images))
    return value as unknown as RegistryAnnotation;
  throw new CannotRun(
    `${source}: the annotation ${REGISTRY_ANNOTATION} of ${nameOf(object)} is damaged`,
    'Synthesize the app again.',
  );
}

function istioSettings(
  objects: readonly Manifest[],
  namespace: string,
  netIstioVersion: string,
): IstioSettings {
  const local = findNamed(objects, 'Service', PROVIDERS.istio.services.local.name);
  const injected = labelledForInjection(objects);
  // config-istio names the gateway's Service only when it is not the usual one.
  const named = /(?:^|\s)(?!knative-local-gateway\.)([a-z0-9-]+)\.[a-z0-9-]+\.svc\./.exec(
    Object.values(configMapData(objects, PROVIDERS.istio.configMap)).join(' '),
  );
  return {
    install: installOf(objects, 'istio'),
    version: istioFor(netIstioVersion),
    namespace: local?.metadata.namespace ?? ISTIO_NAMESPACE,
    gateway: {
      service: named?.[1] ?? ISTIO_GATEWAY,
      selector: local?.spec?.selector ?? ISTIO_GATEWAY_SELECTOR,
    },
    sidecarInjection: injected.includes(namespace),
    injectNamespaces: injected.filter((name) => name !== namespace),
  };
}

function gatewayOf(
  objects: readonly Manifest[],
  provider: Provider,
  istio: IstioSettings | undefined,
): NamespacedName | undefined {
  if (istio) return { namespace: istio.namespace, name: istio.gateway.service };
  if (provider === 'contour') return PROVIDERS.contour.services.external;
  const { name } = PROVIDERS.kourier.services.external;
  const service = findNamed(objects, 'Service', name);
  return service?.metadata.namespace ? { namespace: service.metadata.namespace, name } : undefined;
}

function installOf(objects: readonly Manifest[], component: ComponentName): 'manifest' | 'existing' {
  return partOf(objects, component).length > 0 ? 'manifest' : 'existing';
}

function partOf(objects: readonly Manifest[], component: ComponentName): Manifest[] {
  return objects.filter((object) => componentOf(object) === component);
}
