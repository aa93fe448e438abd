import { textAt, yamlIn } from '../../../core/embedded-yaml.js';
import { valueAt } from '../../../core/field-path.js';
import { containersOf, groupOf, nameOf, ofKind, type Manifest } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { formatLabels, hasLabels } from '../../../core/selectors.js';
import { WILDCARD_SELECTOR } from '../../../core/tls-switches.js';
import {
  CERT_MANAGER,
  CONTROLLER_LABELS,
  GATEWAY_API_FLAG,
} from '../../../releases/third-parties/cert-manager.js';
import { INTERNAL_CA } from '../../../releases/tls.js';
import { fail, notApplicable, pass, skip } from '../../engine/check.js';
import { named } from '../../kube/resources.js';
import { finishedConfig, type PlannedCheck, type PlannedInstall } from '../common/checks.js';
import { certManagerKey, hasBuiltInCertManager } from './switches.js';

interface Acme {
  readonly solvers?: { dns01?: object; http01?: { gatewayHTTPRoute?: object } }[];
}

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
    if (!name || !finishedConfig(context, 'config-network')[WILDCARD_SELECTOR])
      return notApplicable('this install asks no ClusterIssuer for wildcards');
    const issuer = await clusterIssuer(context, name);
    if (!issuer) return skip(`the ClusterIssuer ${name} does not exist`);
    const acme = acmeOf(issuer);
    if (!acme || acme.solvers?.some(({ dns01 }) => dns01))
      return pass(`the ClusterIssuer ${name} can issue wildcards`);
    return fail(
      `the ClusterIssuer ${name} has no DNS-01 solver, so no wildcard would ever be issued`,
      'Give it one, name another in tls.issuer, or turn the wildcards off.',
    );
  },
};

export const challengeRoute: PlannedCheck = {
  id: 'challenge-route',
  about:
    "With Gateway API, cert-manager routes the issuer's HTTP-01 challenges itself, since Knative cannot.",
  async run(context) {
    const name = context.settings.gatewayApi && clusterIssuerName(context);
    if (!name) return notApplicable('this install asks no ClusterIssuer through Gateway API');
    const issuer = await clusterIssuer(context, name);
    if (!issuer) return skip(`the ClusterIssuer ${name} does not exist`);
    const solvers = acmeOf(issuer)?.solvers?.flatMap(({ http01 }) => http01 ?? []) ?? [];
    if (solvers.length === 0) return pass(`the ClusterIssuer ${name} has no HTTP-01 solver`);
    if (!solvers.some(({ gatewayHTTPRoute }) => gatewayHTTPRoute)) {
      return fail(
        `the ClusterIssuer ${name} leaves its HTTP-01 challenges to Knative, and net-gateway-api never routes one for a Service that is up, so no certificate would be renewed`,
        'Give it a solver http01.gatewayHTTPRoute with the external Gateway as its parent, or use tls.acme.',
      );
    }
    const planned = ofKind(context.objects, 'Deployment').find(({ metadata }) =>
      hasLabels(metadata.labels, CONTROLLER_LABELS),
    );
    const labelSelector = formatLabels(CONTROLLER_LABELS);
    const [controller] = planned ? [planned] : await context.snapshot.list('Deployment', { labelSelector });
    if (!controller) return skip("cert-manager's controller was not found");
    const args = containersOf(controller)[0]?.args ?? [];
    if (args.some((arg) => [GATEWAY_API_FLAG, `${GATEWAY_API_FLAG}=true`].includes(arg)))
      return pass(`cert-manager routes the challenges of the ClusterIssuer ${name}`);
    if (args.some((arg) => /^--config(=|$)/.test(arg)))
      return skip(`${nameOf(controller)} reads a configuration file, which must turn Gateway API on`);
    return fail(
      `${nameOf(controller)} lacks ${GATEWAY_API_FLAG}, so it would solve no challenge of the ClusterIssuer ${name}`,
      "Add that argument. With cert-manager's chart, set config.enableGatewayAPI: true.",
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

async function clusterIssuer(
  { objects, snapshot }: PlannedInstall,
  name: string,
): Promise<Manifest | undefined> {
  const planned = objects.filter(({ kind }) => kind === 'ClusterIssuer');
  return named(planned, name) ?? named(await snapshot.list('ClusterIssuer.cert-manager'), name);
}

function acmeOf(issuer: Manifest): Acme | undefined {
  return valueAt(issuer, ['spec', 'acme']) as Acme | undefined;
}
