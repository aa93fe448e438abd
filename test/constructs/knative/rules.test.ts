import { expect, test } from '@jest/globals';
import { problemsOf } from '../../support/synth.js';

const V = 'version: 1.22\n';
const TLS = `${V}domain: a.example.com\ntls: `;
const activator = (settings: string) => `${V}workloads: {activator: ${settings}}`;

test.each([
  ['different minors', `${V}ingress: {version: 1.21.0}`, /minors must match\n {2}use 1.22.1/],
  [
    'a provider that the release lacks',
    'version: 1.15\ningress: {provider: gateway-api}',
    /istio, kourier, contour; or "version: 1.19"/,
  ],
  [
    "another provider's settings",
    `${V}ingress: {provider: kourier, istio: {sidecarInjection: true}}`,
    /would do nothing/,
  ],
  [
    'a Service for Gateway API',
    `${V}ingress: {provider: gateway-api, service: {type: NodePort}}`,
    /ingress.service: with Gateway API/,
  ],
  [
    'node ports on a ClusterIP',
    `${V}ingress: {service: {type: ClusterIP, nodePorts: {http: 30080}}}`,
    /has no node ports/,
  ],
  [
    'one node port twice',
    `${V}ingress: {service: {nodePorts: {http: 30080, https: 30080}}}`,
    /port of its own/,
  ],
  [
    'a loopback externalIP',
    `${V}ingress: {service: {externalIPs: [127.0.0.1]}}`,
    /Kubernetes refuses 127.0.0.1/,
  ],
  [
    'sslip.io with no address',
    `${V}domain: sslip.io\ningress: {service: {type: NodePort}}`,
    /add ingress.service.externalIPs/,
  ],
  [
    'a domain twice',
    `${V}domain: a.example.com\ndomains: {a.example.com: {selector: {a: b}}}`,
    /default domain already/,
  ],
  ['TLS without a domain', `${V}tls: {selfSigned: true}`, /TLS needs a domain.*\n {2}add "domain/],
  ['ACME without an address', `${TLS}{acme: {server: "https://acme.example.com/d"}}`, /needs an address/],
  ['TLS without an issuer', `${TLS}{redirect: true}`, /needs an issuer/],
  [
    'two kinds of issuer',
    `${TLS}{selfSigned: true, acme: {email: a@example.com}}`,
    /either ACME or self-signed/,
  ],
  [
    'HTTP01 after 1.12',
    `${TLS}{provider: http01}`,
    /no net-http01 for Knative 1.22\n {2}use "provider: cert-manager".*"version: 1.12"/,
  ],
  [
    'a manifest that is not read',
    `${TLS}{issuer: a, certManager: {manifest: {source: a.yaml}}}`,
    /set "install: manifest"/,
  ],
  [
    'one registry twice',
    `${V}registry: {mirrors: {docker.io: a.example.com, index.docker.io: b.example.com}}`,
    /same registry as "docker.io"/,
  ],
  [
    'an image left outside the mirrors',
    `${V}registry: {strict: true, mirrors: {gcr.io: a.example.com}}`,
    /not a mirror:\n {4}docker.io\/istio\/pilot/,
  ],
  [
    'two images that would merge',
    `${V}registry: {mirrors: {"*": m.example.com}, images: {activator: a.example.com/x:1, webhook: b.example.com/x:1}}`,
    /would both become m.example.com\/x/,
  ],
  [
    'an unknown image',
    `${V}registry: {images: {queue-proxi: a.example.com/x:1}}`,
    /did you mean "queue-proxy"/,
  ],
  ['a private key', `${V}registry: {caBundle: "-----BEGIN PRIVATE KEY-----"}`, /holds a private key/],
  [
    'both kinds of budget',
    activator('{disruptionBudget: {minAvailable: 1, maxUnavailable: 1}}'),
    /both minAvailable and maxUnavailable/,
  ],
  ['a rollout that cannot move', activator('{rollout: {maxSurge: 0%, maxUnavailable: 0}}'), /both zero, so/],
  [
    'the same, by a default',
    `${V}workloads: {autoscaler: {rollout: {maxSurge: 0}}}`,
    /both zero, counting the default/,
  ],
  [
    'a request above the default limit',
    activator('{resources: {requests: {memory: 1Gi}}}'),
    /request of 1Gi is above the default limit of 600Mi/,
  ],
  [
    'a limit below the default request',
    activator('{resources: {limits: {cpu: 0.1}}}'),
    /default cpu request of 300m is above the limit of 0.1/,
  ],
  ['two minimums', activator('{replicas: 2, autoscaling: {min: 3}}'), /autoscaling.min says 3/],
  [
    'a maximum below the minimum',
    `${activator('{autoscaling: {max: 2}}')}\nhighAvailability: {replicas: 3}`,
    /maximum of 2 is below the minimum of 3/,
  ],
  ['zero pods under an HPA', activator('{replicas: 0}'), /cannot go to zero/],
  ['a new HPA with no maximum', `${V}workloads: {controller: {autoscaling: {min: 2}}}`, /needs a maximum/],
  ["a change of the selector's label", activator('{labels: {app: other}}'), /selects its pods by this label/],
  [
    'a workload of a part that is off',
    `${V}workloads: {autoscaler-hpa: {replicas: 2}}`,
    /no workload named "autoscaler-hpa"/,
  ],
  ['more than 10 buckets', `${V}leaderElection: {buckets: 11}`, /from 1 to 10/],
  [
    'a derived key',
    `${V}config: {network: {ingress-class: kourier.ingress.networking.knative.dev}}`,
    /conflicts with "ingress.provider"/,
  ],
  [
    'a derived key, unchecked',
    `${V}leaderElection: {buckets: 2}\nuncheckedConfig: {leader-election: {buckets: 3}}`,
    /conflicts with "leaderElection.buckets"/,
  ],
  [
    'a derived key under its old name',
    `${TLS}{selfSigned: true}\nuncheckedConfig: {network: {auto-tls: Disabled}}`,
    /conflicts with "tls"/,
  ],
  [
    'a second default domain',
    `${V}domain: a.example.com\nconfig: {domain: {b.example.com: ""}}`,
    /conflicts with "domain"/,
  ],
  [
    'a key given twice',
    `${V}config: {autoscaler: {max-scale: 1}}\nuncheckedConfig: {config-autoscaler: {max-scale: 2}}`,
    /set at config.autoscaler.max-scale too/,
  ],
  [
    'a misspelt key',
    `${V}config: {autoscaler: {enable-scale-to-zer: false}}`,
    /did you mean "enable-scale-to-zero"/,
  ],
  ['config-activator', `${V}config: {activator: {a: b}}`, /workloads.activator.probes/],
  [
    'the ConfigMap of a part that is off',
    `${V}config: {kourier: {enable-proxy-protocol: true}}`,
    /has no ConfigMap config-kourier/,
  ],
  [
    "guardrails on Knative's namespace",
    `${V}guardrails: {namespaces: [knative-serving]}`,
    /system's own pods/,
  ],
  [
    'a default above its limit',
    `${V}guardrails: {namespaces: [a], defaults: {requests: {memory: 1Gi}}}`,
    /above the default limit of 256Mi/,
  ],
  [
    'a share for a stranger',
    `${V}guardrails: {namespaces: [team-a], quota: {limits: {cpu: 1}}, shares: {team-b: 2}}`,
    /did you mean "team-a"/,
  ],
  [
    'a patch of nothing',
    `${V}patches: [{target: {kind: Deployment, name: controler}, merge: {a: 1}}]`,
    /matches nothing.*\n {2}did you mean "controller"/,
  ],
  [
    'a patch of a missing field',
    `${V}patches: [{target: {kind: Deployment, name: controller}, jsonPatch: [{op: remove, path: /spec/x}]}]`,
    /jsonPatch\[0\]: cannot remove \/spec\/x in Deployment knative-serving\/controller/,
  ],
  [
    'a patch that renames',
    `${V}patches: [{target: {kind: Deployment, name: controller}, merge: {metadata: {name: x}}}]`,
    /changes the kind, name or namespace/,
  ],
  ['a patch with no change', `${V}patches: [{target: {kind: Deployment}}]`, /either jsonPatch or merge/],
])('%s is refused', async (_name, yaml, expected) => {
  expect(await problemsOf(yaml)).toEqual([expect.stringMatching(expected)]);
});
