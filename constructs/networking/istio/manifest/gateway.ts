import type { IstioGatewayConfig } from '../../../../config/types.js';
import { isEmpty } from '../../../../core/field-path.js';
import { findNamed, ofKind, podTemplateOf, type Manifest, type Typed } from '../../../../core/manifest.js';
import { invalidAt } from '../../../../core/problem.js';
import { formatLabels, hasLabels } from '../../../../core/selectors.js';
import { qualified } from '../../../../core/text.js';
import {
  ISTIO_GATEWAY,
  ISTIO_GATEWAY_SELECTOR,
  ISTIO_NAMESPACE,
} from '../../../../releases/third-parties/istio.js';
import type { Labels } from '../../../base/model/part.js';
import { istioPath } from './values.js';

export interface IngressGateway {
  readonly namespace: string;
  readonly service: string;
  readonly selector: Labels;
}

/** The defaults are what net-istio assumes while config-istio names no gateway. */
export function gatewayOf(
  namespace = ISTIO_NAMESPACE,
  { service = ISTIO_GATEWAY, selector = {} }: IstioGatewayConfig = {},
): IngressGateway {
  // An empty selector would put Knative's Gateways on every proxy of the mesh.
  return { namespace, service, selector: isEmpty(selector) ? ISTIO_GATEWAY_SELECTOR : selector };
}

/** Refuses a manifest in which Knative's Gateways would reach no pod, or other pods than the Service does. */
export function requireGateway(objects: readonly Manifest[], gateway: IngressGateway): void {
  const { namespace, service: name, selector } = gateway;
  const service = findNamed(objects, 'Service', name, namespace);
  if (!service) {
    const found = ingressServices(objects).map(qualified).join(', ') || 'none';
    throw invalidAt(
      istioPath('gateway', 'service'),
      `the manifest has no Service ${namespace}/${name} (its ingress gateways: ${found})`,
      remedyFrom(ingressServices(objects)),
    );
  }
  const pods = objects
    .filter(({ metadata }) => metadata.namespace === namespace)
    .map((object) => podTemplateOf(object)?.metadata?.labels);
  if (pods.some((labels) => hasLabels(labels, selector) && hasLabels(labels, service.spec?.selector))) return;
  throw invalidAt(
    istioPath('gateway', 'selector'),
    `no pod behind the Service ${namespace}/${name} has the labels ${formatLabels(selector)}, so Knative's gateways would have no endpoints`,
    remedyFrom([service]),
  );
}

/** Istio's charts label a gateway's pods `istio`, after its name. */
function ingressServices(objects: readonly Manifest[]): Typed<'Service'>[] {
  return ofKind(objects, 'Service').filter(
    ({ spec }) => spec?.selector?.istio && !/^pilot$|egress|eastwest/.test(spec.selector.istio),
  );
}

function remedyFrom([service]: readonly Typed<'Service'>[]): string {
  if (!service) return 'use a manifest with an ingress gateway, or install: istioctl, which makes one';
  const { name, namespace } = service.metadata;
  const { istio, ...others } = service.spec?.selector ?? {};
  const labels = Object.entries(istio ? { istio } : others).map(([key, value]) => `${key}: ${value}`);
  return `under ingress.istio, write "namespace: ${namespace}" and "gateway: {service: ${name}, selector: {${labels.join(', ')}}}"`;
}
