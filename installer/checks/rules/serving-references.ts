import { textAt, yamlIn } from '../../../core/embedded-yaml.js';
import { isRecord, type ObjectRef, type Typed } from '../../../core/manifest.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { INTERNAL_ISSUER } from '../../../releases/tls.js';
import { atLeast } from '../../../releases/version.js';
import { envOf, sourcesOf, type Source, type Workload } from '../../kube/pods.js';
import { named } from '../../kube/resources.js';
import type { Subject } from './subject.js';

const API_VERSIONS = {
  ClusterIssuer: 'cert-manager.io/v1',
  ConfigMap: 'v1',
  Deployment: 'apps/v1',
  Gateway: 'networking.istio.io/v1beta1',
  PriorityClass: 'scheduling.k8s.io/v1',
  RuntimeClass: 'node.k8s.io/v1',
  Secret: 'v1',
  Service: 'v1',
};

type Knative = NonNullable<Subject['knative']>;

/** An object that the configuration names. */
export interface Reference {
  /** Such as `config-kourier, cluster-cert-secret`. */
  readonly from: string;
  readonly to: ObjectRef;
  /** How to mend it, where that is more than creating the object. */
  readonly remedy?: string;
}

export interface Configuration {
  readonly knative: Knative;
  readonly configMaps: readonly Typed<'ConfigMap'>[];
  readonly accounts: readonly Typed<'ServiceAccount'>[];
}

type Data = (configMap: string) => Readonly<Record<string, string | undefined>>;

/** All that are in force. Gateway API's Gateways and Contour's Services have checks of their own. */
export function servingReferences({ knative, configMaps, accounts }: Configuration): Reference[] {
  const data: Data = (name) => named(configMaps, name)?.data ?? {};
  const runtimes = yamlIn(data('config-deployment')['runtime-class-name']);
  return [
    ...certificateReferences(data, knative),
    ...(knative.provider === 'istio' ? istioReferences(data, knative) : []),
    ...(knative.provider === 'kourier' ? kourierReferences(data, knative) : []),
    ...(knative.provider === 'contour' ? contourReferences(data) : []),
    ...Object.keys(isRecord(runtimes) ? runtimes : {}).flatMap((name) =>
      reference('config-deployment, runtime-class-name', 'RuntimeClass', name),
    ),
    ...collectorReferences(data, knative),
    ...knative.deployments.flatMap((deployment) => podReferences(deployment, accounts)),
  ];
}

function reference(
  from: string,
  kind: keyof typeof API_VERSIONS,
  name: string | undefined,
  namespace?: string,
): Reference[] {
  return name ? [{ from, to: { apiVersion: API_VERSIONS[kind], kind, metadata: { name, namespace } } }] : [];
}

/** The Service in an address such as `http://name.namespace.svc:4317`. Any other host may be outside the cluster. */
function serviceIn(from: string, address = ''): Reference[] {
  const [, name, namespace] =
    /^(?:\w+:\/\/)?(?:[^/]*@)?([a-z0-9-]+)\.([a-z0-9-]+)\.svc(?:[.:/]|$)/.exec(address.trim()) ?? [];
  return reference(from, 'Service', name, namespace);
}

const ISSUER_SWITCHES = {
  issuerRef: ['external-domain-tls', 'auto-tls', 'autoTLS'],
  clusterLocalIssuerRef: ['cluster-local-domain-tls'],
  systemInternalIssuerRef: ['system-internal-tls', 'internal-encryption'],
};

function certificateReferences(data: Data, { namespace, version = '' }: Knative): Reference[] {
  const network = data('config-network');
  const used = Object.entries(ISSUER_SWITCHES)
    .filter(([, switches]) => switches.some((key) => /^(enabled|true)$/i.test(network[key] ?? '')))
    .map(([key]) => key);
  const certificateClass = network['certificate-class'] ?? network['certificate.class'] ?? 'cert-manager';
  if (used.length > 0 && certificateClass.startsWith('net-http01.'))
    return reference('config-network, certificate-class', 'Deployment', 'net-http01-controller', namespace);
  if (!certificateClass.startsWith('cert-manager')) return [];
  const byDefault = version && atLeast(version, '1.13') ? INTERNAL_ISSUER : '(none)';
  return used.flatMap((key) => {
    const text = data('config-certmanager')[key];
    const issuer = yamlIn(text);
    // An Issuer is sought in each Service's namespace, and another group's kind is not cert-manager's.
    const [kind = 'ClusterIssuer', group = 'cert-manager.io'] = [
      textAt(issuer, 'kind'),
      textAt(issuer, 'group'),
    ];
    if (kind !== 'ClusterIssuer' || group !== 'cert-manager.io') return [];
    const from = `config-certmanager, ${key}${text ? '' : ' (by default)'}`;
    const remedy = `Name a ClusterIssuer that exists in ${key === 'issuerRef' ? 'tls.issuer' : `config.certmanager.${key}`}, or have one created with ${key === 'issuerRef' ? 'tls.acme or tls.selfSigned' : 'tls.internal'}.`;
    return reference(from, kind, textAt(issuer, 'name') ?? byDefault).map((found) => ({ ...found, remedy }));
  });
}

