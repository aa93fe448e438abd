import type { Construct } from 'constructs';
import type { Manifest } from '../../core/manifest.js';
import { DEFAULT_NAMESPACE } from '../../core/settings.js';
import {
  Certificate,
  CertificateSpecPrivateKeyRotationPolicy as RotationPolicy,
  CertificateSpecUsages,
  ClusterIssuer,
  type CertificateSpec,
} from '../../imports/cert-manager.io.js';
import { INTERNAL_CA, INTERNAL_ISSUER, TRUST_BUNDLE_LABEL } from '../../releases/tls.js';
import { Component } from '../base/component.js';
import type { Customization } from '../base/customize/props.js';

export const ROOT_ISSUER = 'selfsigned-cluster-issuer';
const TRUST_BUNDLE = 'knative-trust-bundle';

export interface InternalCaProps extends Customization {
  /**
   * The namespaces that get the ConfigMap `knative-trust-bundle`, which `apply` fills with the CA's certificate.
   * @default knative-serving
   */
  readonly bundleNamespaces?: readonly string[];
  /**
   * Leaves the CA and its issuers out, since net-certmanager has them through 1.14.
   * @default false
   */
  readonly bundlesOnly?: boolean;
  /**
   * True for an object that the install has from elsewhere, or does not need.
   * @internal
   */
  readonly omits?: (object: Manifest) => boolean;
}

/** The CA for TLS inside the cluster. Its objects have net-certmanager's names, so that an upgrade keeps them. */
export class InternalCa extends Component {
  constructor(scope: Construct, id: string, props: InternalCaProps = {}) {
    const { bundleNamespaces = [DEFAULT_NAMESPACE], bundlesOnly, omits } = props;
    const objects = [...bundleNamespaces.map(trustBundle), ...(bundlesOnly ? [] : authority())].filter(
      (object) => !omits?.(object),
    );
    super(scope, id, 'tls', props, { objects, classes: [Certificate, ClusterIssuer] });
  }
}

export function caSpec(secretName: string): CertificateSpec {
  return {
    secretName,
    commonName: 'knative.dev',
    usages: [CertificateSpecUsages.SERVER_AUTH],
    isCa: true,
    issuerRef: { kind: 'ClusterIssuer', name: ROOT_ISSUER },
  };
}

function authority(): Manifest[] {
  const spec = {
    ...caSpec(INTERNAL_CA.name),
    // A renewed CA reissues nothing that it has signed, so it must outlast those certificates, and keep its key.
    duration: '87600h0m0s',
    privateKey: { rotationPolicy: RotationPolicy.NEVER },
  };
  return [
    ClusterIssuer.manifest({ metadata: { name: ROOT_ISSUER }, spec: { selfSigned: {} } }),
    ClusterIssuer.manifest({
      metadata: { name: INTERNAL_ISSUER },
      spec: { ca: { secretName: INTERNAL_CA.name } },
    }),
    Certificate.manifest({ metadata: { ...INTERNAL_CA }, spec }),
  ] as Manifest[];
}

function trustBundle(namespace: string): Manifest {
  const metadata = { name: TRUST_BUNDLE, namespace, labels: { [TRUST_BUNDLE_LABEL]: 'true' } };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata };
}
