import { isDeepStrictEqual } from 'node:util';
import type { PatchTarget } from '../../config/types.js';
import { istioGatewaysIn } from '../../core/config-keys/index.js';
import { isEmpty } from '../../core/field-path.js';
import { isRecord, ofKind, type Manifest } from '../../core/manifest.js';
import type { Provider } from '../../core/settings.js';
import { PROVIDER_NAMES, PROVIDERS } from '../../releases/providers/index.js';
import { KOURIER_GATEWAY } from '../../releases/providers/kourier.js';
import { ISTIO_GATEWAY, ISTIO_NAMESPACE } from '../../releases/third-parties/istio.js';
import type { ServingSpec } from './api.js';
import { podPatch, type Translation } from './translation.js';

type Ingress = NonNullable<ServingSpec['ingress']>;
type Keys = Readonly<Record<string, string>>;

const GATEWAYS = ['knative-ingress-gateway', 'knative-local-gateway'] as const;
/** By the numbers that the Operator's API has for them. */
const TLS_VERSIONS = ['TLS_AUTO', 'TLSV1_0', 'TLSV1_1', 'TLSV1_2', 'TLSV1_3'];

/** The Operator can install several. The one that counts is the one that Services use unless they name another. */
export function chooseProvider({ ingress }: ServingSpec, network: Keys, out: Translation): Provider {
  const enabled = PROVIDER_NAMES.filter((name) => (ingress ? ingress[name]?.enabled : name === 'istio'));
  const ingressClass = (network['ingress-class'] ?? network['ingress.class'])?.trim();
  const named = PROVIDER_NAMES.find((name) => PROVIDERS[name].ingressClass === ingressClass);
  const provider = named ?? (enabled.includes('istio') ? undefined : enabled[0]) ?? 'istio';
  for (const name of enabled.filter((each) => each !== provider))
    out.note(['ingress', name], `an install has one provider, and this one's is ${provider}`);
  if (!enabled.includes(provider))
    out.note(['ingress'], `${provider} is not enabled, and an install needs its provider, so it is added`);
  else if (ingressClass === undefined && provider !== 'istio')
    out.note(
      ['config', 'network'],
      `ingress-class is missing, so Knative expects Istio; it will name ${provider}`,
    );
  return provider;
}

/** What the Operator does unasked: it installs no Istio or Contour, and puts everything into one namespace. */
export function providerSettings(provider: Provider, namespace: string): object {
  const existing = { install: 'existing' };
  const own = { istio: existing, contour: existing, kourier: { namespace }, 'gateway-api': undefined }[
    provider
  ];
  return { provider, ...(own && { [provider]: own }) };
}

export function translateKourier(
  kourier: Ingress['kourier'] = {},
  objects: readonly Manifest[],
  out: Translation,
): void {
  out.set(['ingress', 'service'], {
    type: kourier['service-type'] || undefined,
    loadBalancerIP: kourier['service-load-balancer-ip'] || undefined,
    nodePorts: { http: kourier['http-port'] || undefined, https: kourier['https-port'] || undefined },
  });
  const name = kourier['bootstrap-configmap'];
  if (!name) return;
  const gateway = ofKind(objects, 'Deployment').find(({ metadata }) => metadata.name === KOURIER_GATEWAY);
  const volumes = gateway?.spec?.template.spec?.volumes
    ?.filter(({ configMap }) => configMap)
    .map((volume) => ({ name: volume.name, configMap: { name } }));
  out.patch({ kind: 'Deployment', name: KOURIER_GATEWAY }, podPatch({ volumes }));
}

export function translateIstio(istio: Ingress['istio'] = {}, keys: Keys, out: Translation): void {
  const defaults = Object.entries(keys)
    .flatMap(([key, text]) => istioGatewaysIn(key, text))
    .filter(({ isDefault }) => isDefault);
  const [external, local] = ['external', 'local'].map(
    (name) => defaults.find(({ side }) => side === name)?.service,
  );
  // The Operator puts the local gateway's Service where config-istio says that it is.
  const namespace = local?.namespace ?? ISTIO_NAMESPACE;
  if (namespace !== ISTIO_NAMESPACE) {
    out.set(['ingress', 'istio', 'namespace'], namespace);
    if (!external)
      out.note(
        ['config', 'istio'],
        `it names no external gateway, so that is taken to be in ${namespace} too`,
      );
  }
  if (external?.namespace === namespace && external.name !== ISTIO_GATEWAY)
    out.set(['ingress', 'istio', 'gateway', 'service'], external.name);

  const isShared = isDeepStrictEqual(istio[GATEWAYS[0]]?.selector, istio[GATEWAYS[1]]?.selector);
  for (const name of GATEWAYS) {
    const { selector, servers } = istio[name] ?? {};
    const replace = (target: PatchTarget, field: string, value: object | undefined): void => {
      if (!isEmpty(value))
        out.patch(target, { jsonPatch: [{ op: 'replace', path: `/spec/${field}`, value }] });
    };
    replace({ kind: 'Gateway', name }, 'servers', servers?.map(istioServer));
    if (isShared) out.replace(['ingress', 'istio', 'gateway', 'selector'], selector);
    else replace({ kind: 'Gateway', name }, 'selector', selector);
    if (!isShared && name === GATEWAYS[1]) replace({ kind: 'Service', name }, 'selector', selector);
  }
}

/** The Operator's API spells three fields in its own way. */
function istioServer(server: Record<string, unknown>): object {
  const [port, tls] = [server.port, server.tls].map((part) => (isRecord(part) ? { ...part } : undefined));
  if (port && 'target_port' in port) {
    port.targetPort = port.target_port;
    delete port.target_port;
  }
  for (const field of ['minProtocolVersion', 'maxProtocolVersion']) {
    if (tls && typeof tls[field] === 'number') tls[field] = TLS_VERSIONS[tls[field]] ?? tls[field];
  }
  return { ...server, ...(port && { port }), ...(tls && { tls }) };
}