const ISTIO_SIDES = [
  { list: 'external-gateways', prefix: 'gateway.', byDefault: 'knative-ingress-gateway' },
  { list: 'local-gateways', prefix: 'local-gateway.', byDefault: 'knative-local-gateway' },
];

function istioReferences(data: Data, { namespace }: Knative): Reference[] {
  const { configMap } = PROVIDERS.istio;
  const keys = data(configMap);
  return ISTIO_SIDES.flatMap(({ list, prefix, byDefault }) => {
    const entries = yamlIn(keys[list]);
    const gateways = [
      ...(Array.isArray(entries) ? entries : []).map((entry) => ({
        key: list,
        name: textAt(entry, 'name'),
        home: textAt(entry, 'namespace'),
        host: textAt(entry, 'service'),
      })),
      ...Object.entries(keys)
        .filter(([key]) => key.startsWith(prefix))
        .map(([key, host]) => {
          // The key ends in NAMESPACE.NAME, or in NAME alone.
          const [, home, name] = /^(?:([^.]+)\.)?(.*)$/.exec(key.slice(prefix.length)) ?? [];
          return { key, name, home, host };
        }),
    ];
    if (gateways.length === 0)
      return reference(`${configMap}, ${list} (by default)`, 'Gateway', byDefault, namespace);
    return gateways
      .filter(({ name }) => name !== 'mesh')
      .flatMap(({ key, name, home = namespace, host }) => [
        ...reference(`${configMap}, ${key}`, 'Gateway', name, home),
        ...serviceIn(`${configMap}, ${key}`, host),
      ]);
  });
}

function kourierReferences(data: Data, { namespace, deployments }: Knative): Reference[] {
  const { configMap, controller } = PROVIDERS.kourier;
  const keys = data(configMap);
  const variable = (name: string): string | undefined => envOf(named(deployments, controller), name);
  const home = keys['certs-secret-namespace'] || variable('CERTS_SECRET_NAMESPACE');
  const [from, name] = keys['certs-secret-name']
    ? [`${configMap}, certs-secret-name`, keys['certs-secret-name']]
    : [`Deployment ${controller}, CERTS_SECRET_NAME`, variable('CERTS_SECRET_NAME')];
  return [
    ...reference(`${configMap}, cluster-cert-secret`, 'Secret', keys['cluster-cert-secret'], namespace),
    ...(home ? reference(from, 'Secret', name, home) : []),
    ...['extauthz-host', 'tracing-endpoint', 'tracing-collector-full-endpoint'].flatMap((key) =>
      serviceIn(`${configMap}, ${key}`, keys[key]),
    ),
    ...serviceIn(`Deployment ${controller}, KOURIER_EXTAUTHZ_HOST`, variable('KOURIER_EXTAUTHZ_HOST')),
  ];
}

function contourReferences(data: Data): Reference[] {
  const { configMap } = PROVIDERS.contour;
  const [namespace, name] = data(configMap)['default-tls-secret']?.trim().split('/') ?? [];
  return reference(`${configMap}, default-tls-secret`, 'Secret', name, namespace);
}

/** Each address, the key that turns it on, and the values that do. */
const OPEN_TELEMETRY = ['metrics', 'request-metrics', 'tracing'].map(
  (prefix) => ['config-observability', `${prefix}-endpoint`, `${prefix}-protocol`, /^(grpc|http)/] as const,
);
const OPEN_CENSUS = [
  ['config-observability', 'metrics.opencensus-address', 'metrics.backend-destination', /^opencensus/i],
  [
    'config-observability',
    'metrics.opencensus-address',
    'metrics.request-metrics-backend-destination',
    /^opencensus/i,
  ],
  ['config-tracing', 'zipkin-endpoint', 'backend', /^zipkin/],
] as const;

function collectorReferences(data: Data, { version }: Knative): Reference[] {
  return (version && atLeast(version, '1.19') ? OPEN_TELEMETRY : OPEN_CENSUS).flatMap(
    ([configMap, key, turnedOnBy, values]) =>
      values.test(data(configMap)[turnedOnBy] ?? '')
        ? serviceIn(`${configMap}, ${key}`, data(configMap)[key])
        : [],
  );
}

/** A running pod works without these, but the next one does not start. */
export function podReferences(
  { kind: owner, metadata: { name, namespace }, spec: workload }: Workload,
  accounts: Configuration['accounts'],
): Reference[] {
  const spec = workload?.template.spec;
  const needs = (kind: 'Secret' | 'ConfigMap', source?: Source): Reference[] =>
    source?.optional ? [] : reference(`${owner} ${name}`, kind, source?.name, namespace);
  const account = named(accounts, spec?.serviceAccountName ?? 'default');
  return [
    ...(spec?.imagePullSecrets ?? account?.imagePullSecrets ?? []).flatMap((secret) =>
      needs('Secret', secret),
    ),
    ...sourcesOf(spec).flatMap(({ secret, configMap }) => [
      ...needs('Secret', secret),
      ...needs('ConfigMap', configMap),
    ]),
    ...reference(`${owner} ${name}`, 'PriorityClass', spec?.priorityClassName),
  ];
}
