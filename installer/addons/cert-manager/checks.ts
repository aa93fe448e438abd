import { textAt, yamlIn } from '../../../core/embedded-yaml.js';
import { valueAt } from '../../../core/field-path.js';
import { groupOf, ofKind } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { CERT_MANAGER } from '../../../releases/third-parties/cert-manager.js';
import { INTERNAL_CA } from '../../../releases/tls.js';
import { fail, notApplicable, pass, skip } from '../../engine/check.js';
import { named } from '../../kube/resources.js';
import { finishedConfig, type PlannedCheck, type PlannedInstall } from '../common/checks.js';
import { certManagerKey, hasBuiltInCertManager } from './switches.js';

export const certManagerCrds: PlannedCheck = {
  id: 'cert-manager',
  about: "Where `config-network` turns TLS on, cert-manager's CRDs are there or come with the install.",
  async run(context) {
    const { snapshot, settings, objects } = context;
    const key = certManagerKey(finishedConfig(context, 'config-network'), settings.version);
    const isUsed = objects.some((object) => groupOf(object) === CERT_MANAGER.apiGroup);
    // Before it was built in, only the add-on called cert-manager.
    const isCalled = hasBuiltInCertManager(settings.version)
      ? key
      : objects.some((object) => componentOf(object) === 'net-certmanager');
    if (!isCalled && !isUsed) return notApplicable('this install does not use cert-manager');
    if (ofKind(objects, 'CustomResourceDefinition').some(({ spec }) => spec.group === CERT_MANAGER.apiGroup))
      return notApplicable('this install brings its own cert-manager');
    return (await snapshot.serves(CERT_MANAGER.apiGroup))
      ? pass("cert-manager's CRDs are there")
      : fail(
          isCalled
            ? `cert-manager's CRDs are missing, and with ${key ?? 'TLS'} Knative's controller exits without them`
            : "cert-manager's CRDs are missing, and the install has objects of its kinds",
          'Install cert-manager first, or set tls.certManager.install: manifest.',
        );
  },
};

export const wildcardIssuer: PlannedCheck = {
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

export const internalCa: PlannedCheck = {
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
function clusterIssuerName(context: PlannedInstall): string | undefined {
  const ref = yamlIn(finishedConfig(context, 'config-certmanager').issuerRef);
  return textAt(ref, 'kind') === 'ClusterIssuer' ? textAt(ref, 'name') : undefined;
}
