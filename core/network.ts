import { networkFor } from '../releases/flows/index.js';
import type { Network } from '../releases/network.js';
import { PROVIDERS } from '../releases/providers/index.js';
import { configMapData, podTemplateOf, type Manifest } from './manifest.js';
import { gatewayServiceIn, withPortsOf } from './pod-ports.js';
import type { ResolvedSettings } from './settings.js';

/** The pods and flows of an install, given its finished objects and what istioctl is to make. */
export function networkOf(
  settings: ResolvedSettings,
  objects: readonly Manifest[],
  istioOperator?: Manifest,
): Network {
  const workloads = objects.filter(podTemplateOf);
  const sources = [...objects, ...gatewayServiceIn(istioOperator, settings)];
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
      withPorts: (group) => withPortsOf(sources, group, settings),
      isScraped: settings.networkPolicies?.prometheusNamespace ? true : undefined,
    },
  );
}
