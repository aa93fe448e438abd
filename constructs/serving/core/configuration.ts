import { groupOf, isKind, type Manifest } from '../../../core/manifest.js';
import { invalidAt } from '../../../core/problem.js';
import type { Provider } from '../../../core/settings.js';
import { suggest } from '../../../core/suggest.js';
import { Image } from '../../../imports/caching.internal.knative.dev.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { fieldSite, type ImageRules, type ImageSite } from '../../base/customize/images.js';
import { k8s } from '../../base/k8s.js';
import { CERT_MANAGER_LABEL } from '../../base/model/internal-tls.js';
import type { Part } from '../../base/model/part.js';

/** Each ConfigMap, and the value of its component label. */
const CONFIG_MAPS = {
  autoscaler: 'autoscaler',
  defaults: 'controller',
  deployment: 'controller',
  domain: 'controller',
  features: 'controller',
  gc: 'controller',
  'leader-election': 'controller',
  logging: 'logging',
  network: 'networking',
  observability: 'observability',
  tracing: 'tracing',
};

export const CONFIGURED_COMPONENTS = [...new Set(Object.values(CONFIG_MAPS))];

export function addConfiguration(serving: Part): void {
  const image = serving.release.image('queue');
  const data: Record<string, Record<string, string>> = { deployment: { 'queue-sidecar-image': image } };
  for (const [name, component] of Object.entries(CONFIG_MAPS)) {
    serving.component(component).add(k8s.KubeConfigMap, `config-${name}`, { data: data[name] });
  }
  if (serving.release.since('1.15')) {
    serving
      .component('controller')
      .labelled(CERT_MANAGER_LABEL)
      .add(k8s.KubeConfigMap, 'config-certmanager', {});
  }
  serving.component('queue-proxy').add(Image, 'queue-proxy', { spec: { image } });
}

export function ingressClassOf(provider: Provider): string {
  if (Object.hasOwn(PROVIDERS, provider)) return PROVIDERS[provider].ingressClass;
  throw invalidAt(
    ['ingressProvider'],
    `"${provider}" is not a provider`,
    suggest(provider, Object.keys(PROVIDERS)),
  );
}

export const QUEUE_PROXY_IMAGES: ImageRules = { sites: (objects) => objects.flatMap(queueProxySites) };

function queueProxySites(object: Manifest): ImageSite[] {
  if (isKind(object, 'ConfigMap') && object.metadata.name === 'config-deployment') {
    return ['queue-sidecar-image', 'queueSidecarImage'].flatMap((field) =>
      fieldSite(object.data, field, 'queue-proxy'),
    );
  }
  const isImage = object.kind === 'Image' && groupOf(object) === 'caching.internal.knative.dev';
  return isImage ? fieldSite(object.spec, 'image', object.metadata.name) : [];
}
