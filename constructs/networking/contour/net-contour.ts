import type { Construct } from 'constructs';
import { TlsCertificateDelegation } from '../../../imports/projectcontour.io.js';
import { NET_CONTOUR } from '../../../releases/providers/contour.js';
import { Component } from '../../base/component.js';
import type { ComponentProps } from '../../base/customize/props.js';
import {
  containerPorts,
  metricsDomain,
  OBSERVABILITY_PORTS,
  resources,
  RESTRICTED,
  SYSTEM_ENV,
} from '../../base/model/container.js';
import { DATA_PLANE_CERTS, ROUTING_CERTS } from '../../base/model/internal-tls.js';
import { k8s } from '../../base/k8s.js';
import { addKeys, ingressProviderLabel, modelOf, type Part } from '../../base/model/part.js';
import { allow, clusterRole, FOR_CONTROLLER, MANAGE_IN_BULK } from '../../base/model/rbac.js';
import { Workload } from '../../base/model/workload.js';

const GATEWAY_NAMESPACE = NET_CONTOUR.services.external.namespace;

export interface NetContourProps extends ComponentProps {
  /**
   * A TLS Secret in `contour-external`, for every name that has no certificate of its own.
   * @default none
   */
  readonly tlsSecret?: string;
}

export function defaultSecretKey(name: string): { configMap: string; key: string; value: string } {
  return {
    configMap: NET_CONTOUR.configMap,
    key: 'default-tls-secret',
    value: `${GATEWAY_NAMESPACE}/${name}`,
  };
}

/** Knative's networking layer for Contour. It does not install Contour. */
export class NetContour extends Component {
  constructor(scope: Construct, id: string, props: NetContourProps) {
    const model = modelOf('net-contour', props, { define, adapt: (part) => useSecret(part, props) });
    super(scope, id, 'net-contour', props, model);
  }
}

function labelled(part: Part): Part {
  return part.component('net-contour').labelled(ingressProviderLabel('contour'));
}

function useSecret(part: Part, { tlsSecret }: NetContourProps): void {
  if (!tlsSecret) return;
  const { configMap, key, value } = defaultSecretKey(tlsSecret);
  addKeys(part, configMap, { [key]: value });
  // Each Service's HTTPProxy is in its own namespace, from where Contour refuses a Secret that is not delegated.
  labelled(part)
    .in(GATEWAY_NAMESPACE)
    .add(TlsCertificateDelegation, 'knative-default-certificate', {
      spec: { delegations: [{ secretName: tlsSecret, targetNamespaces: ['*'] }] },
    });
  // In the output it stands before the release's own delegation.
  const { objects } = part.model;
  const first = objects.findIndex(({ kind }) => kind === TlsCertificateDelegation.GVK.kind);
  objects.splice(first, 0, ...objects.splice(-1));
}

function define(part: Part): void {
  const { release } = part;
  const contour = labelled(part);
  clusterRole(contour.labelled(FOR_CONTROLLER), 'knative-serving-contour', [
    allow(MANAGE_IN_BULK, 'projectcontour.io', 'httpproxies'),
  ]);
  contour.add(k8s.KubeConfigMap, NET_CONTOUR.configMap, {});

  const secretName = release.since('1.15') ? ROUTING_CERTS : DATA_PLANE_CERTS;
  contour.add(TlsCertificateDelegation, DATA_PLANE_CERTS, {
    spec: { delegations: [{ secretName, targetNamespaces: ['*'] }] },
  });

  new Workload(contour, {
    name: NET_CONTOUR.controller,
    program: 'controller',
    deployment: { replicas: 1 },
    container: {
      resources: resources([40, 40], [400, 400]),
      env: [...SYSTEM_ENV, metricsDomain('net-contour')],
      ports: containerPorts(OBSERVABILITY_PORTS),
      ...(release.before('1.11.1') && { securityContext: { ...RESTRICTED, seccompProfile: undefined } }),
    },
  });
}
