import { valueAt } from '../../../core/field-path.js';
import type { Typed } from '../../../core/manifest.js';
import { tlsSecretOf, type NamespacedName, type ResolvedSettings } from '../../../core/settings.js';
import { listed } from '../../../core/text.js';
import { fail, NotApplicable, pass, warn, type Outcome } from '../../engine/check.js';
import { named } from '../../kube/resources.js';
import type { Snapshot } from '../../kube/snapshot.js';
import { parseCertificate, type PublicPart } from '../../kube/certificates.js';
import { domainsOf } from '../../knative/domains.js';
import { slashName } from '../../knative/gateways.js';

const DEFAULT_TEMPLATE = '{{.Name}}.{{.Namespace}}.{{.Domain}}';
const DAY_MS = 86_400_000;
const DAYS_OF_NOTICE = 14;

export const TLS_SECRET_ABOUT =
  "The Secret of `tls.secret` exists, and its certificate covers the Services' names and has not expired.";

export function requireTlsSecret(settings: ResolvedSettings | undefined): NamespacedName {
  const secret = settings && tlsSecretOf(settings);
  if (secret) return secret;
  throw new NotApplicable('the configuration has no tls.secret');
}

/** The name that a Service `shop` would get in each domain and namespace. None where the template needs more than that. */
export function sampleHosts(
  configMaps: readonly Typed<'ConfigMap'>[],
  namespaces: readonly string[],
): string[] {
  const network = named(configMaps, 'config-network')?.data;
  const template = network?.['domain-template'] ?? network?.domainTemplate ?? DEFAULT_TEMPLATE;
  const { domain, domains } = domainsOf(configMaps);
  const hosts = [...(domain ? [domain] : []), ...Object.keys(domains)].flatMap((Domain) =>
    namespaces.map((Namespace) => {
      const values: Record<string, string> = { Name: 'shop', Namespace, Domain };
      return template
        .trim()
        .replace(/{{-?\s*\.(\w+)\s*-?}}/g, (action, field: string) => values[field] ?? action);
    }),
  );
  return [...new Set(hosts)].filter((host) => !host.includes('{{'));
}

export function judgeCertificate(
  secret: NamespacedName,
  found: PublicPart | undefined,
  hosts: readonly string[],
  now = Date.now(),
): Outcome {
  const subject = `the Secret ${slashName(secret)}`;
  const command = `kubectl create secret tls ${secret.name} -n ${secret.namespace} --cert=CHAIN.pem --key=KEY.pem`;
  if (!found) {
    return fail(
      `${subject} does not exist, so the gateway has no certificate`,
      `Create it, and the namespace first if need be: ${command}`,
    );
  }
  const replace = `Replace it: ${command} --dry-run=client -o yaml | kubectl replace --force -f -`;
  const certificate = parseCertificate(found.chain[0]);
  if (!certificate) return fail(`${subject} has no PEM certificate in tls.crt`, replace);
  if (!found.hasKey) return fail(`${subject} has no tls.key`, replace);

  const [from, to] = [new Date(certificate.validFrom), new Date(certificate.validTo)];
  const day = (date: Date): string => date.toISOString().slice(0, 10);
  if (to.getTime() < now) return fail(`the certificate in ${subject} expired on ${day(to)}`, replace);
  if (from.getTime() > now)
    return fail(`the certificate in ${subject} is valid only from ${day(from)}`, replace);

  // As browsers do: no common name, and a wildcard is a whole label.
  const uncovered = hosts.filter(
    (host) => !certificate.checkHost(host, { subject: 'never', partialWildcards: false }),
  );
  if (uncovered.length > 0) {
    return (uncovered.length === hosts.length ? fail : warn)(
      `the certificate in ${subject} does not cover names such as ${listed(uncovered)}`,
      'A wildcard covers one label. Get a certificate for *.DOMAIN of each domain, and leave domain-template to tls.secret.',
      { evidence: [`it is for ${certificate.subjectAltName ?? 'no DNS name'}`] },
    );
  }
  if (to.getTime() - now < DAYS_OF_NOTICE * DAY_MS)
    return warn(`the certificate in ${subject} expires on ${day(to)}`, replace);
  const coverage = hosts.length > 0 ? 'covers the names' : 'was not compared with any name';
  return pass(`the certificate in ${subject} ${coverage}, and is valid until ${day(to)}`);
}

/** With Gateway API the listeners are the user's, so nothing of ours hands the Secret to the gateway. */
export async function listenerFault(
  snapshot: Snapshot,
  { gatewayApi }: ResolvedSettings,
  secret: NamespacedName,
): Promise<Outcome | undefined> {
  const { external } = gatewayApi ?? {};
  const gateway =
    external && named(await snapshot.within(external.namespace, 'Gateway.gateway-api'), external.name);
  if (!gateway) return undefined;
  const refs = ((gateway.spec?.listeners ?? []) as unknown[]).flatMap(
    (listener) => (valueAt(listener, ['tls', 'certificateRefs']) ?? []) as Partial<NamespacedName>[],
  );
  if (
    refs.some(
      ({ name, namespace = external.namespace }) => name === secret.name && namespace === secret.namespace,
    )
  )
    return undefined;
  return fail(
    `no listener of the Gateway ${slashName(external)} has the certificate ${secret.name}`,
    `Give it an HTTPS listener on port 443 with tls.certificateRefs: [{name: ${secret.name}}].`,
  );
}
