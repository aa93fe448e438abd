import type { KnativeConfig } from '../../../config/types.js';
import type { Problem } from '../../../core/problem.js';
import { MAGIC_DOMAIN, type ResolvedSettings } from '../../../core/settings.js';

export const EDGE_PORTS = { http: 80, https: 443 } as const;

/** What keeps a load balancer from standing in front of this install. */
export function* edgeProblems(config: KnativeConfig, settings: ResolvedSettings): Iterable<Problem> {
  const { edge } = config;
  if (!edge) return;
  yield* gatewayProblems(settings);
  const { http, https } = { ...EDGE_PORTS, ...edge.ports };
  if (http === https) {
    yield {
      path: ['edge', 'ports'],
      message: `HTTP and HTTPS both use ${http}`,
      remedy: 'give each its own port',
    };
  }
  const domain = publicDomainsOf(config, settings).find((each) => isWithin(edge.address.toLowerCase(), each));
  if (domain) {
    yield {
      path: ['edge', 'address'],
      message: `the wildcard record of ${domain} would point to a name within ${domain}, which has no address`,
      remedy: "write the load balancer's IP address, or a name outside that domain",
    };
  }
}

function gatewayProblems({ ingress }: ResolvedSettings): Problem[] {
  if (ingress.provider === 'gateway-api') {
    const message = "needs the gateway's node ports, and Gateway API has no Service that we know";
    return [{ path: ['edge'], message, remedy: 'remove edge, or choose another ingress.provider' }];
  }
  if (ingress.service?.type === 'ClusterIP') {
    const message = 'a ClusterIP Service has no node ports for edge to send traffic to';
    return [{ path: ['ingress', 'service', 'type'], message, remedy: 'write NodePort' }];
  }
  const { http, https } = ingress.service?.nodePorts ?? {};
  if (http && https) return [];
  const ports = `{http: ${http ?? 30080}, https: ${https ?? 30443}}`;
  const message = 'needs fixed node ports for both HTTP and HTTPS';
  return [{ path: ['edge'], message, remedy: `set ingress.service.nodePorts, such as ${ports}` }];
}

/** The domains that need a wildcard record, the default one first. */
export function publicDomainsOf(config: KnativeConfig, settings: ResolvedSettings): string[] {
  const domains = new Set([settings.domain ?? [], Object.keys(config.domains ?? {}).sort()].flat());
  return [...domains].filter(
    (domain) => !isWithin(domain, MAGIC_DOMAIN) && !isWithin(domain, `svc.${settings.clusterDomain}`),
  );
}

export function isWithin(name: string, domain: string): boolean {
  return name === domain || name.endsWith(`.${domain}`);
}
