import type { Construct } from 'constructs';
import type { KnativeConfig } from '../../config/types.js';
import type { ResolvedSettings } from '../../core/settings.js';
import { CertManager } from '../tls/cert-manager.js';
import type { Component } from '../base/component.js';
import type { ComponentProps } from '../base/customize/props.js';
import { Contour } from '../networking/contour/contour.js';
import { Guardrails } from '../policy/guardrails/guardrails.js';
import { INJECTION_LABELS } from '../networking/istio/manifest/defaults.js';
import { Istio } from '../networking/istio/manifest/index.js';
import { Mesh } from '../networking/istio/mesh.js';
import { NetCertManager } from '../tls/net-certmanager.js';
import { NetContour } from '../networking/contour/net-contour.js';
import { NetGatewayApi } from '../networking/gateway-api/net-gateway-api.js';
import { NetHttp01 } from '../tls/net-http01.js';
import { NetIstio } from '../networking/istio/net-istio.js';
import { NetKourier } from '../networking/kourier/net-kourier.js';
import { ServingCore } from '../serving/core/index.js';
import { ServingCrds } from '../serving/crds/index.js';
import { ServingHpa } from '../serving/hpa.js';
import { TlsIssuer } from '../tls/issuer.js';
import { configData } from './settings/config-data.js';
import { addOnRelease, tlsAddOn } from './settings/releases.js';
import type { ThirdPartyManifests } from './third-party.js';

export interface Blueprint {
  readonly config: KnativeConfig;
  readonly settings: ResolvedSettings;
  readonly thirdParty: ThirdPartyManifests;
}

/** The props that all components of an install share. */
export function commonProps({ config, settings }: Blueprint): ComponentProps {
  return {
    ...config,
    version: settings.version,
    namespace: settings.namespace,
    config: configData(config, settings),
  };
}

/** Adds the components that the configuration calls for. */
export function addComponents(scope: Construct, blueprint: Blueprint): Component[] {
  const { config, settings } = blueprint;
  const props = commonProps(blueprint);
  const namespaceLabels = settings.istio?.sidecarInjection ? INJECTION_LABELS : undefined;
  return [
    new ServingCrds(scope, 'crds', props),
    new ServingCore(scope, 'core', { ...props, ingressProvider: settings.ingress.provider, namespaceLabels }),
    ...(config.extensions?.hpa ? [new ServingHpa(scope, 'hpa', props)] : []),
    ...addIngress(scope, blueprint, props),
    ...addTls(scope, blueprint, props),
    ...(config.guardrails
      ? [
          new Guardrails(scope, 'guardrails', {
            ...props,
            ...config.guardrails,
            exceptNamespaces: settings.istio?.injectNamespaces,
          }),
        ]
      : []),
  ];
}

function* addIngress(
  scope: Construct,
  { config, settings, thirdParty }: Blueprint,
  common: ComponentProps,
): Iterable<Component> {
  const { service, istio, kourier, gatewayApi } = config.ingress ?? {};
  const props = { ...common, version: settings.ingress.version };
  switch (settings.ingress.provider) {
    case 'istio':
      if (thirdParty.istio)
        yield new Istio(scope, 'istio', { ...props, objects: thirdParty.istio, istio, service });
      yield new Mesh(scope, 'mesh', {
        ...props,
        istio: { ...istio, sidecarInjection: settings.istio?.sidecarInjection },
      });
      yield new NetIstio(scope, 'net-istio', {
        ...props,
        istioNamespace: istio?.namespace,
        gateway: istio?.gateway,
      });
      break;
    case 'contour':
      if (thirdParty.contour)
        yield new Contour(scope, 'contour', { ...props, objects: thirdParty.contour, service });
      yield new NetContour(scope, 'net-contour', props);
      break;
    case 'kourier':
      yield new NetKourier(scope, 'net-kourier', { ...props, gatewayNamespace: kourier?.namespace, service });
      break;
    case 'gateway-api':
      yield new NetGatewayApi(scope, 'net-gateway-api', { ...props, gatewayApi });
  }
}

function* addTls(
  scope: Construct,
  { config, settings, thirdParty }: Blueprint,
  props: ComponentProps,
): Iterable<Component> {
  const { tls } = config;
  if (thirdParty.certManager)
    yield new CertManager(scope, 'cert-manager', { ...props, objects: thirdParty.certManager });
  const addOn = tlsAddOn(config, settings.version);
  const version = addOn ? addOnRelease(addOn, settings.version, tls?.version) : settings.version;
  if (addOn === 'net-http01') {
    yield new NetHttp01(scope, addOn, { ...props, version, acmeServer: tls?.acme?.server });
    return;
  }
  if (addOn) yield new NetCertManager(scope, addOn, { ...props, version });
  if (tls?.acme ?? tls?.selfSigned)
    yield new TlsIssuer(scope, 'issuer', { ...props, tls, ingressProvider: settings.ingress.provider });
}
