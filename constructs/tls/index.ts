import type { Construct } from 'constructs';
import type { KnativeConfig } from '../../config/types.js';
import type { Manifest } from '../../core/manifest.js';
import type { Problem } from '../../core/problem.js';
import type { ResolvedSettings } from '../../core/settings.js';
import { EVENTING_NAMESPACE } from '../../releases/third-parties/eventing.js';
import { INTERNAL_ISSUER } from '../../releases/tls.js';
import { atLeast, minorOf } from '../../releases/version.js';
import { addOnProblems, addOnRelease } from '../base/add-on.js';
import type { Feature, InstallContext } from '../base/feature.js';
import { CertManager } from './cert-manager.js';
import { EventingTls } from './eventing.js';
import { InternalCa } from './internal-ca.js';
import { issuerNameOf, TlsIssuer } from './issuer.js';
import { tlsKeys } from './keys.js';
import {
  internalSwitches,
  isBrought,
  issuesForDomains,
  needsEventingIssuer,
  needsInternalIssuer,
  securesEventing,
  signsWithCertManager,
} from './modes.js';
import { NetCertManager } from './net-certmanager.js';
import { NetHttp01 } from './net-http01.js';
import {
  internalProblems,
  issuerProblems,
  secretProblems,
  solverProblems,
  tlsWarnings,
  wildcardProblems,
} from './rules.js';
import { certManagerVersion, solverGateway } from './solver.js';

const BUILT_IN_CERT_MANAGER_SINCE = '1.15';

export const certificates: Feature = {
  settings: (config) => ({
    tls: tlsSettings(config),
    ...(config.tls?.secret && { tlsSecret: config.tls.secret }),
  }),
  rules: [
    releaseProblems,
    issuerProblems,
    solverProblems,
    secretProblems,
    wildcardProblems,
    internalProblems,
  ],
  warnings: tlsWarnings,
  derivedKeys: (config, settings) => [...tlsKeys(config, settings)],
  add,
};

function tlsSettings(config: KnativeConfig): ResolvedSettings['tls'] {
  const { tls = {} } = config;
  if (tls.provider === 'http01') return { provider: 'http01' };
  if (!callsCertManager(config) && !securesEventing(config) && !tls.certManager) return undefined;
  return {
    provider: 'cert-manager',
    issuer: issuesForDomains(config) ? issuerNameOf(tls) : undefined,
    certManager: tls.certManager?.install ?? 'existing',
  };
}

function callsCertManager(config: KnativeConfig): boolean {
  return issuesForDomains(config) || (signsWithCertManager(config) && internalSwitches(config).length > 0);
}

/** The separate component that TLS needs at this release, if any. */
function tlsAddOn(config: KnativeConfig, serving: string): 'net-http01' | 'net-certmanager' | undefined {
  if (config.tls?.provider === 'http01') return 'net-http01';
  return callsCertManager(config) && !atLeast(serving, BUILT_IN_CERT_MANAGER_SINCE)
    ? 'net-certmanager'
    : undefined;
}

function add(scope: Construct, context: InstallContext): void {
  const { config, settings, thirdParty, props } = context;
  const { tls } = config;
  const gateway = solverGateway(config, settings);
  if (thirdParty.certManager)
    new CertManager(scope, 'cert-manager', {
      ...props,
      objects: thirdParty.certManager,
      gatewayApi: Boolean(gateway),
    });
  const addOn = tlsAddOn(config, settings.version);
  const version = addOn ? addOnRelease(addOn, settings.version, tls?.version) : settings.version;
  if (addOn === 'net-http01') {
    new NetHttp01(scope, addOn, { ...props, version, acmeServer: tls?.acme?.server });
    return;
  }
  if (addOn) new NetCertManager(scope, addOn, { ...props, version });
  if (tls?.acme ?? tls?.selfSigned)
    new TlsIssuer(scope, 'issuer', {
      ...props,
      tls,
      ingressProvider: settings.ingress.provider,
      gateway,
      certManagerVersion: certManagerVersion(config, settings.version),
    });
  if (signsWithCertManager(config)) addInternal(scope, context, addOn !== undefined);
}

function addInternal(
  scope: Construct,
  { config, settings, thirdParty, props }: InstallContext,
  hasAddOn: boolean,
): void {
  const forServing = needsInternalIssuer(config);
  if (forServing || needsEventingIssuer(config)) {
    // Eventing delivers to the addresses of Knative Services.
    const bundleNamespaces = [settings.namespace, ...(settings.eventing ? [EVENTING_NAMESPACE] : [])];
    const omits = ({ kind, metadata: { name } }: Manifest): boolean =>
      name === INTERNAL_ISSUER ? !forServing : isBrought(config, kind, name);
    new InternalCa(scope, 'internal-ca', { ...props, bundleNamespaces, bundlesOnly: hasAddOn, omits });
  }
  if (securesEventing(config) && thirdParty.eventing)
    new EventingTls(scope, 'eventing-tls', {
      ...props,
      objects: thirdParty.eventing,
      manifests: config.manifests,
    });
}

function* releaseProblems(config: KnativeConfig, { version }: ResolvedSettings): Iterable<Problem> {
  const addOn = tlsAddOn(config, version);
  if (addOn) {
    const alternative = '"provider: cert-manager" with "acme", which answers the same HTTP-01 challenges';
    yield* addOnProblems(addOn, version, config.tls?.version, { section: 'tls', alternative });
  } else if (config.tls?.version) {
    yield {
      path: ['tls', 'version'],
      message: callsCertManager(config)
        ? `cert-manager support is built into Knative ${minorOf(version)}`
        : 'no certificate is issued, so no add-on is installed',
      remedy: 'remove this key',
    };
  }
}
