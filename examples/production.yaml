# yaml-language-server: $schema=../knative.schema.json
# Nodes of its own, a cloud load balancer, TLS, drains that do not block, policies, monitoring, and limits for the teams
# that deploy Services. It needs cert-manager and the Prometheus Operator.
version: 1.22.1
ingress:
  provider: kourier
  service:
    externalTrafficPolicy: Local
    loadBalancerClass: service.k8s.aws/nlb
    loadBalancerSourceRanges: [203.0.113.0/24]
domain: apps.example.com
tls:
  issuer: letsencrypt
  acme:
    email: ops@example.com
    dns01:
      route53: { region: eu-west-1 }
  wildcard: true
  redirect: true
extensions:
  hpa: true

highAvailability:
  replicas: 3
leaderElection:
  buckets: 3
workloads:
  '*':
    nodeSelector: { pool: platform }
    tolerations: [{ key: pool, value: platform, effect: NoSchedule }]
    priorityClassName: knative
  activator:
    autoscaling: { min: 3, max: 30 }
    resources:
      requests: { cpu: 500m, memory: 200Mi }
      limits: { memory: 1Gi }
    rollout: { maxSurge: 25%, maxUnavailable: 0 }
  3scale-kourier-gateway:
    autoscaling: { max: 20 }

config:
  autoscaler:
    scale-down-delay: 2m
    max-scale: 50
  gc:
    max-non-active-revisions: 50

guardrails:
  namespaces: [team-a, team-b]
  quota:
    requests: { cpu: 8, memory: 16Gi }
    limits: { cpu: 32, memory: 32Gi }
  shares: { team-a: 3, team-b: 1 }

networkPolicies:
  enabled: true
  namespaces: [team-a, team-b]
  prometheusNamespace: monitoring

monitoring:
  prometheus:
    labels: { release: kube-prometheus-stack }
  dashboards: true
  tracing:
    endpoint: http://collector.monitoring:4318/v1/traces
    sampleRate: 0.01

manifests:
  - apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: { name: knative }
    value: 1000000

tuning: [fast-rollout]

patches:
  - target: { kind: Deployment, name: controller }
    jsonPatch:
      - { op: add, path: /spec/minReadySeconds, value: 5 }
