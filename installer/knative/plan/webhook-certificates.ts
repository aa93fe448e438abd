import { X509Certificate } from 'node:crypto';
import { isKind, type Manifest } from '../../../core/manifest.js';
import { phaseOf } from '../../../core/markers.js';
import { chainIn, parseCertificate } from '../../kube/certificates.js';
import { webhooksOf } from '../../kube/webhooks.js';

/**
 * True for the Secret of one of Knative's webhooks whose certificate the API server cannot verify. The webhook renews
 * one that is missing, unreadable or expiring, but never looks at its name or its CA.
 */
export function isUnusableCertificate(desired: Manifest, live: Manifest, all: readonly Manifest[]): boolean {
  if (!isKind(desired, 'Secret') || !isKind(live, 'Secret') || desired.data || desired.stringData)
    return false;
  const { name, namespace } = desired.metadata;
  const service = all
    .filter((object) => phaseOf(object) === 'workloads')
    .flatMap(webhooksOf)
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

function certificatesIn(base64: string | undefined): X509Certificate[] {
  return chainIn(base64).flatMap((pem) => parseCertificate(pem) ?? []);
}
