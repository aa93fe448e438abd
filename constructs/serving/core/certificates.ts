import {
  certificateSecret,
  DATA_PLANE_CERTS,
  ROUTING_CERTS,
  routingCertificate,
} from '../../base/model/internal-tls.js';
import type { Part } from '../../base/model/part.js';

/** What encryption between Knative's own pods needs. It lies idle until that is turned on. */
export function addCertificates(serving: Part): void {
  if (serving.release.since('1.14')) {
    routingCertificate(serving.labelledOnly({}), ['data-plane.knative.dev']);
    return;
  }
  const isFirstScheme = serving.release.before('1.12');
  certificateSecret(serving, 'serving-certs-ctrl-ca', 'data-plane');
  certificateSecret(serving, DATA_PLANE_CERTS, 'data-plane');
  certificateSecret(serving, ROUTING_CERTS, 'data-plane-routing', isFirstScheme ? { 'routing-id': '0' } : {});
  if (isFirstScheme) certificateSecret(serving, 'control-serving-certs', 'control-plane');
}
