import type { IstioConfig, KnativeConfig } from '../../../config/types.js';
import type { Problem } from '../../../core/problem.js';
import type { IstioSettings, ResolvedSettings } from '../../../core/settings.js';
import { EVENTING_NAMESPACE } from '../../../releases/third-parties/eventing.js';
import { ISTIOD } from '../../../releases/third-parties/istio.js';
import { atLeast } from '../../../releases/version.js';
import { resourceProblems } from '../../base/edit/resources.js';
import { outlinesOf } from './istioctl/outline.js';
import { istioPath, PROXY_RESOURCES } from './manifest/values.js';
import { namespacesFromManifests } from './mesh.js';

const OLDEST = '1.18';

/** The settings for Istio that cannot work, or cannot take effect in the way that it is installed. */
export function istioProblems(config: KnativeConfig, settings: ResolvedSettings): Problem[] {
  const { istio } = settings;
  if (!istio) return [];
  const given = config.ingress?.istio ?? {};
  return [
    ...sidecarProblems(given, istio),
    ...injectionProblems(given, settings),
    ...gatewayProblems(istio),
    ...manifestProblems(given, istio),
    ...(istio.install === 'istioctl' ? istioctlProblems(config, istio) : []),
  ];
}

function* sidecarProblems({ proxy }: IstioConfig, { install }: IstioSettings): Iterable<Problem> {
  const path = istioPath('proxy', 'resources');
  if (!proxy?.resources) return;
  if (install !== 'existing') return yield* resourceProblems(PROXY_RESOURCES, proxy.resources, path);
  yield {
    path,
    message: "an existing Istio's sidecars get their resources from whoever installed it",
    remedy: 'remove this key, and set values.global.proxy.resources in that install',
  };
}

function* injectionProblems(
  { injectNamespaces = [] }: IstioConfig,
  settings: ResolvedSettings,
): Iterable<Problem> {
  const early = namespacesFromManifests(settings).filter((name) => name !== EVENTING_NAMESPACE);
  for (const name of early.filter((each) => injectNamespaces.includes(each))) {
    yield {
      path: istioPath('injectNamespaces', injectNamespaces.indexOf(name)),
      message: `the pods in ${name} start beside istiod, before it can inject them`,
      remedy: 'remove this entry',
    };
  }
}

function* gatewayProblems({ gateway }: IstioSettings): Iterable<Problem> {
  if (Object.keys(gateway.selector).length === 0) {
    yield {
      path: istioPath('gateway', 'selector'),
      message: 'an empty selector would make a gateway of every proxy',
      remedy: "write the labels of the gateway's pods, such as {istio: ingressgateway}",
    };
  }
  if ([ISTIOD, 'knative-local-gateway'].includes(gateway.service)) {
    yield {
      path: istioPath('gateway', 'service'),
      message: `another Service of the install is named ${gateway.service}`,
      remedy: "write the name of the ingress gateway's Service, such as istio-ingressgateway",
    };
  }
}

function* manifestProblems({ manifest }: IstioConfig, istio: IstioSettings): Iterable<Problem> {
  if (istio.install !== 'manifest' && (manifest?.source || manifest?.sha256)) {
    yield {
      path: istioPath('manifest'),
      message: `only "install: manifest" reads a manifest, and install is ${istio.install}`,
      remedy: 'write "install: manifest", or remove this key',
    };
  }
  if (istio.install === 'manifest' && istio.injectNamespaces.includes(istio.namespace)) {
    yield {
      path: istioPath('injectNamespaces', istio.injectNamespaces.indexOf(istio.namespace)),
      message: `${istio.namespace} is Istio's own namespace, whose pods take no sidecar`,
      remedy: 'remove this entry',
    };
  }
}

function* istioctlProblems(config: KnativeConfig, istio: IstioSettings): Iterable<Problem> {
  if (istio.revision) {
    yield {
      path: istioPath('revision'),
      message: 'through istioctl we install the default revision, and upgrade it in place',
      remedy: 'remove this key, or install the revision yourself and write "install: existing"',
    };
  }
  if (!atLeast(istio.version, OLDEST)) {
    yield {
      path: istioPath('version'),
      message: `Istio ${istio.version} is older than ${OLDEST}, the oldest that we write an IstioOperator for`,
      remedy:
        'remove this key to get the tested version, or install Istio yourself and write "install: existing"',
    };
    return;
  }
  for (const { name, settings, range, problems } of Object.values(outlinesOf(config, istio))) {
    yield* problems;
    if (!settings.disruptionBudget || range.minReplicas > 1 || !atLeast(istio.version, '1.28')) continue;
    yield {
      path: ['workloads', name, 'disruptionBudget'],
      message: `istioctl ${istio.version} creates no budget for a workload that may have one pod`,
      remedy: 'add "replicas: 2" or highAvailability, or remove this key',
    };
  }
}
