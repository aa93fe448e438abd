import type { Manifest } from '../../../core/manifest.js';
import { hasTls } from '../../../core/tls-switches.js';
import { Certificate } from '../../../imports/networking.internal.knative.dev.js';
import { k8s } from '../k8s.js';
import type { Labels, Part } from './part.js';

/** The certificate of the routing layer, for encryption inside the cluster. */
export const ROUTING_CERTS = 'routing-serving-certs';
/** The certificate that older releases have in its place. */
export const DATA_PLANE_CERTS = 'knative-serving-certs';

export const CERT_MANAGER_LABEL: Labels = { 'networking.knative.dev/certificate-provider': 'cert-manager' };

/** An empty Secret that Serving's controller fills with a certificate for `plane`. */
export function certificateSecret(part: Part, name: string, plane: string, labels: Labels = {}): void {
  part
    .labelledOnly({
      'serving-certs-ctrl': plane,
      'networking.internal.knative.dev/certificate-uid': 'serving-certs',
      ...labels,
    })
    .add(k8s.KubeSecret, name, {});
}

/** What replaced those Secrets: a request that cert-manager answers. */
export function routingCertificate(part: Part, moreNames: string[] = []): void {
  part
    .labelled({ 'networking.knative.dev/certificate-type': 'system-internal' })
    .add(Certificate, ROUTING_CERTS, {
      annotations: {
        'networking.knative.dev/certificate.class': 'cert-manager.certificate.networking.knative.dev',
      },
      spec: { dnsNames: ['kn-routing', ...moreNames], secretName: ROUTING_CERTS },
    });
}

/**
 * Any TLS switch starts the controller that answers that request. Only internal TLS needs it and is sure to have its
 * issuer, without which it is never Ready and the controller logs an error for ever.
 */
export function dropIdleRoutingCertificate(objects: Manifest[]): void {
  const index = objects.findIndex(
    ({ kind, metadata }) => kind === 'Certificate' && metadata.name === ROUTING_CERTS,
  );
  if (index >= 0 && hasTls(objects, 'external', 'clusterLocal') && !hasTls(objects, 'internal'))
    objects.splice(index, 1);
}
