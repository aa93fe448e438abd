# Written by cdk8s-knative. Change the configuration and synthesize again.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: knative-serving-core
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
    serving.knative.dev/controller: "true"
rules:
  - apiGroups:
      - ""
    resources:
      - pods
      - namespaces
      - secrets
      - configmaps
      - endpoints
      - services
      - events
      - serviceaccounts
    verbs:
      - get
      - list
      - create
      - update
      - delete
      - patch
      - watch
  - apiGroups:
      - ""
    resources:
      - endpoints/restricted
    verbs:
      - create
  - apiGroups:
      - discovery.k8s.io
    resources:
      - endpointslices/restricted
    verbs:
      - create
  - apiGroups:
      - ""
    resources:
      - namespaces/finalizers
    verbs:
      - update
  - apiGroups:
      - discovery.k8s.io
    resources:
      - endpointslices
    verbs:
      - get
      - list
      - create
      - update
      - delete
      - patch
      - watch
  - apiGroups:
      - apps
    resources:
      - deployments
      - deployments/finalizers
    verbs:
      - get
      - list
      - create
      - update
      - delete
      - patch
      - watch
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - mutatingwebhookconfigurations
      - validatingwebhookconfigurations
    verbs:
      - get
      - list
      - create
      - update
      - delete
      - patch
      - watch
  - apiGroups:
      - apiextensions.k8s.io
    resources:
      - customresourcedefinitions
      - customresourcedefinitions/status
    verbs:
      - get
      - list
      - create
      - update
      - delete
      - patch
      - watch
  - apiGroups:
      - autoscaling
    resources:
      - horizontalpodautoscalers
    verbs:
      - get
      - list
      - create
      - update
      - delete
      - patch
      - watch
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - list
      - create
      - update
      - delete
      - patch
      - watch
  - apiGroups:
      - serving.knative.dev
      - autoscaling.internal.knative.dev
      - networking.internal.knative.dev
    resources:
      - "*"
      - "*/status"
      - "*/finalizers"
    verbs:
      - get
      - list
      - create
      - update
      - delete
      - deletecollection
      - patch
      - watch
  - apiGroups:
      - caching.internal.knative.dev
    resources:
      - images
    verbs:
      - get
      - list
      - create
      - update
      - delete
      - patch
      - watch
  - apiGroups:
      - cert-manager.io
    resources:
      - certificates
      - clusterissuers
      - certificaterequests
      - issuers
    verbs:
      - get
      - list
      - create
      - update
      - delete
      - patch
      - watch
  - apiGroups:
      - acme.cert-manager.io
    resources:
      - challenges
    verbs:
      - get
      - list
      - create
      - update
      - delete
      - patch
      - watch
  - apiGroups:
      - rbac.authorization.k8s.io
    resourceNames:
      - knative-serving-certmanager
    resources:
      - clusterroles
    verbs:
      - delete
  - apiGroups:
      - "*"
    resources:
      - "*/scale"
    verbs:
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: knative-serving-admin
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
aggregationRule:
  clusterRoleSelectors:
    - matchLabels:
        serving.knative.dev/controller: "true"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: knative-serving-aggregated-addressable-resolver
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
aggregationRule:
  clusterRoleSelectors:
    - matchLabels:
        duck.knative.dev/addressable: "true"
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: controller
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: knative-serving-controller-admin
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
roleRef:
  kind: ClusterRole
  name: knative-serving-admin
  apiGroup: rbac.authorization.k8s.io
subjects:
  - kind: ServiceAccount
    name: controller
    namespace: knative-serving
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: knative-serving-controller-addressable-resolver
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
roleRef:
  kind: ClusterRole
  name: knative-serving-aggregated-addressable-resolver
  apiGroup: rbac.authorization.k8s.io
subjects:
  - kind: ServiceAccount
    name: controller
    namespace: knative-serving
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: knative-serving-activator
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
    serving.knative.dev/controller: "true"
  namespace: knative-serving
