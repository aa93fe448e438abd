import type { Construct } from 'constructs';
import { ThirdPartyComponent, type ThirdParty, type ThirdPartyProps } from '../base/third-party/index.js';

export type CertManagerProps = ThirdPartyProps;

const CERT_MANAGER: ThirdParty = {
  name: 'cert-manager',
  namespace: 'cert-manager',
  path: ['tls', 'certManager', 'manifest'],
};

/** cert-manager, from its `cert-manager.yaml`. */
export class CertManager extends ThirdPartyComponent {
  constructor(scope: Construct, id: string, props: CertManagerProps) {
    super(scope, id, CERT_MANAGER, props);
  }
}
