import type { Construct } from 'constructs';
import type { TlsConfig } from '../../config/types.js';
import type { Manifest } from '../../core/manifest.js';
import type { Provider } from '../../core/settings.js';
import { ClusterIssuer, type ClusterIssuerSpec } from '../../imports/cert-manager.io.js';
import { PROVIDERS } from '../../releases/providers/index.js';
import { Component } from '../base/component.js';
import type { Customization } from '../base/customize/props.js';
import { LETS_ENCRYPT } from './net-http01.js';

const DEFAULT_ISSUER = 'knative-issuer';

export interface TlsIssuerProps extends Customization {
  /** `issuer` is its name. With `acme` it is an ACME issuer, and otherwise a self-signed one. */
  readonly tls: Pick<TlsConfig, 'issuer' | 'acme'>;
  /**
   * The networking layer that carries ACME challenges.
   * @default istio
   */
  readonly ingressProvider?: Provider;
}

/** The cert-manager ClusterIssuer of Knative's certificates. */
export class TlsIssuer extends Component {
  constructor(scope: Construct, id: string, props: TlsIssuerProps) {
    const metadata = { name: issuerNameOf(props.tls) };
    const issuer = ClusterIssuer.manifest({ metadata, spec: issuerSpec(props) }) as Manifest;
    super(scope, id, 'tls', props, { objects: [issuer], classes: [ClusterIssuer] });
  }
}

export function issuerNameOf(tls: Pick<TlsConfig, 'issuer'>): string {
  return tls.issuer ?? DEFAULT_ISSUER;
}

function issuerSpec({ tls, ingressProvider = 'istio' }: TlsIssuerProps): ClusterIssuerSpec {
  if (!tls.acme) return { selfSigned: {} };
  // Knative routes challenges itself. The class keeps other ingress controllers from claiming them.
  const ingressClass = ingressProvider === 'istio' ? 'istio' : PROVIDERS[ingressProvider].ingressClass;
  return {
    acme: {
      email: tls.acme.email,
      server: tls.acme.server ?? LETS_ENCRYPT,
      privateKeySecretRef: { name: `${issuerNameOf(tls)}-account-key` },
      solvers: [{ http01: { ingress: { class: ingressClass } } }],
    },
  };
}
