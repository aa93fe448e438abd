import type { Construct } from 'constructs';
import { Certificate, ClusterIssuer } from '../../imports/cert-manager.io.js';
import { INTERNAL_CA } from '../../releases/tls.js';
import { Component } from '../base/component.js';
import type { ComponentProps } from '../base/customize/props.js';
import {
  containerPorts,
  metricsDomain,
  OBSERVABILITY_PORTS,
  resources,
  SYSTEM_ENV,
} from '../base/model/container.js';
import { CERT_MANAGER_LABEL } from '../base/model/internal-tls.js';
import { k8s } from '../base/k8s.js';
import { modelOf, type Part } from '../base/model/part.js';
import { allow, clusterRole, FOR_CONTROLLER, MANAGE } from '../base/model/rbac.js';
import { netWebhook } from '../base/model/webhook.js';
import { OBSERVABILITY_SERVICE_PORTS, Workload } from '../base/model/workload.js';
import { caSpec, ROOT_ISSUER } from './internal-ca.js';

const NAME = 'net-certmanager';

/** Has cert-manager issue Knative's certificates, through 1.14. From 1.15 Serving does so itself. */
export class NetCertManager extends Component {
  constructor(scope: Construct, id: string, props: ComponentProps) {
    super(scope, id, NAME, props, modelOf(NAME, props, { define }));
  }
}

function define(root: Part): void {
  const part = root.component(NAME).labelled(CERT_MANAGER_LABEL);
  clusterRole(part.labelled(FOR_CONTROLLER), 'knative-serving-certmanager', [
    allow(MANAGE, 'cert-manager.io', 'certificates', 'clusterissuers'),
    allow(MANAGE, 'acme.cert-manager.io', 'challenges'),
  ]);
  part.add(k8s.KubeConfigMap, 'config-certmanager', {});
  addController(part);
  netWebhook(part, NAME);
  addInternalAuthority(part);
}

function addController(part: Part): void {
  const name = `${NAME}-controller`;
  new Workload(part, {
    name,
    program: 'controller',
    container: {
      resources: resources([30, 40], [300, 400]),
      env: [...SYSTEM_ENV, metricsDomain('serving')],
      ports: containerPorts(OBSERVABILITY_PORTS),
    },
  }).expose({ labels: { app: name }, ports: OBSERVABILITY_SERVICE_PORTS });
}

/** A self-signed CA and its issuer, for certificates that never leave the cluster. */
function addInternalAuthority(parent: Part): void {
  const isRenamed = parent.release.since('1.13');
  const part = parent.labelled(isRenamed ? { 'knative.dev/issuer-install': 'true' } : {});
  const prefix = isRenamed ? 'knative-selfsigned' : 'knative-internal-encryption';
  const secretName = `${prefix}-ca`;
  part.addClusterScoped(ClusterIssuer, ROOT_ISSUER, { spec: { selfSigned: {} } });
  part.addClusterScoped(ClusterIssuer, `${prefix}-issuer`, { spec: { ca: { secretName } } });
  part.in(INTERNAL_CA.namespace).add(Certificate, secretName, { spec: caSpec(secretName) });
}
