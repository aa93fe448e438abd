import { textAt, yamlIn } from '../../../core/embedded-yaml.js';
import { valueAt } from '../../../core/field-path.js';
import { isKind, ofKind } from '../../../core/manifest.js';
import { INTERNAL_CA } from '../../../releases/tls.js';
import { fail, notApplicable, pass, skip } from '../../engine/check.js';
import { publicPartOf, readPublicPart } from '../../kube/certificates.js';
import { named } from '../../kube/resources.js';
import { makesSecret } from '../rules/subject.js';
import {
  judgeCertificate,
  listenerFault,
  requireTlsSecret,
  sampleHosts,
  TLS_SECRET_ABOUT,
} from '../shared/tls-secret.js';
import { finishedConfig, workloadNamespaces, type PreflightCheck, type PreflightContext } from './context.js';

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

export const wildcardIssuer: PreflightCheck = {
  id: 'wildcard-issuer',
  about:
    'Where each namespace gets a wildcard certificate, the issuer can issue one: ACME needs DNS-01 for that.',
  async run(context) {
    const name = clusterIssuerName(context);
    if (!name || !finishedConfig(context, 'config-network')['namespace-wildcard-cert-selector'])
      return notApplicable('this install asks no ClusterIssuer for wildcards');
    const issuer =
      named(
        context.objects.filter(({ kind }) => kind === 'ClusterIssuer'),
        name,
      ) ?? named(await context.snapshot.list('ClusterIssuer.cert-manager'), name);
    if (!issuer) return skip(`the ClusterIssuer ${name} does not exist`);
    const acme = valueAt(issuer, ['spec', 'acme']) as { solvers?: { dns01?: object }[] } | undefined;
    if (!acme || acme.solvers?.some(({ dns01 }) => dns01))
      return pass(`the ClusterIssuer ${name} can issue wildcards`);
    return fail(
      `the ClusterIssuer ${name} has no DNS-01 solver, so no wildcard would ever be issued`,
      'Give it one, name another in tls.issuer, or turn the wildcards off.',
    );
  },
};

export const internalCa: PreflightCheck = {
  id: 'internal-ca',
  about: 'cert-manager runs in the namespace where the CA for TLS inside the cluster is kept.',
  async run({ snapshot, objects }) {
    const { namespace, name } = INTERNAL_CA;
    const hasCa = objects.some(({ kind, metadata }) => kind === 'Certificate' && metadata.name === name);
    if (!hasCa) return notApplicable('this install brings no CA');
    if (named(ofKind(objects, 'Namespace'), namespace) ?? (await snapshot.mayHave(namespace)))
      return pass(`the namespace ${namespace} is there for the CA`);
    return fail(
      `the namespace ${namespace} does not exist, and a ClusterIssuer reads its CA only from cert-manager's own`,
      'Install cert-manager there, or set tls.certManager.install: manifest; or name issuers of your own in config.certmanager.systemInternalIssuerRef and clusterLocalIssuerRef.',
    );
  },
};

/** The ClusterIssuer that `config-certmanager` names for the domains. */
function clusterIssuerName(context: PreflightContext): string | undefined {
  const ref = yamlIn(finishedConfig(context, 'config-certmanager').issuerRef);
  return textAt(ref, 'kind') === 'ClusterIssuer' ? textAt(ref, 'name') : undefined;
}
