/** What is known to hold no credential. Whatever these lists lack is withheld, so a gap costs only legibility. */

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** The API groups whose fields we know. */
export const KNOWN_GROUP =
  /^[^.]*$|(^|\.)(k8s\.io|knative\.dev|istio\.io|cert-manager\.io|projectcontour\.io)$/;

/** Kinds that hold only names, addresses, amounts and enumerations, their annotations aside. */
export const PLAIN_KINDS = words(`
  ClusterRole ClusterRoleBinding Role RoleBinding ServiceAccount Namespace Node Lease Event PriorityClass
  Service Endpoints EndpointSlice NetworkPolicy HorizontalPodAutoscaler PodDisruptionBudget ResourceQuota LimitRange
  MutatingWebhookConfiguration ValidatingWebhookConfiguration
`);

/** Maps whose keys and values are both their author's choice, so that a key's name proves nothing. */
export const FREE_MAPS = words(`
  data stringData binaryData options volumeAttributes parameters appendHeaders headers proxyMetadata patch
  podAnnotations serviceAnnotations overlays pluginConfig config attributes extensions exact prefix suffix
`);

/** Fields that are harmless with all that is in them. */
export const PLAIN_SECTIONS = words(`
  labels selector matchLabels matchExpressions nodeSelector affinity tolerations topologySpreadConstraints
  resources overhead securityContext strategy updateStrategy ports port valueFrom envFrom volumeMounts hostAliases
  ownerReferences finalizers imagePullSecrets readinessGates configMap secret projected downwardAPI emptyDir
  hostPath persistentVolumeClaim dnsConfig issuerRef parentRefs privateKey
`);

/** Fields whose text is a name, an address, a time or an enumeration. */
export const PLAIN_FIELDS = words(`
  apiVersion kind name namespace generateName uid resourceVersion creationTimestamp deletionTimestamp
  image imagePullPolicy hub tag workingDir terminationMessagePath terminationMessagePolicy restartPolicy dnsPolicy
  serviceAccount serviceAccountName nodeName hostname subdomain schedulerName priorityClassName runtimeClassName
  preemptionPolicy completionMode podReplacementPolicy podManagementPolicy concurrencyPolicy schedule
  type mode protocol scheme host hosts service path driver accessModes storageClassName
  secretName secretNamespace credentialName commonName dnsNames duration renewBefore usages
  serviceName serviceNamespace servicePort revisionName configurationName visibility httpOption rewriteHost
  gatewayClassName controllerName hostnames gateways profile minProtocolVersion targetNamespaces
  broker backoffPolicy backoffDelay
`);

/** The variables that our model, the official manifests, Knative or Go's runtime give a meaning to. */
export const PLAIN_VARIABLES = words(`
  CLUSTER_DOMAIN KUBERNETES_MIN_VERSION SYSTEM_NAMESPACE METRICS_DOMAIN CONFIG_LOGGING_NAME
  CONFIG_OBSERVABILITY_NAME CONFIG_LEADERELECTION_NAME KUBE_API_BURST KUBE_API_QPS K_THREADS_PER_CONTROLLER
  WEBHOOK_NAME WEBHOOK_PORT WEBHOOK_SECRET_NAME WEBHOOK_DISABLE_NAMESPACE_OWNERSHIP IGNORE_NOT_FOUND
  ENABLE_SECRET_INFORMER_FILTERING_BY_CERT_UID CERTS_SECRET_NAME CERTS_SECRET_NAMESPACE DRAIN_TIME_SECONDS
  KOURIER_GATEWAY_NAMESPACE SSL_CERT_DIR SSL_CERT_FILE NO_PROXY no_proxy GOGC GOMAXPROCS GOMEMLIMIT
  PORT K_SERVICE K_CONFIGURATION K_REVISION
  REVISION JWT_POLICY KUBECONFIG CLUSTER_ID PLATFORM CA_ADDR ISTIOD_ADDR CA_TRUSTED_NODE_ACCOUNTS TRUST_DOMAIN
  PILOT_CERT_PROVIDER PILOT_TRACE_SAMPLING PILOT_ENABLE_ANALYSIS PILOT_ENABLE_PROTOCOL_SNIFFING_FOR_INBOUND
  PILOT_ENABLE_PROTOCOL_SNIFFING_FOR_OUTBOUND ISTIO_CPU_LIMIT ISTIO_META_CLUSTER_ID ISTIO_META_MESH_ID
  ISTIO_META_NETWORK ISTIO_META_OWNER ISTIO_META_WORKLOAD_NAME ISTIO_META_UNPRIVILEGED_POD
  ISTIO_META_INTERCEPTION_MODE ISTIO_META_APP_CONTAINERS ISTIO_META_POD_PORTS
`);

export const URL_VARIABLE = /^(HTTPS?_PROXY|https?_proxy)$/;

/** The headers of Knative's own probes, with their values. */
export const PLAIN_HEADER = /^(k-(network|kubelet)-probe: [a-z]+|Host: internalkourier)$/i;

/** Whole arguments of the official workloads. */
export const PLAIN_ARGUMENTS = words(`
  proxy router sidecar discovery envoy contour serve bootstrap certgen shutdown shutdown-manager cluster.local
  /bin/sh /bin/bash /bin/contour /usr/local/bin/envoy -c
`);

/** Annotations whose values Kubernetes, Knative, Istio or we define. */
export const PLAIN_ANNOTATION = new RegExp(
  `^(${[
    '(autoscaling|serving|networking|queue\\.sidecar\\.serving|features)(\\.internal)?\\.knative\\.dev/.+',
    'knative\\.dev/example-checksum',
    'eventing\\.knative\\.dev/broker\\.class',
    'sidecar\\.istio\\.io/(inject|rewriteAppHTTPProbers|proxy(CPU|Memory)(Limit)?)',
    'traffic\\.sidecar\\.istio\\.io/(in|ex)clude\\w+',
    'istio\\.io/rev',
    'prometheus\\.io/(scrape|port|path|scheme)',
    'cluster-autoscaler\\.kubernetes\\.io/safe-to-evict',
    'deployment\\.kubernetes\\.io/.+',
    'kubectl\\.kubernetes\\.io/(restartedAt|default-container|default-logs-container)',
    'argocd\\.argoproj\\.io/(sync-wave|sync-options|compare-options|hook|hook-delete-policy)',
    'cdk8s-knative/(?!plan$).+',
  ].join('|')})$`,
);

/** Knative's keys of free text that take a name, or a list of names. */
export const NAMING_KEYS = words(`
  ingress-class certificate-class pod-autoscaler-class default-external-scheme queue-sidecar-image
  registries-skipping-tag-resolving queue-sidecar-token-audiences queue-sidecar-tls-cipher-suites
  queue-sidecar-tls-curve-preferences container-name-template init-container-name-template cipher-suites
  cluster-cert-secret certs-secret-name certs-secret-namespace tracing-service-name
`);

/** Knative's keys that take an address. */
export const URL_KEY = /(endpoint|address|url-template)$/;
