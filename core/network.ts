import { networkFor } from '../releases/flows/index.js';
import type { Network } from '../releases/network.js';
import { PROVIDERS } from '../releases/providers/index.js';
import { configMapData, podTemplateOf, type Manifest } from './manifest.js';
import type { ResolvedSettings } from './settings.js';

/** The pods and flows of an install, given its finished objects. */
export function networkOf(settings: ResolvedSettings, objects: readonly Manifest[]): Network {
  const workloads = objects.filter(podTemplateOf);
  return networkFor(
    {
      version: settings.version,
      ingressVersion: settings.ingress.version,
      namespace: settings.namespace,
      settings,
      configData: (name, namespace = settings.namespace) => configMapData(objects, name, namespace),
      has: (name, namespace = settings.namespace) =>
        workloads.some(({ metadata }) => metadata.name === name && metadata.namespace === namespace),
    },
    {
      provider: PROVIDERS[settings.ingress.provider],
      apiServerPorts: settings.networkPolicies?.apiServerPorts,
      dnsPorts: settings.networkPolicies?.dnsPorts,
      isScraped: settings.networkPolicies?.prometheusNamespace ? true : undefined,
    },
  );
}
