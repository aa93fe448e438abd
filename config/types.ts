// Made from config/schema/ by `npm run generate`. Do not edit.

export interface KnativeConfig {
  /**
   * Knative Serving's release. A minor such as `1.22` means its newest known patch. A release that we do not know is written in full, and comes from its files.
   */
  readonly version: string;
  /**
   * Where the files of a release that we do not know come from, and Eventing's.
   * @default none
   */
  readonly releaseFiles?: ReleaseFilesConfig;
  /**
   * Knative's namespace.
   * @default knative-serving
   */
  readonly namespace?: string;
  /**
   * The cluster's DNS domain, for Knative and for Istio.
   * @default cluster.local
   */
  readonly clusterDomain?: string;
  /**
   * The kind of cluster.
   * @default kubernetes
   */
  readonly platform?: 'kubernetes' | 'openshift';
  /**
   * Facts about the cluster.
   * @default none
   */
  readonly kubernetes?: KubernetesConfig;
  /**
   * Where images come from.
   * @default the official registries
   */
  readonly registry?: RegistryConfig;
  /**
   * The networking layer.
   * @default Istio through istioctl
   */
  readonly ingress?: IngressConfig;
  /**
   * The domain of Knative Services. `sslip.io` is computed from the gateway's address.
   * @default none: Services are reachable only inside the cluster
   */
  readonly domain?: string;
  /**
   * More domains, each for the Services with certain labels.
   * @default none
   */
  readonly domains?: Readonly<Record<string, DomainConfig>>;
  /**
   * Certificates for the domains, and inside the cluster.
   * @default none: plain HTTP
   */
  readonly tls?: TlsConfig;
  /**
   * Serving's optional parts.
   * @default none
   */
  readonly extensions?: ExtensionsConfig;
  /**
   * Knative Eventing, from its release files.
   * @default false
   */
  readonly eventing?: boolean | EventingConfig;
  /**
   * Several pods of each workload, spread over nodes and zones, with budgets that allow a drain.
   * @default none
   */
  readonly highAvailability?: HighAvailabilityConfig;
  /**
   * How replicas share their work. A change restarts the controllers.
   * @default none
   */
  readonly leaderElection?: LeaderElectionConfig;
  /**
   * Settings by the name of a Deployment, a DaemonSet or a Job. `"*"` reaches every pod that we start.
   * @default none
   */
  readonly workloads?: Readonly<Record<string, WorkloadConfig>>;
  /**
   * Keys of Knative's ConfigMaps, named with or without `config-`, checked against the release.
   * @default none
   */
  readonly config?: Readonly<Record<string, Readonly<Record<string, string | number | boolean>>>>;
  /**
   * Like `config`, for keys that we do not know. Nothing is checked.
   * @default none
   */
  readonly uncheckedConfig?: Readonly<Record<string, Readonly<Record<string, string | number | boolean>>>>;
  /**
   * Default resources and a quota for your users' namespaces.
   * @default none
   */
  readonly guardrails?: GuardrailsConfig;
  /**
   * Labels our namespaces with this Pod Security level, and makes our pods fit it.
   * @default no label
   */
  readonly podSecurity?: 'restricted';
  /**
   * The policies that let Knative work under default-deny.
   * @default none
   */
  readonly networkPolicies?: NetworkPoliciesConfig;
  /**
   * Metrics, alerts, a dashboard and traces.
   * @default none
   */
  readonly monitoring?: MonitoringConfig;
  /**
   * Settings for the cluster itself, written to `extras/tuning/`.
   * @default none
   */
  readonly tuning?: readonly ('fast-rollout' | 'fast-node-failure')[];
  /**
   * A load balancer in front of the node ports.
   * @default none
   */
  readonly edge?: EdgeConfig;
  /**
   * Your own objects: files, or objects written in place. They are mirrored, ordered and pruned with the rest.
   * @default none
   */
  readonly manifests?: readonly (string | Readonly<Record<string, unknown>>)[];
  /**
   * Changes to any object, applied last.
   * @default none
   */
  readonly patches?: readonly PatchConfig[];
  /**
   * Output for Flux or Argo CD.
   * @default none
   */
  readonly gitops?: GitOpsConfig;
}

