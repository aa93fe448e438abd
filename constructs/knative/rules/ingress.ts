import ipaddr from 'ipaddr.js';
import type { GatewayServiceConfig, KnativeConfig } from '../../../config/types.js';
import { MAGIC_DOMAIN, type ResolvedSettings } from '../../../core/settings.js';
import type { Problem } from '../../../core/problem.js';
import { PROVIDER_NAMES, PROVIDERS } from '../../../releases/providers/index.js';
import { ISTIO } from '../../../releases/third-parties/istio.js';
import { THIRD_PARTIES } from '../../../releases/third-parties/index.js';
import { issuesForDomains } from '../../tls/modes.js';
import { hasDomain } from '../settings/config-data.js';
import { sectionOf } from '../settings/third-party.js';

const UNUSABLE_RANGES = ['unspecified', 'loopback', 'linkLocal'];

export function* providerProblems(
  { ingress = {} }: KnativeConfig,
  settings: ResolvedSettings,
): Iterable<Problem> {
  for (const provider of PROVIDER_NAMES) {
    const section = PROVIDERS[provider].configKey;
    if (provider === settings.ingress.provider || !ingress[section]) continue;
    yield {
      path: ['ingress', section],
      message: `these settings would do nothing, since the provider is ${settings.ingress.provider}`,
      remedy: `set "provider: ${provider}", or remove them (over a file that you extend, write "${section}: null")`,
    };
  }
}

export function* serviceProblems({ ingress }: KnativeConfig, settings: ResolvedSettings): Iterable<Problem> {
  if (!ingress?.service) return;
  const { type, nodePorts, externalIPs = [] } = ingress.service;
  const path = ['ingress', 'service'];
  if (!settings.ingress.gateway) {
    yield {
      path,
      message: 'with Gateway API there is no gateway Service that we know',
      remedy: 'set these on your Gateway, or use istio, kourier or contour',
    };
  }
  yield* typeProblems(ingress.service);
  if (type === 'ClusterIP' && (nodePorts?.http ?? nodePorts?.https)) {
    yield {
      path: [...path, 'nodePorts'],
      message: 'a ClusterIP Service has no node ports',
      remedy: 'use "type: NodePort", or remove them',
    };
  }
  if (nodePorts?.http && nodePorts.http === nodePorts.https) {
    yield {
      path: [...path, 'nodePorts', 'https'],
      message: `http has the port ${nodePorts.http} too`,
      remedy: 'give each a port of its own',
    };
  }
  for (const [index, address] of externalIPs.entries()) {
    if (!ipaddr.isValid(address) || !UNUSABLE_RANGES.includes(ipaddr.parse(address).range())) continue;
    yield {
      path: [...path, 'externalIPs', index],
      message: `Kubernetes refuses ${address}, as it does every loopback, link-local or unspecified address`,
      remedy: 'write an address that your network routes to the nodes',
    };
  }
}

/** The fields that the API server takes only on some types of Service. */
function* typeProblems(service: GatewayServiceConfig): Iterable<Problem> {
  const { type = 'LoadBalancer', externalTrafficPolicy, externalIPs = [] } = service;
  for (const key of ['loadBalancerIP', 'loadBalancerClass', 'loadBalancerSourceRanges'] as const) {
    if (type === 'LoadBalancer' || !service[key]?.length) continue;
    yield {
      path: ['ingress', 'service', key],
      message: `a ${type} Service has no load balancer`,
      remedy: 'use "type: LoadBalancer", or remove this key',
    };
  }
  if (externalTrafficPolicy && type === 'ClusterIP' && externalIPs.length === 0) {
    yield {
      path: ['ingress', 'service', 'externalTrafficPolicy'],
      message: 'a ClusterIP Service with no externalIPs gets no outside traffic',
      remedy: 'use another type, or remove this key',
    };
  }
}

export function* domainProblems(config: KnativeConfig, settings: ResolvedSettings): Iterable<Problem> {
  const { domain, domains = {}, ingress, tls } = config;
  const hasLoadBalancer =
    settings.ingress.gateway && (ingress?.service?.type ?? 'LoadBalancer') === 'LoadBalancer';
  if (settings.domain === MAGIC_DOMAIN && !hasLoadBalancer) {
    yield {
      path: ['domain'],
      message:
        'sslip.io is computed from an address, and this gateway has neither externalIPs nor a load balancer that we know',
      remedy: `${settings.ingress.gateway ? 'add ingress.service.externalIPs, or ' : ''}write the domain in full, such as 192.0.2.10.sslip.io`,
    };
  }
  for (const [name, { selector }] of Object.entries(domains)) {
    const path = ['domains', name];
    if (name === domain)
      yield {
        path,
        message: 'this is the default domain already',
        remedy: 'remove it here, or from "domain"',
      };
    else if (Object.keys(selector).length === 0)
      yield {
        path,
        message: 'an empty selector takes every Service',
        remedy: 'add a label, or set it as "domain"',
      };
  }
  if ((tls?.secret ?? issuesForDomains(config)) && !hasDomain(config)) {
    yield {
      path: ['tls'],
      message: `TLS needs a domain ${tls?.secret ? 'that the certificate covers' : 'to issue certificates for'}`,
      remedy: 'add "domain: apps.example.com" with a domain of yours, or "domain: sslip.io" to try it out',
    };
  }
}

/** A manifest that its `install` would never read. */
export function* manifestProblems(config: KnativeConfig, settings: ResolvedSettings): Iterable<Problem> {
  // Istio can also be installed by istioctl, so it has a rule of its own.
  for (const party of THIRD_PARTIES.filter((each) => each !== ISTIO)) {
    const install = party.settingsIn(settings)?.install;
    if (!sectionOf(config, party).manifest || !install || install === 'manifest') continue;
    yield {
      path: [...party.configKey, 'manifest'],
      message: `this would not be read, since "install" is ${install}`,
      remedy: 'set "install: manifest", or remove it',
    };
  }
}
