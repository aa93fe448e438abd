import { Refused } from '../../../core/errors.js';
import { keyOf, type Manifest } from '../../../core/manifest.js';
import { MAGIC_DOMAIN, type Installation, type ResolvedSettings } from '../../../core/settings.js';
import type { LiveObjects } from '../../kube/cluster.js';
import { isDomainConfig, magicDomainOf, withDomain } from '../../state/domains.js';
import { addressesOf, gatewayRef } from '../../state/gateways.js';

/** The objects to apply, with the sslip.io domain filled in where the gateway has its address already. */
export function withMagicDomain({ settings, objects }: Installation, live: LiveObjects): readonly Manifest[] {
  if (settings.domain !== MAGIC_DOMAIN) return objects;
  return objects.map((object) => {
    const domain =
      isDomainConfig(settings, object) && magicDomainOf(liveGateway(settings, live), live.get(keyOf(object)));
    return domain ? withDomain(object, domain) : object;
  });
}

export function liveGateway(settings: ResolvedSettings, live: LiveObjects): Manifest | undefined {
  const ref = gatewayRef(settings);
  return ref && live.get(keyOf(ref));
}

/** The addresses behind a load balancer's name change, so no sslip.io domain would hold. */
export function onlyHostName(settings: ResolvedSettings, gateway: Manifest | undefined): Refused | undefined {
  const [hostName] = addressesOf(gateway);
  if (settings.domain !== MAGIC_DOMAIN || !hostName || magicDomainOf(gateway, undefined)) return undefined;
  return new Refused(
    `sslip.io needs an IP address, and the gateway's load balancer has only a host name: ${hostName}`,
    `Set domain to a domain of your own, and point a wildcard CNAME record at ${hostName}.`,
  );
}
