import type { GatewayServiceConfig } from '../../../config/types.js';
import { CannotRun } from '../../../core/errors.js';
import { nameOf, type Manifest, type Typed } from '../../../core/manifest.js';
import type { NamespacedName } from '../../../core/settings.js';

const PORTS = { http: 80, https: 443 } as const;
const PLAIN_FIELDS = [
  'externalTrafficPolicy',
  'loadBalancerIP',
  'loadBalancerClass',
  'ipFamilyPolicy',
] as const;

/** Applies `ingress.service` to a gateway's Service, in place. */
export function configureGatewayService(manifest: Manifest, settings: GatewayServiceConfig = {}): void {
  const service = manifest as Typed<'Service'>;
  const spec = (service.spec ??= {});
  if (settings.type) spec.type = settings.type;
  if (settings.externalIPs?.length) spec.externalIPs = [...new Set(settings.externalIPs)];
  // The API server refuses this policy on a Service that nothing outside can reach.
  if (spec.type === 'ClusterIP') delete spec.externalTrafficPolicy;
  for (const field of PLAIN_FIELDS) {
    if (settings[field]) spec[field] = settings[field];
  }
  if (settings.loadBalancerSourceRanges?.length)
    spec.loadBalancerSourceRanges = [...new Set(settings.loadBalancerSourceRanges)];
  if (settings.labels) service.metadata.labels = { ...service.metadata.labels, ...settings.labels };
  if (settings.annotations) {
    service.metadata.annotations = { ...service.metadata.annotations, ...settings.annotations };
  }
  for (const { port, nodePort } of fixedPorts(settings)) {
    const entry = spec.ports?.find((candidate) => candidate.port === port);
    if (!entry) {
      throw new CannotRun(
        `${nameOf(service)} has no port ${port} to give a node port to`,
        'Add that port to the manifest, or remove it from ingress.service.nodePorts.',
      );
    }
    entry.nodePort = nodePort;
  }
}

/** Only the fields that the settings name, for a Service that someone else installed. */
export function foreignGatewayFields(
  gateway: NamespacedName,
  settings: GatewayServiceConfig | undefined,
): Manifest[] {
  if (!settings) return [];
  const ports = fixedPorts(settings).map(({ port }) => ({ port, protocol: 'TCP' }));
  const service = {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: gateway.name, namespace: gateway.namespace },
    spec: ports.length > 0 ? { ports } : {},
  };
  configureGatewayService(service, settings);
  return [service];
}

function fixedPorts({ nodePorts }: GatewayServiceConfig): { port: number; nodePort: number }[] {
  return (['http', 'https'] as const).flatMap((name) => {
    const nodePort = nodePorts?.[name];
    return nodePort === undefined ? [] : [{ port: PORTS[name], nodePort }];
  });
}
