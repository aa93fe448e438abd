# kind has no load balancer.
ingress:
  service: { type: NodePort }
