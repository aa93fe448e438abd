import type { Construct } from 'constructs';
import type { GatewayApiConfig } from '../../../config/types.js';
import { Component } from '../../base/component.js';
import type { ComponentProps } from '../../base/customize/props.js';
import {
  containerPorts,
  healthEndpoints,
  metricsDomain,
  OBSERVABILITY_PORTS,
  resources,
  RESTRICTED,
  SYSTEM_ENV,
} from '../../base/model/container.js';
import { k8s } from '../../base/model/k8s.js';
import { ingressProviderLabel, modelOf, type Part } from '../../base/model/part.js';
import { aggregatedRole, allow, clusterRole, FOR_CONTROLLER, MANAGE } from '../../base/model/rbac.js';
import { netWebhook, webhookProbes } from '../../base/model/webhook.js';
import { Workload } from '../../base/model/workload.js';
import { gatewaySettings } from './gateways.js';

const NAME = 'net-gateway-api';
const GROUP = 'gateway.networking.k8s.io';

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
    super(
      scope,
      id,
      NAME,
      props,
      modelOf(NAME, props, (part) => define(part.component(NAME), props)),
    );
  }
}

function define(part: Part, { gatewayApi = {} }: NetGatewayApiProps): void {
  const main = part.labelled(ingressProviderLabel(NAME));
  aggregatedRole(main, 'knative-gateway-api-admin', FOR_CONTROLLER);
  clusterRole(main.labelled(FOR_CONTROLLER), 'knative-gateway-api-core', [
    allow(MANAGE, GROUP, 'httproutes', 'referencegrants', 'referencepolicies'),
    allow(['get', 'list', 'update', 'patch', 'watch'], GROUP, 'gateways'),
  ]);
  main.add(k8s.KubeConfigMap, 'config-gateway', { data: gatewaySettings(gatewayApi) });
  addController(main);
  addWebhook(part.labelled(ingressProviderLabel('gateway-api')));
}

function addController(part: Part): void {
  new Workload(part, {
    name: `${NAME}-controller`,
    program: 'controller',
    deployment: { replicas: 1 },
    plainPods: true,
    spread: true,
    container: {
      resources: resources([100, 100], [1000, 1000]),
      env: [...SYSTEM_ENV, metricsDomain(NAME)],
      ...(part.release.since('1.22') ? healthEndpoints() : { ports: containerPorts(OBSERVABILITY_PORTS) }),
    },
  });
}

function addWebhook(part: Part): void {
  const { release } = part;
  netWebhook(part, 'gateway-api', {
    ...(release.before('1.22') && { securityContext: { ...RESTRICTED, readOnlyRootFilesystem: undefined } }),
    ...webhookProbes(release, { patient: false, readinessFailures: 3 }),
  });
}
