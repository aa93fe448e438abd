import { yamlIn } from '../../../core/embedded-yaml.js';
import { isRecord, type Typed } from '../../../core/manifest.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { atLeast } from '../../../releases/version.js';
import {
  podReferences,
  reference,
  serviceIn,
  type ConfigData,
  type KnativeFacts,
  type Reference,
} from '../../addons/common/references.js';
import { ADD_ONS } from '../../addons/index.js';
import { envOf } from '../../kube/pods.js';
import { named } from '../../kube/resources.js';

export interface Configuration {
  readonly knative: KnativeFacts;
  readonly configMaps: readonly Typed<'ConfigMap'>[];
  readonly accounts: readonly Typed<'ServiceAccount'>[];
}

/** All that are in force. Gateway API's Gateways and Contour's Services have checks of their own. */
export function servingReferences({ knative, configMaps, accounts }: Configuration): Reference[] {
  const data: ConfigData = (name) => named(configMaps, name)?.data ?? {};
  const runtimes = yamlIn(data('config-deployment')['runtime-class-name']);
  return [
    ...ADD_ONS.flatMap((addOn) => addOn.references?.(data, knative) ?? []),
    ...(knative.provider === 'kourier' ? kourierReferences(data, knative) : []),
    ...Object.keys(isRecord(runtimes) ? runtimes : {}).flatMap((name) =>
      reference('config-deployment, runtime-class-name', 'RuntimeClass', name),
    ),
    ...collectorReferences(data, knative),
    ...knative.deployments.flatMap((deployment) => podReferences(deployment, accounts)),
  ];
}

function kourierReferences(data: ConfigData, { namespace, deployments }: KnativeFacts): Reference[] {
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

function collectorReferences(data: ConfigData, { version }: KnativeFacts): Reference[] {
  return (version && atLeast(version, '1.19') ? OPEN_TELEMETRY : OPEN_CENSUS).flatMap(
    ([configMap, key, turnedOnBy, values]) =>
      values.test(data(configMap)[turnedOnBy] ?? '')
        ? serviceIn(`${configMap}, ${key}`, data(configMap)[key])
        : [],
  );
}
