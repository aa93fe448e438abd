import { ofKind } from '../../../core/manifest.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { CERT_MANAGER } from '../../../releases/third-parties/cert-manager.js';
import { CONTOUR } from '../../../releases/third-parties/contour.js';
import { conditionOf, named } from '../../kube/resources.js';
import { liveIn } from '../../state/discover.js';
import { fail, pass, skip, warn } from '../check.js';
import { judgeGatewayApi } from '../shared/gateway-api.js';
import { bothOf, contourServices, gatewayApiTargets, slashName } from '../../state/gateways.js';
import { listed } from '../../../core/text.js';
import type { PreflightCheck } from './context.js';

export const contour: PreflightCheck = {
  id: 'contour',
  about: 'An `existing` Contour has its CRDs, and the Envoy Services that `config-contour` names.',
  async run({ snapshot, settings, objects }) {
    if (settings.contour?.install !== 'existing') return skip('this install uses no existing Contour');
    if (!(await snapshot.serves(CONTOUR.apiGroup))) {
      return fail(
        "ingress.contour.install is existing, but Contour's CRDs (projectcontour.io) are missing",
        'Install Contour first, or set ingress.contour.install: manifest.',
      );
    }
    const wanted = bothOf(contourServices(ofKind(objects, 'ConfigMap')));
    const found = await Promise.all(
      wanted.map(async ({ namespace, name }) => named(await liveIn(snapshot, namespace, 'Service'), name)),
    );
    const missing = wanted.filter((_, index) => !found[index]).map(slashName);
    if (missing.length === 0) return pass(`Contour's Services ${listed(wanted.map(slashName))} are there`);
    return warn(
      `Contour has no Envoy Service ${listed(missing)}, so no Knative Service would get Ready`,
      "Name your Contour's classes and Services in config.contour.visibility, or set ingress.contour.install: manifest.",
    );
  },
};

export const gatewayApi: PreflightCheck = {
  id: 'gateway-api',
  about: "With `provider: gateway-api`, Gateway API's CRDs and both Gateways are there.",
  async run({ snapshot, settings, objects }) {
    if (!PROVIDERS[settings.ingress.provider].gatewayObjects)
      return skip('this install does not use Gateway API');
    const targets = gatewayApiTargets(ofKind(objects, 'ConfigMap'), 'gateway');
    return judgeGatewayApi(snapshot, bothOf(targets), warn);
  },
};

export const certManager: PreflightCheck = {
  id: 'cert-manager',
  about: 'With TLS through an `existing` cert-manager, its CRDs are there.',
  async run({ snapshot, settings: { tls } }) {
    if (tls?.provider !== 'cert-manager') return skip('this install does not use cert-manager');
    if (tls.certManager === 'manifest') return skip('this install brings its own cert-manager');
    return (await snapshot.serves(CERT_MANAGER.apiGroup))
      ? pass("cert-manager's CRDs are there")
      : fail(
          "cert-manager's CRDs are missing, and with TLS Knative's controller exits without them",
          'Install cert-manager first, or set tls.certManager.install: manifest.',
        );
  },
};

export const clusterIssuer: PreflightCheck = {
  id: 'cluster-issuer',
  about: 'The ClusterIssuer that `tls.issuer` names exists and is Ready, unless the install creates it.',
  async run({ snapshot, settings: { tls }, objects }) {
    const name = tls?.provider === 'cert-manager' ? tls.issuer : undefined;
    if (!name) return skip('this install names no ClusterIssuer');
    if (objects.some(({ kind, metadata }) => kind === 'ClusterIssuer' && metadata.name === name)) {
      return skip(`this install creates the ClusterIssuer ${name}`);
    }
    const issuers = await snapshot.list('ClusterIssuer.cert-manager');
    const issuer = named(issuers, name);
    if (!issuer) {
      return warn(
        `the ClusterIssuer ${name} does not exist, so no certificate will be issued`,
        'Create it, name another in tls.issuer, or have it created with tls.acme or tls.selfSigned.',
        { evidence: issuers.map(({ metadata }) => `the cluster has the ClusterIssuer ${metadata.name}`) },
      );
    }
    const ready = conditionOf(issuer, 'Ready');
    return ready?.status === 'False'
      ? warn(
          `the ClusterIssuer ${name} is not Ready: ${ready.message}`,
          `See \`kubectl describe clusterissuer ${name}\`.`,
        )
      : pass(`the ClusterIssuer ${name} exists`);
  },
};
