import type { Construct } from 'constructs';
import type { KnativeConfig } from '../../config/types.js';
import type { Problem } from '../../core/problem.js';
import type { ResolvedSettings } from '../../core/settings.js';
import { toYaml } from '../../core/yaml.js';
import { atLeast, minorOf } from '../../releases/version.js';
import { addOnProblems, addOnRelease } from '../base/add-on.js';
import type { DerivedKey, Feature, InstallContext } from '../base/feature.js';
import { CertManager } from './cert-manager.js';
import { issuerNameOf, TlsIssuer } from './issuer.js';
import { NetCertManager } from './net-certmanager.js';
import { NetHttp01 } from './net-http01.js';

const BUILT_IN_CERT_MANAGER_SINCE = '1.15';

export const certificates: Feature = {
  settings: (config) => ({ tls: tlsSettings(config) }),
  rules: [releaseProblems, issuerProblems],
  derivedKeys: tlsKeys,
  add,
};

function tlsSettings({ tls }: KnativeConfig): ResolvedSettings['tls'] {
  if (!tls) return undefined;
  if (tls.provider === 'http01') return { provider: 'http01' };
  return {
    provider: 'cert-manager',
    issuer: issuerNameOf(tls),
    certManager: tls.certManager?.install ?? 'existing',
  };
}

/** The separate component that TLS needs at this release, if any. */
function tlsAddOn({ tls }: KnativeConfig, serving: string): 'net-http01' | 'net-certmanager' | undefined {
  if (tls?.provider === 'http01') return 'net-http01';
  return tls && !atLeast(serving, BUILT_IN_CERT_MANAGER_SINCE) ? 'net-certmanager' : undefined;
}

function add(scope: Construct, { config, settings, thirdParty, props }: InstallContext): void {
  const { tls } = config;
  if (thirdParty.certManager)
    new CertManager(scope, 'cert-manager', { ...props, objects: thirdParty.certManager });
  const addOn = tlsAddOn(config, settings.version);
  const version = addOn ? addOnRelease(addOn, settings.version, tls?.version) : settings.version;
  if (addOn === 'net-http01') {
    new NetHttp01(scope, addOn, { ...props, version, acmeServer: tls?.acme?.server });
    return;
  }
  if (addOn) new NetCertManager(scope, addOn, { ...props, version });
  if (tls?.acme ?? tls?.selfSigned)
    new TlsIssuer(scope, 'issuer', { ...props, tls, ingressProvider: settings.ingress.provider });
}

function tlsKeys({ tls }: KnativeConfig, settings: ResolvedSettings): DerivedKey[] {
  if (!settings.tls) return [];
  const network = (key: string, value: string, from: string): DerivedKey => ({
    configMap: 'config-network',
    key,
    value,
    from,
  });
  const issuerRef = toYaml({ kind: 'ClusterIssuer', name: settings.tls.issuer });
  return [
    network(atLeast(settings.version, '1.12') ? 'external-domain-tls' : 'auto-tls', 'Enabled', 'tls'),
    ...(tls?.redirect ? [network('http-protocol', 'Redirected', 'tls.redirect')] : []),
    settings.tls.provider === 'http01'
      ? network('certificate-class', 'net-http01.certificate.networking.knative.dev', 'tls.provider')
      : { configMap: 'config-certmanager', key: 'issuerRef', value: issuerRef, from: 'tls.issuer' },
  ];
}

function* releaseProblems(config: KnativeConfig, { version }: ResolvedSettings): Iterable<Problem> {
  const addOn = tlsAddOn(config, version);
  if (addOn) {
    const alternative = '"provider: cert-manager" with "acme", which answers the same HTTP-01 challenges';
    yield* addOnProblems(addOn, version, config.tls?.version, { section: 'tls', alternative });
  } else if (config.tls?.version) {
    yield {
      path: ['tls', 'version'],
      message: `cert-manager support is built into Knative ${minorOf(version)}`,
      remedy: 'remove this key',
    };
  }
}

function* issuerProblems({ tls }: KnativeConfig): Iterable<Problem> {
  if (!tls) return;
  if (tls.provider === 'http01') {
    for (const key of (['issuer', 'selfSigned', 'certManager'] as const).filter((name) => tls[name])) {
      yield {
        path: ['tls', key],
        message: 'http01 asks an ACME server directly, and does not use this',
        remedy: 'remove it, or use "provider: cert-manager"',
      };
    }
  } else if (tls.acme && tls.selfSigned) {
    yield {
      path: ['tls', 'selfSigned'],
      message: 'an issuer is either ACME or self-signed',
      remedy: 'remove "acme" or "selfSigned"',
    };
  } else if (tls.acme && !tls.acme.email) {
    yield { path: ['tls', 'acme'], message: 'an ACME account needs an address', remedy: 'add "email"' };
  } else if (!tls.issuer && !tls.acme && !tls.selfSigned) {
    yield {
      path: ['tls'],
      message: 'cert-manager needs an issuer',
      remedy:
        'name an existing ClusterIssuer in "issuer", or add "acme" with an email, or "selfSigned: true"',
    };
  }
}
