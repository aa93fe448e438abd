import type { Construct } from 'constructs';
import type { TlsConfig } from '../../config/types.js';
import type { NamespacedName, Provider } from '../../core/settings.js';
import { ClusterIssuer } from '../../imports/cert-manager.io.js';
import { PROVIDERS } from '../../releases/providers/index.js';
import { Component } from '../base/component.js';
import type { Customization } from '../base/customize/props.js';
import { EVERY_WORKLOAD, placementOf } from '../base/workloads/settings.js';
import { LETS_ENCRYPT } from './net-http01.js';
import { addSolverPullSecrets } from './solver.js';

const DEFAULT_ISSUER = 'knative-issuer';

export interface TlsIssuerProps extends Customization {
  /** `issuer` is its name. With `acme` it is an ACME issuer, and otherwise a self-signed one. */
  readonly tls: Pick<TlsConfig, 'issuer' | 'acme'>;
  /**
   * The networking layer that carries ACME challenges.
   * @default istio
   */
  readonly ingressProvider?: Provider;
  /**
   * With Gateway API, the external Gateway. cert-manager then routes its challenges itself.
   * @default none
   */
  readonly gateway?: NamespacedName;
  /**
   * cert-manager's release. Its HTTP-01 solvers take `registry.pullSecrets` from 1.12.
   * @default one that takes them
   */
  readonly certManagerVersion?: string;
}

/** The cert-manager ClusterIssuer of Knative's certificates. */
export class TlsIssuer extends Component {
  constructor(scope: Construct, id: string, props: TlsIssuerProps) {
    // Not through the generated class, which would drop the fields of a solver that it spells in another way.
    const issuer = {
      ...ClusterIssuer.GVK,
      metadata: { name: issuerNameOf(props.tls) },
      spec: issuerSpec(props),
    };
    addSolverPullSecrets([issuer], props.registry?.pullSecrets, props.certManagerVersion);
    super(scope, id, 'tls', props, { objects: [issuer], classes: [ClusterIssuer] });
  }
}

export function issuerNameOf(tls: Pick<TlsConfig, 'issuer'>): string {
  return tls.issuer ?? DEFAULT_ISSUER;
}

function issuerSpec(props: TlsIssuerProps): object {
  const { tls } = props;
  if (!tls.acme) return { selfSigned: {} };
  const { email, server = LETS_ENCRYPT, dns01 } = tls.acme;
  return {
    acme: {
      ...(email && { email }),
      server,
      privateKeySecretRef: { name: `${issuerNameOf(tls)}-account-key` },
      solvers: [dns01 ? { dns01: structuredClone(dns01) } : httpSolver(props)],
    },
  };
}

function httpSolver({ ingressProvider = 'istio', gateway, workloads, registry }: TlsIssuerProps): object {
  const placement = Object.entries(placementOf(workloads?.[EVERY_WORKLOAD])).filter(([, value]) => value);
  const needsTemplate = placement.length > 0 || Boolean(gateway && registry?.pullSecrets?.length);
  const pod = needsTemplate && { podTemplate: { spec: structuredClone(Object.fromEntries(placement)) } };
  // net-gateway-api adds a backend to a route only once it answers Knative's probe, which a solver never does.
  if (gateway)
    return { http01: { gatewayHTTPRoute: { parentRefs: [{ kind: 'Gateway', ...gateway }], ...pod } } };
  // Knative routes challenges itself. The class keeps other ingress controllers from claiming them.
  const ingressClass = ingressProvider === 'istio' ? 'istio' : PROVIDERS[ingressProvider].ingressClass;
  return { http01: { ingress: { class: ingressClass, ...pod } } };
}
