# Written by cdk8s-knative. Change the configuration and synthesize again.
apiVersion: caching.internal.knative.dev/v1alpha1
kind: Image
metadata:
  name: queue-proxy
  labels:
    app.kubernetes.io/component: queue-proxy
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: resources
  namespace: knative-serving
spec:
  image: gcr.io/knative-releases/knative.dev/serving/cmd/queue@sha256:b1af8bda6c1d32b1cf5fbf8f1f6068c5007a5cebf091039fdea83b88b1fd87f4
---
apiVersion: networking.internal.knative.dev/v1alpha1
kind: Certificate
metadata:
  name: routing-serving-certs
  annotations:
    networking.knative.dev/certificate.class: cert-manager.certificate.networking.knative.dev
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: resources
    networking.knative.dev/certificate-type: system-internal
  namespace: knative-serving
spec:
  dnsNames:
    - kn-routing
    - data-plane.knative.dev
  secretName: routing-serving-certs
---
apiVersion: networking.istio.io/v1beta1
kind: Gateway
metadata:
  name: knative-ingress-gateway
  labels:
    app.kubernetes.io/component: net-istio
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: net-istio
    cdk8s-knative/phase: resources
    networking.knative.dev/ingress-provider: istio
  namespace: knative-serving
spec:
  selector:
    istio: ingressgateway
  servers:
    - hosts:
        - "*"
      port:
        name: http
        number: 80
        protocol: HTTP
---
apiVersion: networking.istio.io/v1beta1
kind: Gateway
metadata:
  name: knative-local-gateway
  labels:
    app.kubernetes.io/component: net-istio
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: net-istio
    cdk8s-knative/phase: resources
    networking.knative.dev/ingress-provider: istio
  namespace: knative-serving
spec:
  selector:
    istio: ingressgateway
  servers:
    - hosts:
        - "*"
      port:
        name: http
        number: 8081
        protocol: HTTP
---
apiVersion: security.istio.io/v1beta1
kind: PeerAuthentication
metadata:
  name: webhook
  labels:
    app.kubernetes.io/component: net-istio
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: net-istio
    cdk8s-knative/phase: resources
    networking.knative.dev/ingress-provider: istio
  namespace: knative-serving
spec:
  portLevelMtls:
    "8443":
      mode: PERMISSIVE
  selector:
    matchLabels:
      app: webhook
---
apiVersion: security.istio.io/v1beta1
kind: PeerAuthentication
metadata:
  name: net-istio-webhook
  labels:
    app.kubernetes.io/component: net-istio
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: net-istio
    cdk8s-knative/phase: resources
    networking.knative.dev/ingress-provider: istio
  namespace: knative-serving
spec:
  portLevelMtls:
    "8443":
      mode: PERMISSIVE
  selector:
    matchLabels:
      app: net-istio-webhook
# End of 60-resources.yaml from cdk8s-knative. Keep this line.
