import { redact } from '../../../core/disclosure/redact.js';
import { textAt } from '../../../core/embedded-yaml.js';
import { counted, listed, qualified } from '../../../core/text.js';
import { judgeUnready, type Explained } from '../../addons/common/checks.js';
import { fail, notApplicable, pass, skip, type Outcome } from '../../engine/check.js';
import { KNATIVE_HTTP_ROUTES, refusalOf } from '../../knative/http-routes.js';
import { ANY_FAILURE, ignoring } from '../../kube/api-error.js';
import { isReady, openConditions, type CustomObject } from '../../kube/resources.js';
import { ownRoutes } from '../shared/apps.js';
import type { DoctorCheck, DoctorContext } from './context.js';

export const domainMappings: DoctorCheck = {
  id: 'domain-mappings',
  about: 'Every DomainMapping is Ready. It says why one is not.',
  async run(context) {
    const all = await context.users('DomainMapping.knative');
    const unready = all.filter(isUnready);
    const claims = unready.length > 0 ? await ignoring(ANY_FAILURE, claimsOf(context)) : undefined;
    return judge(
      'DomainMapping',
      all,
      unready.map((mapping) => explainMapping(mapping, claims)),
    );
  },
};

export const routes: DoctorCheck = {
  id: 'routes',
  about: 'Every Route that no Knative Service owns is Ready.',
  async run({ snapshot, scope }) {
    const all = await ownRoutes(snapshot, scope);
    return judge('Route', all, all.filter(isUnready).map(explainRoute));
  },
};

export const httpRoutes: DoctorCheck = {
  id: 'http-routes',
  about: "With net-gateway-api, no Gateway refuses one of Knative's HTTPRoutes or its backends.",
  symptomOf: ['gateway-api'],
  async run({ snapshot, knative }) {
    if (knative.provider !== 'gateway-api') return notApplicable('the install does not use Gateway API');
    const all = await snapshot.scan(
      'HTTPRoute.gateway-api',
      { labelSelector: KNATIVE_HTTP_ROUTES },
      (route) => {
        const refusal = refusalOf(route);
        return refusal ? [{ name: qualified(route), ...refusal }] : [];
      },
    );
    const refused = all.flat();
    if (all.length === 0) return skip('there is no HTTPRoute to judge');
    if (refused.length === 0) return pass(`no Gateway refuses any of ${counted(all.length, 'HTTPRoute')}`);
    return fail(
      `requests fail on ${refused.length} of ${counted(all.length, 'HTTPRoute')}, even where Knative says Ready: ${listed(refused.map(({ name }) => name))}`,
      [...new Set(refused.map(({ remedy }) => remedy))].join(' '),
      { evidence: refused.map(({ name, cause }) => `${name}: ${redact(cause)}`) },
    );
  },
};

function judge(kind: string, all: readonly CustomObject[], found: readonly Explained[]): Outcome {
  if (all.length === 0) return skip(`there is no ${kind} to judge`);
  const resource = `${kind.toLowerCase()}s.serving.knative.dev`;
  return judgeUnready(found, counted(all.length, kind), qualified, () => resource);
}

function isUnready(object: CustomObject): boolean {
  return !isReady(object) && !object.metadata.deletionTimestamp;
}

export function explainRoute(object: CustomObject): Explained {
  const { reason, message } = openConditions(object)[0] ?? {};
  const why =
    [reason, message && redact(message, [object])].filter(Boolean).join(': ') ||
    'the controller has not reconciled it';
  if (reason === 'ResolveFailed')
    return { object, why, remedy: "Point spec.ref at a Ready Service in the DomainMapping's namespace." };
  if (reason === 'DomainAlreadyClaimed') {
    const remedy =
      "Ask the cluster's admin for a ClusterDomainClaim that gives the domain to this namespace: none does, or it gives it to another.";
    return { object, why, remedy };
  }
  if (reason?.startsWith('Certificate'))
    return {
      object,
      why,
      remedy: 'See why the certificate is not issued: kubectl describe certificates.cert-manager.io.',
    };
  return { object, why };
}

/** The namespace that holds each claimed domain. */
async function claimsOf({ snapshot }: DoctorContext): Promise<Map<string, string | undefined>> {
  return new Map(
    await snapshot.cluster.scan(
      'ClusterDomainClaim.knative',
      {},
      ({ metadata, spec }) => [metadata.name, textAt(spec, 'namespace')] as const,
    ),
  );
}

/** Knative says that a domain is in use also when no one has claimed it. */
export function explainMapping(
  object: CustomObject,
  claims: ReadonlyMap<string, string | undefined> | undefined,
): Explained {
  if (!claims || openConditions(object)[0]?.reason !== 'DomainAlreadyClaimed') return explainRoute(object);
  const holder = claims.get(object.metadata.name);
  if (holder === object.metadata.namespace) return explainRoute(object);
  return holder
    ? {
        object,
        why: `its ClusterDomainClaim gives the domain to the namespace ${holder}`,
        remedy: 'Move the DomainMapping to the namespace that holds the claim, or change the claim.',
      }
    : {
        object,
        why: 'no ClusterDomainClaim gives the domain to its namespace',
        remedy:
          'Create a ClusterDomainClaim named after the domain, or set config.network.autocreate-cluster-domain-claims: true.',
      };
}
