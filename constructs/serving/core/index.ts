import type { Construct } from 'constructs';
import { isEmpty } from '../../../core/field-path.js';
import { findNamed, isKind } from '../../../core/manifest.js';
import type { Provider } from '../../../core/settings.js';
import { CORE_FILE, JOBS_FILE } from '../../../releases/files/index.js';
import { Component } from '../../base/component.js';
import type { ComponentProps } from '../../base/customize/props.js';
import { k8s } from '../../base/k8s.js';
import {
  certificateSecret,
  DATA_PLANE_CERTS,
  dropIdleRoutingCertificate,
  ROUTING_CERTS,
  routingCertificate,
} from '../../base/model/internal-tls.js';
import { addKeys, modelOf, sortedKeys, type Part } from '../../base/model/part.js';
import { addAccess } from './access.js';
import { addConfiguration, ingressClassOf, QUEUE_PROXY_IMAGES } from './configuration.js';
import { configureController } from './controller-settings.js';
import { addActivator, addAutoscaler, addController, addWebhook, isOfHpa } from './workloads.js';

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
      ...modelOf('serving', props, {
        define,
        // What the Jobs need, such as an account, is applied with the core.
        files: [CORE_FILE, JOBS_FILE],
        select: (object) =>
          !isKind(object, 'CustomResourceDefinition') && !isKind(object, 'Job') && !isOfHpa(object),
        adapt: (serving) => adapt(serving, props),
        imageRules: QUEUE_PROXY_IMAGES,
      }),
      configure(objects) {
        configureController(objects, props);
        dropIdleRoutingCertificate(objects);
      },
    });
  }
}

function adapt(serving: Part, props: ServingCoreProps): void {
  const { namespaceLabels, namespaceAnnotations, ingressProvider = 'istio', config } = props;
  const { objects } = serving.model;
  const { metadata } = findNamed(objects, 'Namespace', serving.namespace) ?? {};
  if (metadata) metadata.labels = sortedKeys({ ...metadata.labels, ...namespaceLabels });
  if (metadata && !isEmpty(namespaceAnnotations))
    metadata.annotations = { ...metadata.annotations, ...namespaceAnnotations };
  addKeys(serving, 'config-network', { 'ingress-class': ingressClassOf(ingressProvider) });
  const image = config?.['config-deployment']?.['queue-sidecar-image']?.toString();
  for (const site of QUEUE_PROXY_IMAGES.sites(objects))
    if (image && site.key === 'queue-proxy') site.write(image);
}

function define(serving: Part): void {
  serving.addClusterScoped(k8s.KubeNamespace, serving.namespace, {});
  addAccess(serving);
  addConfiguration(serving);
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
