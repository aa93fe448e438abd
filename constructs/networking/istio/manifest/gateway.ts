import { findNamed, ofKind, podTemplateOf, type Manifest, type Typed } from '../../../../core/manifest.js';
import { invalidAt } from '../../../../core/problem.js';
import { formatLabels, hasLabels } from '../../../../core/selectors.js';
import { qualified } from '../../../../core/text.js';
import type { IngressGateway } from '../gateways.js';
import { istioPath } from './values.js';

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
