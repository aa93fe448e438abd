import type { Construct } from 'constructs';
import type { Provider } from '../../../core/settings.js';
import { Component } from '../../base/component.js';
import type { ComponentProps } from '../../base/customize/props.js';
import { k8s } from '../../base/k8s.js';
import { modelOf, type Part } from '../../base/model/part.js';
import { addAccess } from './access.js';
import { addCertificates } from './certificates.js';
import { addConfiguration, QUEUE_PROXY_IMAGES } from './configuration.js';
import { configureController } from './controller-settings.js';
import { addWebhook } from './webhook.js';
import { addActivator, addAutoscaler, addController } from './workloads.js';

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
      ...modelOf('serving', props, (serving) => define(serving, props)),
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
  addConfiguration(serving, props.ingressProvider ?? 'istio');
  addCertificates(serving);
  addActivator(serving);
  addAutoscaler(serving);
  addController(serving);
  addWebhook(serving);
}
