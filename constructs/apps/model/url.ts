import { yamlIn } from '../../../core/embedded-yaml.js';
import { CannotRun } from '../../../core/errors.js';
import { valueAt } from '../../../core/field-path.js';
import type { Manifest } from '../../../core/manifest.js';
import { DEFAULT_CLUSTER_DOMAIN, MAGIC_DOMAIN } from '../../../core/settings.js';
import type { Install } from './install.js';
import { VISIBILITY } from './service.js';

type Metadata = Manifest['metadata'];

const NO_TLS = ['disable-external-domain-tls', 'disable-auto-tls', 'disableAutoTLS'];

export function clusterUrlOf(
  { name, namespace = 'default' }: Metadata,
  install: Install | undefined,
): string {
  return `http://${name}.${namespace}.svc.${install?.clusterDomain ?? DEFAULT_CLUSTER_DOMAIN}`;
}

export function domainUrlOf(mapping: Manifest, install: Install | undefined): string {
  const scheme = valueAt(mapping, ['spec', 'tls']) ? 'https' : schemeOf(mapping.metadata, install);
  return `${scheme}://${mapping.metadata.name}`;
}

/** The URL that Knative gives a Service, or one of its tags. */
export function routeUrlOf(metadata: Metadata, install: Install | undefined, tag?: string): string {
  const { namespace = 'default', labels = {}, annotations = {} } = metadata;
  const name = tag === undefined ? metadata.name : tagHost(metadata.name, tag, install);
  const unknown = (cause: string, remedy: string): CannotRun =>
    new CannotRun(`the URL of ${metadata.name} is not known: ${cause}\n  ${remedy}`);
  if (name === undefined)
    throw unknown('tag-template has more than plain fields', 'Read it from the cluster.');
  if (labels[VISIBILITY] === 'cluster-local') return clusterUrlOf({ name, namespace }, install);
  if (!install) {
    throw unknown(
      'the App has no Knative so far',
      'Read it once the Knative exists, or give the app a domain, or use clusterUrl.',
    );
  }
  const domain = domainOf(labels, install);
  if (domain === undefined && install.settings.domain === MAGIC_DOMAIN) {
    throw unknown("an sslip.io domain follows from the gateway's address", 'Set domain, or use clusterUrl.');
  }
  if (domain === undefined || domain === `svc.${install.clusterDomain}`) {
    return clusterUrlOf({ name, namespace }, install);
  }
  const host = render(install.value('network', 'domain-template') ?? '{{.Name}}.{{.Namespace}}.{{.Domain}}', {
    Name: name,
    Namespace: namespace,
    Domain: domain,
    Labels: labels,
    Annotations: annotations,
  });
  if (!host) throw unknown('domain-template has more than plain fields', 'Read it from the cluster.');
  return `${schemeOf(metadata, install)}://${host}`;
}

/** The first label of a tag's host name. */
export function tagHost(name: string, tag: string, install: Install | undefined): string | undefined {
  return render(install?.value('network', 'tag-template') ?? '{{.Tag}}-{{.Name}}', { Name: name, Tag: tag });
}

/** The domain whose selector matches most labels; of several, the first by name. */
function domainOf(labels: Readonly<Record<string, string>>, install: Install): string | undefined {
  const matches = Object.entries(install.keys('domain')).flatMap(([domain, text]) => {
    const selector = Object.entries(valueAt(yamlIn(text), ['selector']) ?? {});
    const fits = selector.every(([key, value]) => labels[key] === String(value));
    return fits ? [{ domain, count: selector.length }] : [];
  });
  return matches.sort((a, b) => b.count - a.count || (a.domain < b.domain ? -1 : 1))[0]?.domain;
}

function schemeOf({ annotations = {} }: Metadata, install: Install | undefined): string {
  const tls = install?.value('network', 'external-domain-tls') ?? install?.value('network', 'auto-tls');
  const isOff = NO_TLS.some((name) =>
    /^(1|t|true)$/i.test(annotations[`networking.knative.dev/${name}`] ?? ''),
  );
  if (tls?.toLowerCase() === 'enabled' && !isOff) return 'https';
  return install?.value('network', 'default-external-scheme') ?? 'http';
}

/** A Go template of only `.Field` and `index .Field "key"`. Undefined for any other. */
function render(template: string, fields: object): string | undefined {
  const action = /\{\{\s*(?:\.(\w+)|index\s+\.(\w+)\s+"([^"]*)")\s*\}\}/g;
  const text = template.trim().replace(action, (whole, field?: string, map?: string, key?: string) => {
    const value = valueAt(fields, field ? [field] : [map ?? '', key ?? '']) ?? '';
    return typeof value === 'string' ? value : whole;
  });
  return text.includes('{{') ? undefined : text;
}
