import type { KnativeConfig } from '../../../config/types.js';
import type { IstioSettings, NamespacedName } from '../../../core/settings.js';
import { istioFor } from '../../../releases/index.js';
import {
  ISTIO_GATEWAY,
  ISTIO_GATEWAY_SELECTOR,
  ISTIO_NAMESPACE,
} from '../../../releases/third-parties/istio.js';
import { bareVersion } from '../../../releases/version.js';
import { foreignGatewayFields } from '../../base/edit/gateway-service.js';
import { applyPatches } from '../../base/edit/patches.js';
import type { External, InstallContext, Networking } from '../../base/feature.js';
import {
  existingIstioImages,
  istioOperator,
  istioReplaceableImages,
  istioWorkloadNames,
} from './istioctl/operator.js';
import { Istio } from './manifest/index.js';
import { injectionLabels, istioVersionOf } from './manifest/values.js';
import { Mesh, mtlsModeOf, namespacesFromManifests } from './mesh.js';
import { NetIstio } from './net-istio.js';
import { istioProblems } from './problems.js';

export const istio: Networking = {
  settings: (config, { namespace, release }) => ({ istio: istioSettings(config, namespace, release) }),
  gateway: gatewayService,
  rules: [istioProblems],
  namespaceLabels: ({ istio: own }) => (own?.sidecarInjection ? injectionLabels(own.revision) : undefined),
  add(scope, { config, settings, thirdParty: { istio: objects }, props }) {
    const { service, istio: given } = config.ingress ?? {};
    if (objects) new Istio(scope, 'istio', { ...props, objects, istio: given, service });
    new Mesh(scope, 'mesh', {
      ...props,
      istio: { ...given, sidecarInjection: settings.istio?.sidecarInjection },
      exceptNamespaces: namespacesFromManifests(settings),
    });
    new NetIstio(scope, 'net-istio', {
      ...props,
      version: settings.ingress.version,
      istioNamespace: given?.namespace,
      gateway: given?.gateway,
      tls: config.tls,
    });
  },
  external,
};

function gatewayService({ ingress }: KnativeConfig): NamespacedName {
  const { namespace = ISTIO_NAMESPACE, gateway } = ingress?.istio ?? {};
  return { namespace, name: gateway?.service ?? ISTIO_GATEWAY };
}

function istioSettings(config: KnativeConfig, namespace: string, netIstioVersion: string): IstioSettings {
  const given = config.ingress?.istio ?? {};
  const gateway = gatewayService(config);
  const sidecarInjection = given.sidecarInjection ?? given.injectNamespaces?.includes(namespace) ?? false;
  return {
    install: given.install ?? 'istioctl',
    version: given.version ? bareVersion(given.version) : istioFor(netIstioVersion),
    namespace: gateway.namespace,
    gateway: { service: gateway.name, selector: given.gateway?.selector ?? ISTIO_GATEWAY_SELECTOR },
    ...(given.revision && { revision: given.revision }),
    sidecarInjection,
    injectNamespaces: [...new Set(given.injectNamespaces)].filter((name) => name !== namespace),
    mtls: mtlsModeOf({ ...given, sidecarInjection }),
  };
}

function external({ config, settings, thirdParty }: InstallContext): External {
  if (settings.istio?.install === 'manifest') {
    const { version, gateway } = settings.istio;
    if (!thirdParty.istio) return { workloads: [gateway.service], imageKeys: [gateway.service] };
    return {
      settings: { istio: { ...settings.istio, version: istioVersionOf(thirdParty.istio) ?? version } },
    };
  }
  if (settings.istio?.install === 'existing') {
    return {
      images: existingIstioImages(config, settings),
      foreignFields: foreignGatewayFields(gatewayService(config), config.ingress?.service),
    };
  }
  const { operator, images } = istioOperator(config, settings);
  const patched = [operator];
  const problems = applyPatches(patched, config.patches);
  return {
    istioOperator: patched[0],
    images,
    problems,
    workloads: istioWorkloadNames(settings),
    imageKeys: istioReplaceableImages(settings),
  };
}
