import { networkFor } from '../releases/flows/index.js';
import type { Network } from '../releases/network.js';
import { PROVIDERS } from '../releases/providers/index.js';
import { ofKind, podTemplateOf, type Manifest } from './manifest.js';
import type { ResolvedSettings } from './settings.js';

/** The pods and flows of an install, given its finished objects. */
export function networkOf(settings: ResolvedSettings, objects: readonly Manifest[]): Network {
  const find = <Item extends Manifest>(items: Item[], name: string, namespace: string): Item | undefined =>
    items.find(({ metadata }) => metadata.name === name && metadata.namespace === namespace);
  const configMaps = ofKind(objects, 'ConfigMap');
  const workloads = objects.filter(podTemplateOf);
  return networkFor(
    {
      version: settings.version,
      ingressVersion: settings.ingress.version,
      namespace: settings.namespace,
      settings,
      configData: (name, namespace = settings.namespace) => find(configMaps, name, namespace)?.data ?? {},
      has: (name, namespace = settings.namespace) => find(workloads, name, namespace) !== undefined,
    },
    {
      provider: PROVIDERS[settings.ingress.provider],
      apiServerPorts: settings.networkPolicies?.apiServerPorts,
      dnsPorts: settings.networkPolicies?.dnsPorts,
      isScraped: settings.networkPolicies?.prometheusNamespace ? true : undefined,
    },
  );
}