rules:
  - apiGroups:
      - ""
    resources:
      - configmaps
      - secrets
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resourceNames:
      - routing-serving-certs
      - knative-serving-certs
    resources:
      - secrets
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: knative-serving-activator-cluster
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
    serving.knative.dev/controller: "true"
rules:
  - apiGroups:
      - ""
    resources:
      - services
      - endpoints
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - serving.knative.dev
    resources:
      - revisions
    verbs:
      - get
      - list
      - watch
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: activator
  labels:
    app.kubernetes.io/component: activator
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: knative-serving-activator
  labels:
    app.kubernetes.io/component: activator
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
roleRef:
  kind: Role
  name: knative-serving-activator
  apiGroup: rbac.authorization.k8s.io
subjects:
  - kind: ServiceAccount
    name: activator
    namespace: knative-serving
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: knative-serving-activator-cluster
  labels:
    app.kubernetes.io/component: activator
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
roleRef:
  kind: ClusterRole
  name: knative-serving-activator-cluster
  apiGroup: rbac.authorization.k8s.io
subjects:
  - kind: ServiceAccount
    name: activator
    namespace: knative-serving
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: knative-serving-namespaced-admin
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups:
      - serving.knative.dev
    resources:
      - "*"
    verbs:
      - "*"
  - apiGroups:
      - networking.internal.knative.dev
      - autoscaling.internal.knative.dev
      - caching.internal.knative.dev
    resources:
      - "*"
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: knative-serving-namespaced-edit
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups:
      - serving.knative.dev
    resources:
      - "*"
    verbs:
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - networking.internal.knative.dev
      - autoscaling.internal.knative.dev
      - caching.internal.knative.dev
    resources:
      - "*"
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: knative-serving-namespaced-view
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups:
      - serving.knative.dev
      - networking.internal.knative.dev
      - autoscaling.internal.knative.dev
      - caching.internal.knative.dev
    resources:
      - "*"
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: knative-serving-addressable-resolver
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
    duck.knative.dev/addressable: "true"
rules:
  - apiGroups:
      - serving.knative.dev
    resources:
      - routes
      - routes/status
      - services
      - services/status
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: knative-serving-podspecable-binding
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
    duck.knative.dev/podspecable: "true"
rules:
  - apiGroups:
      - serving.knative.dev
    resources:
      - configurations
      - services
    verbs:
      - list
      - watch
      - patch
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-autoscaler
  labels:
    app.kubernetes.io/component: autoscaler
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-defaults
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-deployment
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
data:
  queue-sidecar-image: gcr.io/knative-releases/knative.dev/serving/cmd/queue@sha256:b1af8bda6c1d32b1cf5fbf8f1f6068c5007a5cebf091039fdea83b88b1fd87f4
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-domain
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-features
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-gc
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-leader-election
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-logging
  labels:
    app.kubernetes.io/component: logging
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-network
  labels:
    app.kubernetes.io/component: networking
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
data:
  ingress-class: istio.ingress.networking.knative.dev
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-observability
  labels:
    app.kubernetes.io/component: observability
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-tracing
  labels:
    app.kubernetes.io/component: tracing
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-certmanager
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
    networking.knative.dev/certificate-provider: cert-manager
  namespace: knative-serving
---
apiVersion: v1
kind: Service
metadata:
  name: activator-service
  labels:
    app: activator
    app.kubernetes.io/component: activator
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
spec:
  ports:
    - name: http-metrics
      port: 9090
      targetPort: 9090
    - name: http-profiling
      port: 8008
      targetPort: 8008
    - name: http
      port: 80
      targetPort: 8012
    - name: http2
      port: 81
      targetPort: 8013
    - name: https
      port: 443
      targetPort: 8112
  selector:
    app: activator
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  name: autoscaler
  labels:
    app: autoscaler
    app.kubernetes.io/component: autoscaler
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
spec:
  ports:
    - name: http-metrics
      port: 9090
      targetPort: 9090
    - name: http-profiling
      port: 8008
      targetPort: 8008
    - name: http
      port: 8080
      targetPort: 8080
  selector:
    app: autoscaler