export interface ReleaseFilesConfig {
  /**
   * A path or URL. `{component}` stands for `serving`, `net-kourier`, `eventing` and so on, `{version}` for its release, and `{file}` for each file's published name.
   * @default the official URLs
   */
  readonly source?: string;
}

export interface KubernetesConfig {
  /**
   * The cluster's version, which decides the flags that `tuning` emits, and whether Eventing's pods can pause before they end.
   * @default the release's minimum
   */
  readonly version?: string;
  /**
   * Whether Knative's pods get a `clusterDomain` other than the default as `CLUSTER_DOMAIN`. Without it they read the domain from their `resolv.conf`.
   * @default true
   */
  readonly clusterDomainVariable?: boolean;
  /**
   * Lets Knative start on this older Kubernetes, through `KUBERNETES_MIN_VERSION`. Knative does not support that.
   * @default the release's minimum
   */
  readonly minVersion?: string;
}

export interface RegistryConfig {
  /**
   * Registry or prefix, to its mirror. The longest prefix wins, on a path boundary; `"*"` takes every other registry.
   * @default none
   */
  readonly mirrors?: Readonly<Record<string, string>>;
  /**
   * False keeps the original image names, for mirrors set on the nodes.
   * @default true
   */
  readonly rewrite?: boolean;
  /**
   * Puts each image one path segment below its mirror, under a unique name.
   * @default false
   */
  readonly flatten?: boolean;
  /**
   * Fails when an image is left on a registry that is not a mirror.
   * @default false
   */
  readonly strict?: boolean;
  /**
   * Replacement images, by workload, or for `queue-proxy`, `migrate` and `cleanup`. Mirrors apply afterwards.
   * @default none
   */
  readonly images?: Readonly<Record<string, string>>;
  /**
   * Names of the pull secrets for every ServiceAccount. You create the Secrets.
   * @default none
   */
  readonly pullSecrets?: readonly string[];
  /**
   * Where Knative Services will run. queue-proxy is pulled there, so `check` looks for the pull secrets there too.
   * @default the namespaces of `guardrails`, `injectNamespaces` and `networkPolicies`
   */
  readonly workloadNamespaces?: readonly string[];
  /**
   * The registry's CA, for the controller's tag resolution and for `mirror`: a PEM file's path, or PEM text. The library takes text only.
   * @default none
   */
  readonly caBundle?: string;
  /**
   * Registries whose tags the controller does not resolve to digests.
   * @default none
   */
  readonly skipTagResolving?: readonly string[];
  /**
   * The proxy through which the controller reaches registries.
   * @default none
   */
  readonly proxy?: ProxyConfig;
}

export interface ProxyConfig {
  /**
   * The controller's `HTTP_PROXY`.
   * @default none
   */
  readonly http?: string;
  /**
   * The controller's `HTTPS_PROXY`.
   * @default none
   */
  readonly https?: string;
  /**
   * Added to the controller's `NO_PROXY`, which always holds the API server and the cluster's own names.
   * @default none
   */
  readonly noProxy?: readonly string[];
}

export interface IngressConfig {
  /**
   * The networking layer.
   * @default istio
   */
  readonly provider?: 'istio' | 'kourier' | 'contour' | 'gateway-api';
  /**
   * The net-* release.
   * @default the newest of Serving's minor
   */
  readonly version?: string;
  /**
   * Settings of the gateway's Service. Not for Gateway API.
   * @default the provider's own
   */
  readonly service?: GatewayServiceConfig;
  /**
   * Settings for `provider: istio`.
   * @default Istio through istioctl
   */
  readonly istio?: IstioConfig;
  /**
   * Settings for `provider: kourier`.
   * @default the gateway in `kourier-system`
   */
  readonly kourier?: KourierConfig;
  /**
   * Settings for `provider: contour`.
   * @default Contour from its manifest
   */
  readonly contour?: ContourConfig;
  /**
   * Settings for `provider: gateway-api`. The Gateways and their CRDs are yours.
   * @default net-gateway-api's own
   */
  readonly gatewayApi?: GatewayApiConfig;
}

