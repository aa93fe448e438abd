import { X509Certificate } from 'node:crypto';
import { isKind, type Manifest } from '../../../core/manifest.js';
import { phaseOf } from '../../../core/markers.js';
import { isWebhookConfiguration, type Webhook } from '../../state/webhooks.js';

const PEM = /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g;

/**
 * True for the Secret of one of Knative's webhooks whose certificate the API server cannot verify. The webhook renews
 * one that is missing, unreadable or expiring, but never looks at its name or its CA.
 */
export function isUnusableCertificate(desired: Manifest, live: Manifest, all: readonly Manifest[]): boolean {
  if (!isKind(desired, 'Secret') || !isKind(live, 'Secret') || desired.data || desired.stringData)
    return false;
  const { name, namespace } = desired.metadata;
  const service = all
    .filter(isWebhookConfiguration)
    .filter((configuration) => phaseOf(configuration) === 'workloads')
    .flatMap(({ webhooks }): Webhook[] => webhooks ?? [])
    .map(({ clientConfig }) => clientConfig.service)
    .find((found) => found?.namespace === namespace && `${found?.name}-certs` === name);
  const { 'server-cert.pem': served, 'ca-cert.pem': trusted } = live.data ?? {};
  const chain = certificatesIn(served);
  if (!service || !chain[0] || trusted === undefined) return false;
  const isTrusted = certificatesIn(trusted).some(({ publicKey }) =>
    chain.some((link) => link.verify(publicKey)),
  );
  return !isTrusted || !chain[0].checkHost(`${service.name}.${namespace}.svc`, { subject: 'never' });
}

function certificatesIn(base64 = ''): X509Certificate[] {
  return (Buffer.from(base64, 'base64').toString().match(PEM) ?? []).flatMap((pem) => {
    try {
      return new X509Certificate(pem);
    } catch {
      return [];
    }
  });
}
