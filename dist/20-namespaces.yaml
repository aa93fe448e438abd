# Written by cdk8s-knative. Change the configuration and synthesize again.
apiVersion: v1
kind: Namespace
metadata:
  name: knative-serving
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: namespaces
    istio-injection: enabled
# End of 20-namespaces.yaml from cdk8s-knative. Keep this line.