export interface GatewayServiceConfig {
  /**
   * The type of the Service.
   * @default LoadBalancer
   */
  readonly type?: 'LoadBalancer' | 'NodePort' | 'ClusterIP';
  /**
   * Addresses that your network routes to the nodes.
   * @default none
   */
  readonly externalIPs?: readonly string[];
  /**
   * Fixed node ports.
   * @default chosen by the cluster
   */
  readonly nodePorts?: NodePorts;
  /**
   * `Local` keeps the client's address, and only nodes with a gateway pod answer.
   * @default the provider's own
   */
  readonly externalTrafficPolicy?: 'Cluster' | 'Local';
  /**
   * The address to ask of the load balancer.
   * @default chosen by the load balancer
   */
  readonly loadBalancerIP?: string;
  /**
   * The load balancer that is to serve it. Kubernetes lets no load balancer change its class.
   * @default the cluster's default
   */
  readonly loadBalancerClass?: string;
  /**
   * The clients that the load balancer admits.
   * @default all
   */
  readonly loadBalancerSourceRanges?: readonly string[];
  /**
   * Whether the Service gets both an IPv4 and an IPv6 address.
   * @default SingleStack
   */
  readonly ipFamilyPolicy?: 'SingleStack' | 'PreferDualStack' | 'RequireDualStack';
  /**
   * Labels of the Service.
   * @default none
   */
  readonly labels?: Readonly<Record<string, string>>;
  /**
   * Annotations of the Service, such as those that a load balancer reads.
   * @default none
   */
  readonly annotations?: Readonly<Record<string, string>>;
}

export interface NodePorts {
  /**
   * The node port for port 80.
   * @default chosen by the cluster
   */
  readonly http?: number;
  /**
   * The node port for port 443.
   * @default chosen by the cluster
   */
  readonly https?: number;
}

export interface IstioConfig {
  /**
   * How Istio gets into the cluster.
   * @default istioctl
   */
  readonly install?: 'istioctl' | 'manifest' | 'existing';
  /**
   * Istio's version.
   * @default the one tested with the net-istio release
   */
  readonly version?: string;
  /**
   * The file to use with `install: manifest`.
   * @default net-istio's `istio.yaml`
   */
  readonly manifest?: ManifestSource;
  /**
   * The namespace of Istio and its gateway.
   * @default istio-system
   */
  readonly namespace?: string;
  /**
   * The ingress gateway that Knative uses.
   * @default Istio's default gateway
   */
  readonly gateway?: IstioGatewayConfig;
  /**
   * The revision or tag of an `existing` Istio, or of a manifest. Namespaces get `istio.io/rev`, and not `istio-injection`.
   * @default the default one
   */
  readonly revision?: string;
  /**
   * Gives Knative's own pods sidecars, by labelling its namespace.
   * @default false
   */
  readonly sidecarInjection?: boolean;
  /**
   * The mode of the PeerAuthentication `default` in Knative's namespace.
   * @default `PERMISSIVE` with `sidecarInjection`, else none
   */
  readonly mtls?: 'PERMISSIVE' | 'STRICT' | 'DISABLE' | 'none';
  /**
   * More namespaces to label for sidecars. They stay yours.
   * @default none
   */
  readonly injectNamespaces?: readonly string[];
  /**
   * Settings of the injected sidecar.
   * @default Istio's own
   */
  readonly proxy?: IstioProxyConfig;
}

