import { isKind, ofKind } from '../../../core/manifest.js';
import { makesSecret } from '../../addons/common/subject.js';
import { skip } from '../../engine/check.js';
import { publicPartOf, readPublicPart } from '../../kube/certificates.js';
import {
  judgeCertificate,
  listenerFault,
  requireTlsSecret,
  sampleHosts,
  TLS_SECRET_ABOUT,
} from '../shared/tls-secret.js';
import { workloadNamespaces, type PreflightCheck } from './context.js';

export const tlsSecret: PreflightCheck = {
  id: 'tls-secret',
  about: TLS_SECRET_ABOUT,
  async run({ snapshot, settings, objects }) {
    const secret = requireTlsSecret(settings);
    const fault = await listenerFault(snapshot, settings, secret);
    if (fault) return fault;
    const maker = objects.find((object) => makesSecret(object, secret));
    const found =
      maker && isKind(maker, 'Secret') ? publicPartOf(maker) : await readPublicPart(snapshot.cluster, secret);
    if (maker && !found)
      return skip(`the ${maker.kind} ${maker.metadata.name} of this install has yet to make the Secret`);
    const configMaps = ofKind(objects, 'ConfigMap').filter(
      ({ metadata }) => metadata.namespace === settings.namespace,
    );
    const listed = workloadNamespaces(settings);
    return judgeCertificate(secret, found, sampleHosts(configMaps, listed.length > 0 ? listed : ['default']));
  },
};