---
apiVersion: v1
kind: Service
metadata:
  name: controller
  labels:
    app: controller
    app.kubernetes.io/component: controller
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
spec:
  ports:
    - name: http-metrics
      port: 9090
      targetPort: 9090
    - name: http-profiling
      port: 8008
      targetPort: 8008
  selector:
    app: controller
---
apiVersion: v1
kind: Service
metadata:
  name: webhook
  labels:
    app: webhook
    app.kubernetes.io/component: webhook
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
    role: webhook
  namespace: knative-serving
spec:
  ports:
    - name: http-metrics
      port: 9090
      targetPort: 9090
    - name: http-profiling
      port: 8008
      targetPort: 8008
    - name: https-webhook
      port: 443
      targetPort: 8443
  selector:
    app: webhook
    role: webhook
---
apiVersion: v1
kind: Secret
metadata:
  name: webhook-certs
  labels:
    app.kubernetes.io/component: webhook
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: config
  namespace: knative-serving
---
apiVersion: v1
kind: Service
metadata:
  name: autoscaler-hpa
  labels:
    app: autoscaler-hpa
    app.kubernetes.io/component: autoscaler-hpa
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    autoscaling.knative.dev/autoscaler-provider: hpa
    cdk8s-knative/component: serving-hpa
    cdk8s-knative/phase: config
  namespace: knative-serving
spec:
  ports:
    - name: http-metrics
      port: 9090
      targetPort: 9090
    - name: http-profiling
      port: 8008
      targetPort: 8008
  selector:
    app: autoscaler-hpa
---
apiVersion: security.istio.io/v1beta1
kind: PeerAuthentication
metadata:
  name: default
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    cdk8s-knative/component: mesh
    cdk8s-knative/phase: config
  namespace: knative-serving
spec:
  mtls:
    mode: PERMISSIVE
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: knative-serving-istio
  labels:
    app.kubernetes.io/component: net-istio
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: net-istio
    cdk8s-knative/phase: config
    networking.knative.dev/ingress-provider: istio
    serving.knative.dev/controller: "true"
rules:
  - apiGroups:
      - networking.istio.io
    resources:
      - virtualservices
      - gateways
      - destinationrules
    verbs:
      - get
      - list
      - create
      - update
      - delete
      - patch
      - watch
---
apiVersion: v1
kind: Service
metadata:
  name: knative-local-gateway
  labels:
    app.kubernetes.io/component: net-istio
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: net-istio
    cdk8s-knative/phase: config
    experimental.istio.io/disable-gateway-port-translation: "true"
    networking.knative.dev/ingress-provider: istio
  namespace: istio-system
spec:
  ports:
    - name: http2
      port: 80
      targetPort: 8081
    - name: https
      port: 443
      targetPort: 8444
  selector:
    istio: ingressgateway
  type: ClusterIP
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-istio
  labels:
    app.kubernetes.io/component: net-istio
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: net-istio
    cdk8s-knative/phase: config
    networking.knative.dev/ingress-provider: istio
  namespace: knative-serving
---
apiVersion: v1
kind: Service
metadata:
  name: net-istio-webhook
  labels:
    app.kubernetes.io/component: net-istio
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: net-istio
    cdk8s-knative/phase: config
    networking.knative.dev/ingress-provider: istio
    role: net-istio-webhook
  namespace: knative-serving
spec:
  ports:
    - name: http-metrics
      port: 9090
      targetPort: metrics
    - name: http-profiling
      port: 8008
      targetPort: profiling
    - name: https-webhook
      port: 443
      targetPort: https-webhook
  selector:
    app: net-istio-webhook
---
apiVersion: v1
kind: Secret
metadata:
  name: net-istio-webhook-certs
  labels:
    app.kubernetes.io/component: net-istio
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: net-istio
    cdk8s-knative/phase: config
    networking.knative.dev/ingress-provider: istio
  namespace: knative-serving
# End of 40-config.yaml from cdk8s-knative. Keep this line.