export interface ManifestSource {
  /**
   * A path or URL. `{version}` stands for the release.
   * @default the official URL
   */
  readonly source?: string;
  /**
   * The checksum that the file must have.
   * @default ours for the official URL, where we know it
   */
  readonly sha256?: string;
}

export interface IstioGatewayConfig {
  /**
   * The name of the gateway's Service.
   * @default istio-ingressgateway
   */
  readonly service?: string;
  /**
   * The labels of the gateway's pods.
   * @default `{istio: ingressgateway}`
   */
  readonly selector?: Readonly<Record<string, string>>;
}

export interface IstioProxyConfig {
  /**
   * The sidecar's resources.
   * @default Istio's own
   */
  readonly resources?: Resources;
}

export interface Resources {
  /**
   * What is reserved. An extended resource, such as `example.com/card`, may stand beside the usual ones.
   * @default unchanged
   */
  readonly requests?: ResourceAmounts;
  /**
   * The most that may be used.
   * @default unchanged
   */
  readonly limits?: ResourceAmounts;
}

export interface ResourceAmounts {
  /**
   * Cores, such as `500m` or `2`.
   * @default unchanged
   */
  readonly cpu?: string | number;
  /**
   * Memory, such as `256Mi`.
   * @default unchanged
   */
  readonly memory?: string | number;
  /**
   * Local disk, such as `1Gi`.
   * @default unchanged
   */
  readonly 'ephemeral-storage'?: string | number;
}

export interface KourierConfig {
  /**
   * The namespace of Kourier's gateway.
   * @default kourier-system
   */
  readonly namespace?: string;
}

export interface ContourConfig {
  /**
   * How Contour gets into the cluster.
   * @default manifest
   */
  readonly install?: 'manifest' | 'existing';
  /**
   * The file to use with `install: manifest`.
   * @default net-contour's `contour.yaml`
   */
  readonly manifest?: ManifestSource;
}

export interface GatewayApiConfig {
  /**
   * The GatewayClass of both Gateways.
   * @default istio
   */
  readonly className?: string;
  /**
   * The Gateway for outside traffic.
   * @default istio-system/knative-gateway
   */
  readonly external?: string;
  /**
   * The Gateway for traffic inside the cluster.
   * @default istio-system/knative-local-gateway
   */
  readonly local?: string;
  /**
   * The Service of the external Gateway, to probe its pods.
   * @default none: the Gateway's address is probed
   */
  readonly externalService?: string;
  /**
   * The Service of the local Gateway, to probe its pods.
   * @default none: the Gateway's address is probed
   */
  readonly localService?: string;
}

export interface DomainConfig {
  /**
   * The labels of the Services that get this domain.
   */
  readonly selector: Readonly<Record<string, string>>;
}

export interface TlsConfig {
  /**
   * What issues the certificates. `http01` ends with Knative 1.12.
   * @default cert-manager
   */
  readonly provider?: 'cert-manager' | 'http01';
  /**
   * The net-certmanager or net-http01 release, where there is one.
   * @default the newest of Serving's minor
   */
  readonly version?: string;
  /**
   * A TLS Secret in the gateway's namespace, with a wildcard certificate that you have. It needs no issuer and no cert-manager.
   * @default none
   */
  readonly secret?: string;
  /**
   * A ClusterIssuer. It is created when `acme` or `selfSigned` is given, and must exist otherwise.
   * @default `knative-issuer` when it is created
   */
  readonly issuer?: string;
  /**
   * Creates an ACME issuer. With `http01`, it names the server.
   * @default none
   */
  readonly acme?: AcmeConfig;
  /**
   * Creates a self-signed issuer.
   * @default false
   */
  readonly selfSigned?: boolean;
  /**
   * One certificate for each namespace, and not for each Service. It needs DNS-01, or an issuer that is not ACME.
   * @default false
   */
  readonly wildcard?: boolean;
  /**
   * TLS inside the cluster too, for Serving and Eventing, from a CA of its own. It may stand alone, with no domain. For Kourier and Contour.
   * @default false
   */
  readonly internal?: boolean;
  /**
   * Redirects HTTP to HTTPS.
   * @default false
   */
  readonly redirect?: boolean;
  /**
   * Where cert-manager comes from.
   * @default it is there already
   */
  readonly certManager?: CertManagerConfig;
}

