import type { Toleration } from 'kubernetes-types/core/v1.js';
import type { Provider } from '../releases/providers/index.js';
import type { EventingSettings } from '../releases/third-parties/eventing.js';
import { EVENTING_NAMESPACE } from '../releases/third-parties/eventing.js';
import type { NamespacedName } from '../releases/types.js';
import type { Manifest } from './manifest.js';
import type { ImagePair, MirrorRules } from './mirror.js';

export const PLAN_FORMAT_VERSION = 1;
export const DEFAULT_NAMESPACE = 'knative-serving';
export const DEFAULT_CLUSTER_DOMAIN = 'cluster.local';

/** Where a synthesized folder keeps what is not applied by name. */
export const EXTRAS = {
  plan: 'extras/plan/plan.json',
  istioOperator: 'extras/istio-operator.yaml',
  foreignFields: 'extras/existing-objects.yaml',
  postInstall: 'extras/post-install-jobs.yaml',
} as const;

export type { NamespacedName, Provider };

export interface IstioSettings {
  readonly install: 'istioctl' | 'manifest' | 'existing';
  /** The version that we install; for `existing`, the one tested with the release. */
  readonly version: string;
  readonly namespace: string;
  readonly gateway: { readonly service: string; readonly selector: Readonly<Record<string, string>> };
  /** The revision or tag whose injector the namespaces ask for. */
  readonly revision?: string;
  readonly sidecarInjection: boolean;
  readonly injectNamespaces: readonly string[];
  readonly mtls?: 'PERMISSIVE' | 'STRICT' | 'DISABLE';
}

export interface RegistrySettings extends MirrorRules {
  /** False when the objects keep the original image names. */
  readonly rewrite: boolean;
  readonly pullSecrets: readonly string[];
  /** Where users run Knative Services, whose queue-proxy needs the pull secrets too. */
  readonly workloadNamespaces: readonly string[];
  /** PEM text of the registry's CA. */
  readonly caBundle?: string;
}

export interface NetworkPolicySettings {
  readonly namespaces: readonly string[];
  readonly alreadyIsolated: readonly string[];
  readonly apiServerPorts?: readonly number[];
  readonly dnsPorts?: readonly number[];
  readonly prometheusNamespace?: string;
}

/** What the installer needs to know beyond the objects. This is a stored format: add, never change. */
export interface ResolvedSettings {
  readonly formatVersion: typeof PLAN_FORMAT_VERSION;
  /** Serving's release. */
  readonly version: string;
  readonly namespace: string;
  readonly clusterDomain: string;
  readonly platform: 'kubernetes' | 'openshift';
  /** Set when the configuration lowers the release's own Kubernetes minimum. */
  readonly kubernetesMinVersion?: string;
  readonly ingress: {
    readonly provider: Provider;
    /** The net-* release. */
    readonly version: string;
    /** The Service that takes outside traffic. Gateway API has none that we know. */
    readonly gateway?: NamespacedName;
    /** What the configuration asks of that Service. */
    readonly service?: {
      readonly type?: string;
      readonly externalIPs?: readonly string[];
      readonly nodePorts?: { readonly http?: number; readonly https?: number };
      readonly externalTrafficPolicy?: string;
      readonly loadBalancerIP?: string;
      readonly loadBalancerClass?: string;
      readonly loadBalancerSourceRanges?: readonly string[];
      readonly ipFamilyPolicy?: string;
    };
  };
  readonly istio?: IstioSettings;
  readonly contour?: { readonly install: 'manifest' | 'existing' };
  readonly gatewayApi?: { readonly external?: NamespacedName; readonly local?: NamespacedName };
  /** The default domain. `sslip.io` alone means that apply computes it from the gateway's address. */
  readonly domain?: string;
  /** The load balancer in front of the node ports. */
  readonly edgeAddress?: string;
  readonly tls?: {
    readonly provider: 'cert-manager' | 'http01';
    readonly issuer?: string;
    readonly certManager?: 'manifest' | 'existing';
  };
  /** The name of the Secret with the gateway's own certificate. */
  readonly tlsSecret?: string;
  readonly registry: RegistrySettings;
  /** Every image that the install can pull, sorted by source. */
  readonly images: readonly ImagePair[];
  readonly guardrails?: { readonly namespaces: readonly string[] };
  /** Those of `workloads."*"`, where Knative lets a Service have any. */
  readonly smokeTolerations?: readonly Toleration[];
  readonly networkPolicies?: NetworkPolicySettings;
  readonly gitops?: { readonly engine: 'flux' | 'argocd' };
  readonly eventing?: EventingSettings;
  /** Only while `lock` runs an app: the checksum of the objects of each manifest that it was given. */
  readonly manifestChecksums?: Readonly<Record<string, string>>;
}

/** The plan file of a synthesized folder. */
export interface StoredSettings extends ResolvedSettings {
  /** Every file that synth wrote to the folder. It deletes no other. */
  readonly files: readonly string[];
  /** The files end with a comment that shows them to be whole. Absent in an earlier folder. */
  readonly endLines?: boolean;
}

/** Present in a synthesized folder while its files are being replaced. It lists those of both outputs. */
export const UNFINISHED_MARKER = '.cdk8s-knative-unfinished';

/** A synthesized install, in memory: what operations and checks work from. */
export interface Installation {
  readonly settings: ResolvedSettings;
  /** The objects to apply, in the order of their phases. */
  readonly objects: readonly Manifest[];
  /** The input of `istioctl install`, in Istio's `istioctl` mode. */
  readonly istioOperator?: Manifest;
  /** Only the fields to set on objects that someone else installed, such as an existing gateway's Service. */
  readonly foreignFields: readonly Manifest[];
  /** The Jobs that end an upgrade to this release. */
  readonly postInstall: readonly Manifest[];
  /** The objects, by `keyOf`, that may hold fields which nothing has checked. Default: all, as a folder can be edited. */
  readonly edited?: readonly string[];
}

/** What the `Knative` construct leaves on its Namespace. This is a stored format: add, never change. */
export interface PlanAnnotation extends Pick<Installation, 'istioOperator' | 'postInstall'> {
  readonly plan: ResolvedSettings;
  readonly borrowed: Installation['foreignFields'];
}

/** What a single component leaves on one of its workloads. This is a stored format: add, never change. */
export interface RegistryAnnotation {
  readonly registry: Partial<RegistrySettings>;
  readonly images: readonly ImagePair[];
}

/** Serving's namespace, and Eventing's where the install has that. */
export function knativeNamespaces({ namespace, eventing }: ResolvedSettings): string[] {
  return eventing ? [namespace, EVENTING_NAMESPACE] : [namespace];
}

/** The Secret of `tls.secret`, which is in the gateway's namespace. */
export function tlsSecretOf({
  tlsSecret: name,
  ingress,
  gatewayApi,
}: ResolvedSettings): NamespacedName | undefined {
  const gateway = ingress.gateway ?? gatewayApi?.external;
  return name && gateway ? { namespace: gateway.namespace, name } : undefined;
}

export const MAGIC_DOMAIN = 'sslip.io';

/** The sslip.io domain that resolves to `address`. */
export function magicDomainFor(address: string): string {
  const label = address.replaceAll(':', '-').replace(/^-/, '0-').replace(/-$/, '-0');
  return `${label}.${MAGIC_DOMAIN}`;
}
