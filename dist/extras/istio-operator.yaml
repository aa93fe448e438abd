# Written by cdk8s-knative. Change the configuration and synthesize again.
apiVersion: install.istio.io/v1alpha1
kind: IstioOperator
metadata:
  name: cdk8s-knative
  namespace: istio-system
spec:
  components:
    ingressGateways:
      - name: istio-ingressgateway
        enabled: true
        namespace: istio-system
  hub: docker.io/istio
  meshConfig:
    defaultConfig:
      terminationDrainDuration: 20s
  profile: default
  tag: 1.29.2
  values:
    global:
      defaultPodDisruptionBudget:
        enabled: false
      istioNamespace: istio-system
      proxy:
        clusterDomain: cluster.local
# End of extras/istio-operator.yaml from cdk8s-knative. Keep this line.