export interface AcmeConfig {
  /**
   * The address of the ACME account. cert-manager needs it; `http01` does not use it.
   * @default none
   */
  readonly email?: string;
  /**
   * The ACME directory's URL.
   * @default Let's Encrypt
   */
  readonly server?: string;
  /**
   * cert-manager's DNS-01 solver, as it is.
   * @default none: HTTP-01 challenges
   */
  readonly dns01?: Readonly<Record<string, unknown>>;
}

export interface CertManagerConfig {
  /**
   * How cert-manager gets into the cluster.
   * @default existing
   */
  readonly install?: 'existing' | 'manifest';
  /**
   * The release that `{version}` and the official URL stand for, or the one that exists.
   * @default one that suits the Knative release
   */
  readonly version?: string;
  /**
   * The file to use with `install: manifest`.
   * @default the official `cert-manager.yaml`
   */
  readonly manifest?: ManifestSource;
}

export interface ExtensionsConfig {
  /**
   * Adds the HPA autoscaler class.
   * @default false
   */
  readonly hpa?: boolean;
}

export interface EventingConfig {
  /**
   * Eventing's release, of Serving's minor.
   * @default the newest known of Serving's minor
   */
  readonly version?: string;
  /**
   * `in-memory` adds the in-memory channel and the channel-based broker to the core.
   * @default in-memory
   */
  readonly broker?: 'in-memory' | 'none';
  /**
   * With `false`, the images of the optional sources, sinks and transformers are left out, and those cannot start.
   * @default true
   */
  readonly connectors?: boolean;
  /**
   * Where the release's files come from.
   * @default the official files
   */
  readonly manifest?: EventingManifestSource;
  /**
   * Keys of Eventing's ConfigMaps, named with or without `config-`, checked against the release's files.
   * @default none
   */
  readonly config?: Readonly<Record<string, Readonly<Record<string, string | number | boolean>>>>;
}

export interface EventingManifestSource {
  /**
   * A path or URL. `{version}` stands for the release, and `{file}` for each file's published name.
   * @default the official URL
   */
  readonly source?: string;
  /**
   * The checksum that a file must have, by its published name.
   * @default none
   */
  readonly sha256?: Readonly<Record<string, string>>;
}

export interface HighAvailabilityConfig {
  /**
   * The fewest pods of each workload.
   */
  readonly replicas: number;
}

export interface LeaderElectionConfig {
  /**
   * Into how many parts each controller's work is split among its replicas.
   * @default 1
   */
  readonly buckets?: number;
}

export interface WorkloadConfig {
  /**
   * The number of pods. It becomes the HPA's minimum where an HPA owns the count.
   * @default the release's
   */
  readonly replicas?: number;
  /**
   * The range of the workload's HPA.
   * @default the release's
   */
  readonly autoscaling?: AutoscalingConfig;
  /**
   * Merged into the main container's resources.
   * @default the release's
   */
  readonly resources?: Resources;
  /**
   * The pace of a rolling update.
   * @default the release's
   */
  readonly rollout?: RolloutConfig;
  /**
   * The PodDisruptionBudget, with one of its two keys.
   * @default the release's
   */
  readonly disruptionBudget?: DisruptionBudgetConfig;
  /**
   * The timing of the main container's probes.
   * @default the release's
   */
  readonly probes?: ProbesConfig;
  /**
   * Environment variables of the main container, by name: text, or one reference.
   * @default none
   */
  readonly env?: Readonly<Record<string, string | EnvSourceConfig>>;
  /**
   * Labels that a node must have.
   * @default none
   */
  readonly nodeSelector?: Readonly<Record<string, string>>;
  /**
   * Taints that the pods tolerate.
   * @default the release's
   */
  readonly tolerations?: readonly TolerationConfig[];
  /**
   * Each kind given replaces the release's.
   * @default the release's
   */
  readonly affinity?: AffinityConfig;
  /**
   * Replaces the spreading of `highAvailability`.
   * @default none
   */
  readonly topologySpreadConstraints?: readonly SpreadConstraintConfig[];
  /**
   * The PriorityClass of the pods.
   * @default the release's
   */
  readonly priorityClassName?: string;
  /**
   * Uses the node's network, with the DNS policy `ClusterFirstWithHostNet`.
   * @default false
   */
  readonly hostNetwork?: boolean;
  /**
   * Added to the workload and its pods.
   * @default none
   */
  readonly labels?: Readonly<Record<string, string>>;
  /**
   * Added to the workload and its pods.
   * @default none
   */
  readonly annotations?: Readonly<Record<string, string>>;
}

