import { isKind, type Manifest } from '../../../../core/manifest.js';
import { InvalidConfiguration } from '../../../../core/problem.js';
import { toYaml } from '../../../../core/yaml.js';
import { ISTIO_NAMESPACE } from '../../../../releases/third-parties/istio.js';
import { istioPath } from './defaults.js';
import { istiodOf } from './values.js';

const DEFAULT_NAME = new RegExp(`(?<![a-z0-9])${ISTIO_NAMESPACE}(?![a-z0-9-])`, 'g');

/**
 * The manifest as Istio's charts would render it for `namespace`. They write the namespace into addresses,
 * mesh settings and the names of cluster-wide objects too, and `istio-system` means nothing else in them.
 */
export function relocate(objects: Manifest[], namespace: string): Manifest[] {
  const home = istiodOf(objects)?.metadata.namespace ?? namespace;
  if (home === namespace) return objects;
  if (home !== ISTIO_NAMESPACE) {
    throw new InvalidConfiguration([
      {
        path: istioPath('namespace'),
        message: `the manifest installs Istio in "${home}", not in "${namespace}", and only one made for "${ISTIO_NAMESPACE}" can be moved`,
        remedy: `write "namespace: ${home}", or generate the manifest for "${namespace}"`,
      },
    ]);
  }
  const move = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? moveText(value, namespace) : value;
  return objects.map((object) => {
    if (isKind(object, 'CustomResourceDefinition')) return object;
    const moved = JSON.parse(JSON.stringify(object), move) as Manifest;
    if (isKind(moved, 'MutatingWebhookConfiguration')) moved.metadata.name += `-${namespace}`;
    return moved;
  });
}

function moveText(text: string, namespace: string): string {
  // In the mesh's YAML a namespace such as `123` or `no` needs quotes to stay text.
  const setting = toYaml({ rootNamespace: namespace }).trim();
  return text.replace(DEFAULT_NAME, namespace).replace(`rootNamespace: ${namespace}`, setting);
}
