import type { Construct } from 'constructs';
import { Component } from '../base/component.js';
import type { ComponentProps } from '../base/customize/props.js';
import {
  CONFIG_NAMES,
  containerPorts,
  METRICS_PORT,
  metricsDomain,
  POD_IP,
  resources,
  SYSTEM_NAMESPACE,
} from '../base/model/container.js';
import { ingressProviderLabel, modelOf, type Part } from '../base/model/part.js';
import { servicePort, Workload } from '../base/model/workload.js';

const NAME = 'net-http01';
const CHALLENGE_PORT = 8080;

export const LETS_ENCRYPT = 'https://acme-v02.api.letsencrypt.org/directory';

export interface NetHttp01Props extends ComponentProps {
  /**
   * The URL of the ACME directory.
   * @default Let's Encrypt
   */
  readonly acmeServer?: string;
}

/** Gets certificates by ACME HTTP-01 challenges, without cert-manager. It ends with Knative 1.12. */
export class NetHttp01 extends Component {
  constructor(scope: Construct, id: string, props: NetHttp01Props) {
    super(scope, id, NAME, props, modelOf(NAME, props, { define: (part) => define(part, props) }));
  }
}

function define(part: Part, { acmeServer = LETS_ENCRYPT }: NetHttp01Props): void {
  new Workload(part.component(NAME).labelled(ingressProviderLabel('http01')), {
    name: `${NAME}-controller`,
    program: 'controller',
    deployment: { replicas: 1 },
    container: {
      args: ['-acme-endpoint', acmeServer],
      resources: resources([100, 100], [1000, 1000]),
      env: [SYSTEM_NAMESPACE, POD_IP, ...CONFIG_NAMES, metricsDomain('serving')],
      ports: containerPorts({ metrics: METRICS_PORT, 'http-challenge': CHALLENGE_PORT }),
    },
  }).expose({ type: 'ClusterIP', ports: [servicePort('http-challenge', 80, CHALLENGE_PORT)] });
}