export interface AutoscalingConfig {
  /**
   * The fewest pods.
   * @default the release's
   */
  readonly min?: number;
  /**
   * The most pods.
   * @default the release's
   */
  readonly max?: number;
}

export interface RolloutConfig {
  /**
   * How many extra pods a rollout may start.
   * @default the release's
   */
  readonly maxSurge?: string | number;
  /**
   * How many pods a rollout may take down.
   * @default the release's
   */
  readonly maxUnavailable?: string | number;
}

export interface DisruptionBudgetConfig {
  /**
   * How many pods a drain may take down.
   * @default none
   */
  readonly maxUnavailable?: string | number;
  /**
   * How many pods a drain must leave.
   * @default none
   */
  readonly minAvailable?: string | number;
}

export interface ProbesConfig {
  /**
   * Merged into the liveness probe.
   * @default the release's
   */
  readonly liveness?: ProbeConfig;
  /**
   * Merged into the readiness probe.
   * @default the release's
   */
  readonly readiness?: ProbeConfig;
  /**
   * Merged into the startup probe. A new one tests what the liveness probe does.
   * @default the release's
   */
  readonly startup?: ProbeConfig;
}

export interface ProbeConfig {
  /**
   * The wait before the first probe.
   * @default the release's
   */
  readonly initialDelaySeconds?: number;
  /**
   * The time between probes.
   * @default the release's
   */
  readonly periodSeconds?: number;
  /**
   * How long one probe may take.
   * @default the release's
   */
  readonly timeoutSeconds?: number;
  /**
   * How many failures in a row count as failed.
   * @default the release's
   */
  readonly failureThreshold?: number;
  /**
   * How many successes in a row count as recovered. Readiness only.
   * @default the release's
   */
  readonly successThreshold?: number;
}

export interface EnvSourceConfig {
  /**
   * A key of a Secret.
   * @default none
   */
  readonly secretKeyRef?: KeyReference;
  /**
   * A key of a ConfigMap.
   * @default none
   */
  readonly configMapKeyRef?: KeyReference;
  /**
   * A field of the pod.
   * @default none
   */
  readonly fieldRef?: FieldReference;
  /**
   * A request or a limit.
   * @default none
   */
  readonly resourceFieldRef?: ResourceFieldReference;
}

export interface KeyReference {
  /**
   * The object's name, in the pod's namespace.
   */
  readonly name: string;
  /**
   * The key whose value is taken.
   */
  readonly key: string;
  /**
   * Lets the pod start without it.
   * @default false
   */
  readonly optional?: boolean;
}

export interface FieldReference {
  /**
   * Such as `spec.nodeName`.
   */
  readonly fieldPath: string;
  /**
   * The version that the path is written for.
   * @default v1
   */
  readonly apiVersion?: 'v1';
}

export interface ResourceFieldReference {
  /**
   * Such as `limits.memory`.
   */
  readonly resource: string;
  /**
   * The unit of the value.
   * @default 1
   */
  readonly divisor?: string;
  /**
   * The container that has it.
   * @default the same container
   */
  readonly containerName?: string;
}

