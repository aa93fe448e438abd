import type { Network, NetworkContext } from '../network.js';
import type { ThirdParty } from '../third-parties/index.js';
import type { NamespacedName, ReleasedComponent } from '../types.js';

/** What takes traffic from outside the cluster, and from inside. */
export interface Gateways {
  readonly external?: NamespacedName;
  readonly local?: NamespacedName;
}

/** All that the model and the installer know of a networking layer. */
export interface ProviderDescriptor {
  readonly component: ReleasedComponent;
  /** Its section under `ingress` in a configuration. */
  readonly configKey: string;
  /** The value of `ingress-class` that its controller answers to. */
  readonly ingressClass: string;
  /** The name of its controller's Deployment, in Knative's namespace. */
  readonly controller: string;
  /** The ConfigMap that its controller reads, in Knative's namespace. */
  readonly configMap: string;
  /** The gateway Services that it uses unless told otherwise. */
  readonly services: Required<Gateways>;
  /** The Gateway API objects that it uses unless told otherwise. They are the user's, and so are their Services. */
  readonly gatewayObjects?: Required<Gateways> & { readonly className: string };
  /** The software that runs its gateways, unless that is its own or the user's. */
  readonly thirdParty?: ThirdParty;
  /** Its gateways' pods and flows, unless a third party brings them. */
  readonly network?: (context: NetworkContext) => Network;
  /** The first release whose controller declares its metrics port, where not all do. */
  readonly metricsPortSince?: string;
  /** From this release on it speaks TLS to Knative's pods, and serves it for cluster-local names. */
  readonly internalTlsSince?: string;
}
