import type { Construct } from 'constructs';
import type { GatewayApiConfig } from '../../../config/types.js';
import { invalidAt } from '../../../core/problem.js';
import type { NamespacedName } from '../../../core/settings.js';
import { toYaml } from '../../../core/yaml.js';
import { GATEWAY_API_GROUP as GROUP, NET_GATEWAY_API } from '../../../releases/providers/gateway-api.js';
import { Component } from '../../base/component.js';
import type { ComponentProps } from '../../base/customize/props.js';
import type { Networking } from '../../base/feature.js';
import { k8s } from '../../base/k8s.js';
import {
  containerPorts,
  healthEndpoints,
  metricsDomain,
  OBSERVABILITY_PORTS,
  resources,
  RESTRICTED,
  SYSTEM_ENV,
} from '../../base/model/container.js';
import { addKeys, ingressProviderLabel, modelOf, type Labels, type Part } from '../../base/model/part.js';
import { aggregatedRole, allow, clusterRole, FOR_CONTROLLER, MANAGE } from '../../base/model/rbac.js';
import { netWebhook, webhookProbes } from '../../base/model/webhook.js';
import { Workload } from '../../base/model/workload.js';

const NAME = NET_GATEWAY_API.component;

export interface NetGatewayApiProps extends ComponentProps {
  /**
   * The Gateways that Knative attaches its routes to.
   * @default `knative-gateway` and `knative-local-gateway` in `istio-system`, of the class `istio`
   */
  readonly gatewayApi?: GatewayApiConfig;
}

/** Knative's networking layer for the Gateway API. The Gateways and their CRDs are yours. */
export class NetGatewayApi extends Component {
  constructor(scope: Construct, id: string, props: NetGatewayApiProps) {
    const adapt = (part: Part): void =>
      addKeys(part, NET_GATEWAY_API.configMap, gatewaySettings(props.gatewayApi ?? {}));
    super(scope, id, NAME, props, modelOf(NAME, props, { define, adapt }));
  }
}

export const gatewayApi: Networking = {
  settings({ ingress }) {
    const gateway = (side: 'external' | 'local'): NamespacedName => {
      const given = ingress?.gatewayApi?.[side];
      if (given === undefined) return NET_GATEWAY_API.gatewayObjects[side];
      const [namespace = '', name = ''] = given.split('/');
      return { namespace, name };
    };
    return { gatewayApi: { external: gateway('external'), local: gateway('local') } };
  },
  add(scope, { config: { ingress }, settings, props }) {
    new NetGatewayApi(scope, NAME, {
      ...props,
      version: settings.ingress.version,
      gatewayApi: ingress?.gatewayApi,
    });
  },
};

function define(root: Part): void {
  const { release } = root;
  const part = root.component(NAME);
  const main = part.labelled(ingressProviderLabel(NAME));
  aggregatedRole(main, 'knative-gateway-api-admin', FOR_CONTROLLER);
  clusterRole(main.labelled(FOR_CONTROLLER), 'knative-gateway-api-core', [
    allow(MANAGE, GROUP, 'httproutes', 'referencegrants', 'referencepolicies'),
    allow(['get', 'list', 'update', 'patch', 'watch'], GROUP, 'gateways'),
  ]);
  main.add(k8s.KubeConfigMap, NET_GATEWAY_API.configMap, {});
  new Workload(main, {
    name: NET_GATEWAY_API.controller,
    program: 'controller',
    deployment: { replicas: 1 },
    plainPods: true,
    spread: true,
    container: {
      resources: resources([100, 100], [1000, 1000]),
      env: [...SYSTEM_ENV, metricsDomain(NAME)],
      ...(release.since('1.22') ? healthEndpoints() : { ports: containerPorts(OBSERVABILITY_PORTS) }),
    },
  });
  netWebhook(part.labelled(ingressProviderLabel('gateway-api')), 'gateway-api', {
    ...(release.before('1.22') && { securityContext: { ...RESTRICTED, readOnlyRootFilesystem: undefined } }),
    ...webhookProbes(release, { patient: false, readinessFailures: 3 }),
  });
}

const DEFAULTS = NET_GATEWAY_API.gatewayObjects;
const SIDES = ['external', 'local'] as const;

/** The keys of config-gateway: for each side that is not at its default, a list of exactly one Gateway. */
function gatewaySettings(config: GatewayApiConfig): Labels | undefined {
  const { className = DEFAULTS.className } = config;
  const isIstio = className === DEFAULTS.className;
  const entries = SIDES.flatMap((side): [string, string][] => {
    const byDefault = `${DEFAULTS[side].namespace}/${DEFAULTS[side].name}`;
    const gateway = qualifiedName(config, side) ?? byDefault;
    const service = qualifiedName(config, `${side}Service`);
    if (isIstio && gateway === byDefault && !service) return [];
    // An entry replaces the default whole, so restate what that says of Istio. Of other classes we know nothing.
    const features = isIstio && { 'supported-features': ['HTTPRouteRequestTimeout'] };
    return [[`${side}-gateways`, toYaml([{ class: className, gateway, service, ...features }])]];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function qualifiedName(
  config: GatewayApiConfig,
  key: Exclude<keyof GatewayApiConfig, 'className'>,
): string | undefined {
  const name = config[key];
  if (name === undefined || /^[^/\s]+\/[^/\s]+$/.test(name)) return name;
  throw invalidAt(['gatewayApi', key], `"${name}" does not name one object`, 'write it as namespace/name');
}