export interface TolerationConfig {
  /**
   * The taint's key.
   * @default every key
   */
  readonly key?: string;
  /**
   * How the value is compared.
   * @default Equal
   */
  readonly operator?: 'Equal' | 'Exists';
  /**
   * The taint's value.
   * @default none
   */
  readonly value?: string;
  /**
   * The taint's effect.
   * @default every effect
   */
  readonly effect?: 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
  /**
   * How long a `NoExecute` taint is tolerated.
   * @default for ever
   */
  readonly tolerationSeconds?: number;
}

export interface AffinityConfig {
  /**
   * As in a pod.
   * @default the release's
   */
  readonly nodeAffinity?: Readonly<Record<string, unknown>>;
  /**
   * As in a pod.
   * @default the release's
   */
  readonly podAffinity?: Readonly<Record<string, unknown>>;
  /**
   * As in a pod.
   * @default the release's
   */
  readonly podAntiAffinity?: Readonly<Record<string, unknown>>;
}

export interface SpreadConstraintConfig {
  /**
   * The node label whose values are the domains to spread over.
   */
  readonly topologyKey: string;
  /**
   * The largest difference in pods between two domains.
   * @default 1
   */
  readonly maxSkew?: number;
  /**
   * What to do with a pod that does not fit.
   * @default DoNotSchedule
   */
  readonly whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
  /**
   * The pods that are counted.
   * @default the workload's own
   */
  readonly labelSelector?: Readonly<Record<string, unknown>>;
  /**
   * As in a pod.
   * @default none
   */
  readonly minDomains?: number;
  /**
   * As in a pod.
   * @default none
   */
  readonly matchLabelKeys?: readonly string[];
  /**
   * As in a pod.
   * @default Honor
   */
  readonly nodeAffinityPolicy?: 'Honor' | 'Ignore';
  /**
   * As in a pod.
   * @default Ignore
   */
  readonly nodeTaintsPolicy?: 'Honor' | 'Ignore';
}

export interface GuardrailsConfig {
  /**
   * The namespaces to guard. They are created if missing, and never deleted.
   */
  readonly namespaces: readonly string[];
  /**
   * For containers that state no resources.
   * @default requests 100m and 128Mi, limits 1 CPU and 256Mi
   */
  readonly defaults?: Resources;
  /**
   * queue-proxy's own resources, in every namespace.
   * @default requests 25m and 50Mi, limits 250m and 128Mi
   */
  readonly queueProxy?: Resources;
  /**
   * The total for all those namespaces.
   * @default none
   */
  readonly quota?: Resources;
  /**
   * Each namespace's weight in the split of the quota. Not on OpenShift, where the quota is one pool.
   * @default 1 each
   */
  readonly shares?: Readonly<Record<string, number>>;
}

export interface NetworkPoliciesConfig {
  /**
   * Whether to write them.
   * @default true, once any key here is set
   */
  readonly enabled?: boolean;
  /**
   * Where Services run. Their pods then accept only Knative's traffic. The namespaces are created if missing, and never deleted.
   * @default none
   */
  readonly namespaces?: readonly string[];
  /**
   * Namespaces that deny both directions by default: of Services, or of a gateway that you run. Only there do we write Services' egress and that gateway's policy.
   * @default none
   */
  readonly alreadyIsolated?: readonly string[];
  /**
   * The ports that the API server itself listens on, behind the Service `kubernetes`.
   * @default 443 and 6443
   */
  readonly apiServerPorts?: readonly number[];
  /**
   * The ports that the cluster's DNS pods listen on.
   * @default 53, 1053, 5353 and 8053
   */
  readonly dnsPorts?: readonly number[];
  /**
   * Opens the metrics ports to this namespace, and to no other.
   * @default open to every address while Knative's metrics are on
   */
  readonly prometheusNamespace?: string;
}

