import type { GatewayApiConfig } from '../../../config/types.js';
import { InvalidConfiguration } from '../../../core/problem.js';
import { toYaml } from '../../../core/yaml.js';
import { NET_GATEWAY_API } from '../../../releases/providers/gateway-api.js';
import type { Labels } from '../../base/model/part.js';

const DEFAULTS = NET_GATEWAY_API.gatewayObjects;
const SIDES = ['external', 'local'] as const;

/** The keys of config-gateway: for each side that is not at its default, a list of exactly one Gateway. */
export function gatewaySettings(config: GatewayApiConfig): Labels | undefined {
  const { className = DEFAULTS.className } = config;
  const isIstio = className === DEFAULTS.className;
  const entries = SIDES.flatMap((side): [string, string][] => {
    const byDefault = `${DEFAULTS[side].namespace}/${DEFAULTS[side].name}`;
    const gateway = qualifiedName(config, side) ?? byDefault;
    const service = qualifiedName(config, `${side}Service`);
    if (isIstio && gateway === byDefault && !service) return [];
    // An entry replaces the default whole, so restate what that says of Istio. Of other classes we know nothing.
    const features = isIstio && { 'supported-features': ['HTTPRouteRequestTimeout'] };
    return [[`${side}-gateways`, toYaml([{ class: className, gateway, service, ...features }])]];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function qualifiedName(
  config: GatewayApiConfig,
  key: Exclude<keyof GatewayApiConfig, 'className'>,
): string | undefined {
  const name = config[key];
  if (name === undefined || /^[^/\s]+\/[^/\s]+$/.test(name)) return name;
  throw new InvalidConfiguration([
    {
      path: ['gatewayApi', key],
      message: `"${name}" does not name one object`,
      remedy: 'write it as namespace/name',
    },
  ]);
}
