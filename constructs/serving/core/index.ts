import type { Construct } from 'constructs';
import type { Provider } from '../../../core/settings.js';
import { Component } from '../../base/component.js';
import type { ComponentProps } from '../../base/customize/props.js';
import { k8s } from '../../base/k8s.js';
import {
  certificateSecret,
  DATA_PLANE_CERTS,
  ROUTING_CERTS,
  routingCertificate,
} from '../../base/model/internal-tls.js';
import { modelOf, type Part } from '../../base/model/part.js';
import { addAccess } from './access.js';
import { addConfiguration, QUEUE_PROXY_IMAGES } from './configuration.js';
import { configureController } from './controller-settings.js';
import { addActivator, addAutoscaler, addController, addWebhook } from './workloads.js';

export interface ServingCoreProps extends ComponentProps {
  /**
   * The networking layer that `ingress-class` names.
   * @default istio
   */
  readonly ingressProvider?: Provider;
  /**
   * More labels for Knative's Namespace.
   * @default none
   */
  readonly namespaceLabels?: Readonly<Record<string, string>>;
  /**
   * Annotations for Knative's Namespace.
   * @default none
   */
  readonly namespaceAnnotations?: Readonly<Record<string, string>>;
}

/** Knative Serving's namespace, access rules, ConfigMaps and four workloads. It needs `ServingCrds`. */
export class ServingCore extends Component {
  constructor(scope: Construct, id: string, props: ServingCoreProps) {
    super(scope, id, 'serving-core', props, {
      ...modelOf('serving', props, define),
      configure: (objects) => configureController(objects, props),
      imageRules: QUEUE_PROXY_IMAGES,
    });
  }
}

function define(serving: Part, props: ServingCoreProps): void {
  serving
    .labelled(props.namespaceLabels ?? {})
    .addClusterScoped(k8s.KubeNamespace, serving.namespace, { annotations: props.namespaceAnnotations });
  addAccess(serving);
  addConfiguration(
    serving,
    props.ingressProvider ?? 'istio',
    props.config?.['config-deployment']?.['queue-sidecar-image']?.toString(),
  );
  addCertificates(serving);
  addActivator(serving);
  addAutoscaler(serving);
  addController(serving);
  addWebhook(serving);
}

/** What encryption between Knative's own pods needs. It lies idle until that is turned on. */
function addCertificates(serving: Part): void {
  if (serving.release.since('1.14')) {
    routingCertificate(serving.labelledOnly({}), ['data-plane.knative.dev']);
    return;
  }
  const isFirstScheme = serving.release.before('1.12');
  certificateSecret(serving, 'serving-certs-ctrl-ca', 'data-plane');
  certificateSecret(serving, DATA_PLANE_CERTS, 'data-plane');
  certificateSecret(serving, ROUTING_CERTS, 'data-plane-routing', isFirstScheme ? { 'routing-id': '0' } : {});
  if (isFirstScheme) certificateSecret(serving, 'control-serving-certs', 'control-plane');
}
