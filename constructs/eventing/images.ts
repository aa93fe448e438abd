import { containersOf, ofKind } from '../../core/manifest.js';
import { fieldSite, type ImageRules } from '../base/customize/images.js';

/** The keys of `registry.images` for the variables whose own names would mislead. */
const KEYS: Readonly<Record<string, string>> = {
  APISERVER_RA_IMAGE: 'apiserver-receive-adapter',
  DISPATCHER_IMAGE: 'imc-dispatcher',
};

/** Eventing's controllers start pods from images that variables and ConfigMaps name. */
export const EVENTING_IMAGES: ImageRules = {
  sites: (objects) => [
    ...objects
      .flatMap(containersOf)
      .flatMap(({ env = [] }) => env)
      .filter(({ name }) => name.endsWith('_IMAGE'))
      .flatMap((variable) => fieldSite(variable, 'value', KEYS[variable.name] ?? keyFor(variable.name))),
    ...ofKind(objects, 'ConfigMap')
      .filter(({ metadata }) => metadata.name.endsWith('-images'))
      .flatMap(({ data = {} }) => Object.keys(data).flatMap((key) => fieldSite(data, key, key))),
  ],
};

/** `auth-proxy` for `AUTH_PROXY_IMAGE`. */
function keyFor(variable: string): string {
  return variable
    .replace(/_IMAGE$/, '')
    .toLowerCase()
    .replaceAll('_', '-');
}
