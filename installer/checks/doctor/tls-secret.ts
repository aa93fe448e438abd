import { readPublicPart } from '../../state/certificates.js';
import {
  judgeCertificate,
  listenerFault,
  requireTlsSecret,
  sampleHosts,
  TLS_SECRET_ABOUT,
} from '../shared/tls-secret.js';
import type { DoctorCheck } from './context.js';

export const tlsSecret: DoctorCheck = {
  id: 'tls-secret',
  about: TLS_SECRET_ABOUT,
  async run(context) {
    const { snapshot, settings } = context;
    const secret = requireTlsSecret(settings);
    const inUse = (await context.userServices()).flatMap(({ metadata }) => metadata.namespace ?? []);
    const configMaps = await snapshot.within(context.knative.namespace, 'ConfigMap');
    const hosts = sampleHosts(configMaps, inUse.length > 0 ? inUse : ['default']);
    const fault = settings && (await listenerFault(snapshot, settings, secret));
    return fault ?? judgeCertificate(secret, await readPublicPart(snapshot.cluster, secret), hosts);
  },
};