export interface MonitoringConfig {
  /**
   * Turns metrics on, and adds monitors and alerts for the Prometheus Operator.
   * @default false
   */
  readonly prometheus?: boolean | PrometheusConfig;
  /**
   * Adds a dashboard, as a ConfigMap that Grafana's sidecar loads.
   * @default false
   */
  readonly dashboards?: boolean;
  /**
   * Where Knative sends traces.
   * @default none
   */
  readonly tracing?: TracingConfig;
}

export interface PrometheusConfig {
  /**
   * The labels by which your Prometheus selects monitors and rules.
   * @default none
   */
  readonly labels?: Readonly<Record<string, string>>;
}

export interface TracingConfig {
  /**
   * The collector's URL: for OTLP from Knative 1.19, and for Zipkin before.
   */
  readonly endpoint: string;
  /**
   * OTLP's transport.
   * @default `grpc` for port 4317, and else `http/protobuf`
   */
  readonly protocol?: 'grpc' | 'http/protobuf';
  /**
   * The share of requests that are traced.
   * @default 0.1
   */
  readonly sampleRate?: number;
}

export interface EdgeConfig {
  /**
   * The load balancer's own address, which the wildcard record points to.
   */
  readonly address: string;
  /**
   * The nodes that it sends traffic to.
   */
  readonly nodes: readonly string[];
  /**
   * The address that HAProxy listens on.
   * @default every address
   */
  readonly bind?: string;
  /**
   * The ports that HAProxy listens on.
   * @default 80 and 443
   */
  readonly ports?: EdgePorts;
}

export interface EdgePorts {
  /**
   * The port for HTTP.
   * @default 80
   */
  readonly http?: number;
  /**
   * The port for HTTPS.
   * @default 443
   */
  readonly https?: number;
}

export interface PatchConfig {
  /**
   * The objects to patch. Matching nothing is an error.
   */
  readonly target: PatchTarget;
  /**
   * A JSON Patch (RFC 6902).
   * @default none
   */
  readonly jsonPatch?: readonly JsonPatchOperation[];
  /**
   * Maps merge and null removes. Lists merge by Kubernetes' own keys, or else by name; other lists replace.
   * @default none
   */
  readonly merge?: Readonly<Record<string, unknown>>;
  /**
   * Leaves the objects out of the install.
   * @default false
   */
  readonly delete?: boolean;
}

export interface PatchTarget {
  /**
   * The kind.
   */
  readonly kind: string;
  /**
   * The name.
   * @default every name
   */
  readonly name?: string;
  /**
   * The namespace.
   * @default every namespace
   */
  readonly namespace?: string;
  /**
   * The API version.
   * @default every version
   */
  readonly apiVersion?: string;
}

export interface JsonPatchOperation {
  /**
   * The operation.
   */
  readonly op: 'add' | 'remove' | 'replace' | 'move' | 'copy' | 'test';
  /**
   * The field, as a JSON pointer.
   */
  readonly path: string;
  /**
   * The source of `move` and `copy`.
   * @default none
   */
  readonly from?: string;
  /**
   * The value of `add`, `replace` and `test`.
   * @default none
   */
  readonly value?: unknown;
}

export interface GitOpsConfig {
  /**
   * What applies the output.
   */
  readonly engine: 'flux' | 'argocd';
  /**
   * For Argo CD, which needs it, the git repository's URL. For Flux, the name of a GitRepository.
   * @default with Flux, the source `flux-system`
   */
  readonly repository?: string;
  /**
   * Where the synthesized folder is in the repository.
   * @default dist
   */
  readonly path?: string;
  /**
   * The branch that Argo CD follows.
   * @default main
   */
  readonly revision?: string;
  /**
   * The name, or prefix, of the generated objects.
   * @default knative
   */
  readonly name?: string;
  /**
   * The engine's namespace.
   * @default `flux-system` or `argocd`
   */
  readonly namespace?: string;
  /**
   * The Argo CD project.
   * @default default
   */
  readonly project?: string;
}
