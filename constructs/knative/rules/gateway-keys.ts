import type { KnativeConfig } from '../../../config/types.js';
import { istioGatewaysIn, listedIn, type IstioGatewayEntry } from '../../../core/config-keys/index.js';
import type { Problem } from '../../../core/problem.js';
import type { IstioSettings, ResolvedSettings } from '../../../core/settings.js';
import { NET_GATEWAY_API } from '../../../releases/providers/gateway-api.js';
import { NET_ISTIO } from '../../../releases/providers/istio.js';
import type { GivenKey } from '../settings/config-data.js';

/** What is wrong when a provider's key names one gateway, and `ingress` another. */
export function gatewayKeyProblem(
  entry: GivenKey,
  config: KnativeConfig,
  { istio, gatewayApi }: ResolvedSettings,
): Problem | undefined {
  // `uncheckedConfig` is exempt, so that an install can have gateways in several namespaces.
  if (entry.path[0] === 'uncheckedConfig') return undefined;
  if (istio && entry.configMap === NET_ISTIO.configMap) {
    return istioGatewaysIn(entry.key, entry.value)
      .map((gateway) => istioProblem(entry, gateway, config, istio))
      .find(Boolean);
  }
  return gatewayApi && entry.configMap === NET_GATEWAY_API.configMap
    ? gatewayApiProblem(entry, config)
    : undefined;
}

function istioProblem(
  { path }: GivenKey,
  { side, service, isDefault }: IstioGatewayEntry,
  { ingress }: KnativeConfig,
  istio: IstioSettings,
): Problem | undefined {
  if (!isDefault) return undefined;
  const given = ingress?.istio;
  const ours = side === 'external' ? istio.gateway.service : NET_ISTIO.services.local.name;
  // Unless a setting names the gateway, a Service of another name is taken for a second gateway in any namespace.
  const isOurs = (given?.namespace ?? given?.gateway) !== undefined || service.name === ours;
  if (isOurs && service.namespace !== istio.namespace) {
    return {
      path,
      message: `this conflicts with "ingress.istio.namespace": the gateway is in ${istio.namespace}, not ${service.namespace}`,
      remedy: `write "ingress.istio.namespace: ${service.namespace}", or correct this key`,
    };
  }
  if (side === 'local' || !given?.gateway?.service || service.name === ours) return undefined;
  return {
    path,
    message: `this conflicts with "ingress.istio.gateway.service": the gateway is ${ours}, not ${service.name}`,
    remedy: 'correct one of the two',
  };
}

function gatewayApiProblem({ key, value, path }: GivenKey, { ingress }: KnativeConfig): Problem | undefined {
  const side = (['external', 'local'] as const).find((name) => key === `${name}-gateways`);
  if (!side) return undefined;
  const [listed = {}] = listedIn(value);
  const fields = [
    ['className', 'class'],
    [side, 'gateway'],
    [`${side}Service`, 'service'],
  ] as const;
  const [setting, field] =
    fields.find(([name, its]) => (ingress?.gatewayApi?.[name] ?? listed[its]) !== listed[its]) ?? [];
  if (!setting) return undefined;
  return {
    path,
    message: `this conflicts with "ingress.gatewayApi.${setting}", which gives another ${field}`,
    remedy: 'correct one of the two, or remove it',
  };
}
