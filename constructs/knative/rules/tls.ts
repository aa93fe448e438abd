import type { KnativeConfig } from '../../../config/types.js';
import type { Problem } from '../../../core/problem.js';
import { givenKeys } from '../settings/config-data.js';

export function* tlsProblems(config: KnativeConfig): Iterable<Problem> {
  const { tls } = config;
  if (!tls) return;
  if (!hasDomain(config)) {
    yield {
      path: ['tls'],
      message: 'TLS needs a domain to issue certificates for',
      remedy: 'add "domain: apps.example.com" with a domain of yours, or "domain: sslip.io" to try it out',
    };
  }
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

export function hasDomain(config: KnativeConfig): boolean {
  const hasOwnKey = givenKeys(config).some(({ configMap }) => configMap === 'config-domain');
  return config.domain !== undefined || Object.keys(config.domains ?? {}).length > 0 || hasOwnKey;
}
