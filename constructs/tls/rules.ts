import type { KnativeConfig } from '../../config/types.js';
import type { KeyPath, Problem } from '../../core/problem.js';
import type { ResolvedSettings } from '../../core/settings.js';
import { WILDCARD_SELECTOR } from '../../core/tls-switches.js';
import { PROVIDERS } from '../../releases/providers/index.js';
import { atLeast } from '../../releases/version.js';
import {
  givenDomainTemplate,
  internalSwitches,
  issuesForDomains,
  needsInternalIssuer,
  networkValue,
  securesEventing,
} from './modes.js';
import {
  certManagerVersion,
  ROUTE_SOLVER_SINCE,
  SOLVER_PULL_SECRETS_SINCE,
  solverGateway,
} from './solver.js';

export function* issuerProblems(config: KnativeConfig): Iterable<Problem> {
  const { tls } = config;
  if (!tls || !issuesForDomains(config)) return;
  if (tls.provider === 'http01') {
    const unused: KeyPath[] = (['issuer', 'selfSigned', 'certManager'] as const)
      .filter((key) => tls[key])
      .map((key) => [key]);
    for (const path of [...unused, ...(tls.acme?.dns01 ? [['acme', 'dns01']] : [])]) {
      yield {
        path: ['tls', ...path],
        message: 'http01 asks an ACME server directly, and does not use this',
        remedy: 'remove it, or use "provider: cert-manager"',
      };
    }
  } else if (tls.acme && tls.selfSigned) {
    yield {
      path: ['tls', 'selfSigned'],
      message: 'an issuer is either ACME or self-signed',
      remedy: 'remove "acme" or "selfSigned"',
    };
  } else if (tls.acme && !tls.acme.email) {
    yield { path: ['tls', 'acme'], message: 'an ACME account needs an address', remedy: 'add "email"' };
  } else if (!tls.issuer && !tls.acme && !tls.selfSigned) {
    yield {
      path: ['tls'],
      message: 'cert-manager needs an issuer',
      remedy:
        'name an existing ClusterIssuer in "issuer", or add "acme" with an email, or "selfSigned: true"; or name a certificate of yours in "secret"',
    };
  }
}

export function* solverProblems(config: KnativeConfig, settings: ResolvedSettings): Iterable<Problem> {
  const version = certManagerVersion(config, settings.version);
  if (!solverGateway(config, settings) || atLeast(version, ROUTE_SOLVER_SINCE)) return;
  yield {
    path: ['tls', 'certManager', 'version'],
    message: `with Gateway API, an HTTP-01 challenge needs cert-manager ${ROUTE_SOLVER_SINCE}`,
    remedy: `use ${ROUTE_SOLVER_SINCE}.0 or later, or add acme.dns01`,
  };
}

export function* secretProblems({ tls }: KnativeConfig, { gatewayApi }: ResolvedSettings): Iterable<Problem> {
  if (!tls?.secret) return;
  const issuing = (['issuer', 'acme', 'selfSigned', 'wildcard'] as const).filter((key) => tls[key]);
  for (const key of [...issuing, ...(tls.provider === 'http01' ? ['provider'] : [])]) {
    yield {
      path: ['tls', key],
      message: 'with "secret" the gateway has its certificate, and none is issued',
      remedy: `remove "${key}" or "secret"`,
    };
  }
  if (tls.redirect && gatewayApi) {
    yield {
      path: ['tls', 'redirect'],
      message: 'net-gateway-api writes no redirect',
      remedy:
        "remove this key, and give your Gateway's HTTP listener an HTTPRoute with a RequestRedirect filter",
    };
  }
}

export function* wildcardProblems(config: KnativeConfig): Iterable<Problem> {
  const { tls } = config;
  if (!tls || tls.secret || !(tls.wildcard || networkValue(config, WILDCARD_SELECTOR))) return;
  const path = tls.wildcard ? ['tls', 'wildcard'] : ['tls', tls.acme ? 'acme' : 'provider'];
  if (tls.provider === 'http01' || (tls.acme && !tls.acme.dns01)) {
    yield {
      path,
      message: `an HTTP-01 challenge cannot prove a wildcard, so the certificates of ${tls.wildcard ? 'the namespaces' : WILDCARD_SELECTOR} would never be issued`,
      remedy: 'add acme.dns01, with cert-manager as the provider; or use an issuer that is not ACME',
    };
  }
  const template = givenDomainTemplate(config);
  if (tls.wildcard && template && !/^{{-?\s*\.Name\s*-?}}\./.test(template)) {
    yield {
      path,
      message:
        "a namespace's wildcard stands for the name of a Service, which domain-template must make the whole first label",
      remedy: 'begin the template with "{{.Name}}.", or use "secret" with one certificate for all',
    };
  }
}

export function* internalProblems(
  { tls }: KnativeConfig,
  { version, ingress }: ResolvedSettings,
): Iterable<Problem> {
  if (!tls?.internal) return;
  const path = ['tls', 'internal'];
  const since = PROVIDERS[ingress.provider].internalTlsSince;
  if (!since) {
    yield {
      path,
      message: `the provider ${ingress.provider} cannot speak TLS to Knative's pods, so no request would arrive`,
      remedy: `use kourier or contour${ingress.provider === 'istio' ? ', or the mesh: ingress.istio.sidecarInjection with "mtls: STRICT"' : ''}`,
    };
  } else if (!atLeast(version, since)) {
    yield {
      path,
      message: `with ${ingress.provider}, Knative has all of this only from ${since}`,
      remedy: `upgrade to ${since} first, and then add this key`,
    };
  }
}

export function* tlsWarnings(config: KnativeConfig, settings: ResolvedSettings): Iterable<string> {
  const { ingress, version, gitops, eventing } = settings;
  const switches = internalSwitches(config);
  if (
    switches.includes('system-internal-tls') &&
    atLeast(version, '1.15') &&
    !PROVIDERS[ingress.provider].internalTlsSince
  )
    yield `The provider ${ingress.provider} cannot speak TLS to Knative's pods, so with system-internal-tls no request will arrive.`;
  const certManager = certManagerVersion(config, version);
  const hasSolver = settings.tls?.provider === 'cert-manager' && config.tls?.acme && !config.tls.acme.dns01;
  if (hasSolver && config.registry?.pullSecrets?.length && !atLeast(certManager, SOLVER_PULL_SECRETS_SINCE))
    yield `cert-manager ${certManager} gives its HTTP-01 solvers no pull secret. Set tls.certManager.version to ${SOLVER_PULL_SECRETS_SINCE}.0 or later, or give the secret to the ServiceAccount "default" of each namespace with Services.`;
  if (
    gitops &&
    eventing &&
    switches.includes('cluster-local-domain-tls') &&
    needsInternalIssuer(config) &&
    !securesEventing(config)
  )
    yield "Only `apply` fills the trust bundle, so Eventing will not trust Knative Services' https addresses. Set its flag transport-encryption to permissive or strict, which gives it the CA in another way.";
}
