import { textAt, yamlIn } from '../../../core/embedded-yaml.js';
import { nameOf, typeOf, type Manifest } from '../../../core/manifest.js';
import { tlsSwitchOn } from '../../../core/tls-switches.js';
import { CERT_MANAGER } from '../../../releases/third-parties/cert-manager.js';
import { EVENTING_NAMESPACE } from '../../../releases/third-parties/eventing.js';
import { INTERNAL_ISSUER } from '../../../releases/tls.js';
import { atLeast } from '../../../releases/version.js';
import { FORBIDDEN, ignoring } from '../../kube/api-error.js';
import { RESOURCES, type CustomObject } from '../../kube/resources.js';
import { reference, type ConfigData, type KnativeFacts, type Reference } from '../common/references.js';
import { knativeOf, type Subject } from '../common/subject.js';
import { certificateClassOf } from './switches.js';

const ISSUER_KEYS = {
  issuerRef: 'external',
  clusterLocalIssuerRef: 'clusterLocal',
  systemInternalIssuerRef: 'internal',
} as const;

export function certificateReferences(
  data: ConfigData,
  { namespace, version = '' }: KnativeFacts,
): Reference[] {
  const network = data('config-network');
  const used = Object.entries(ISSUER_KEYS)
    .filter(([, kind]) => tlsSwitchOn(network, kind))
    .map(([key]) => key);
  const certificateClass = certificateClassOf(network);
  if (used.length > 0 && certificateClass.startsWith('net-http01.'))
    return reference('config-network, certificate-class', 'Deployment', 'net-http01-controller', namespace);
  if (!certificateClass.startsWith('cert-manager')) return [];
  const byDefault = version && atLeast(version, '1.13') ? INTERNAL_ISSUER : '(none)';
  return used.flatMap((key) => {
    const text = data('config-certmanager')[key];
    const issuer = yamlIn(text);
    // An Issuer is sought in each Service's namespace, and another group's kind is not cert-manager's.
    const [kind = 'ClusterIssuer', group = 'cert-manager.io'] = [
      textAt(issuer, 'kind'),
      textAt(issuer, 'group'),
    ];
    if (kind !== 'ClusterIssuer' || group !== 'cert-manager.io') return [];
    const from = `config-certmanager, ${key}${text ? '' : ' (by default)'}`;
    const remedy = `Name a ClusterIssuer that exists in ${key === 'issuerRef' ? 'tls.issuer' : `config.certmanager.${key}`}, or have one created with ${key === 'issuerRef' ? 'tls.acme or tls.selfSigned' : 'tls.internal'}.`;
    return reference(from, kind, textAt(issuer, 'name') ?? byDefault).map((found) => ({ ...found, remedy }));
  });
}

/** cert-manager's Certificates: all that an apply writes, or the live ones in these namespaces. */
export async function certificatesOf(
  { snapshot, planned }: Subject,
  namespaces: readonly string[],
): Promise<CustomObject[]> {
  if (planned) return planned.filter(isCertificate);
  if (!(await snapshot.serves(CERT_MANAGER.apiGroup))) return [];
  const reads = namespaces.map((namespace) =>
    ignoring(FORBIDDEN, snapshot.within(namespace, 'Certificate.cert-manager')),
  );
  return (await Promise.all(reads)).flatMap((certificates) => certificates ?? []);
}

export const isCertificate = (object: Manifest): object is CustomObject =>
  typeOf(object) === typeOf(RESOURCES['Certificate.cert-manager']);

export function issuerOf(certificate: CustomObject): Reference[] {
  const [name, kind = 'Issuer', group = CERT_MANAGER.apiGroup] = ['name', 'kind', 'group'].map((field) =>
    textAt(certificate.spec, 'issuerRef', field),
  );
  const { namespace, labels = {} } = certificate.metadata;
  // Knative always asks for one of these. Its issuer counts only under its switch, as a reference of the configuration.
  const isInternal = labels['networking.knative.dev/certificate-type'] === 'system-internal';
  if (!name || group !== CERT_MANAGER.apiGroup || isInternal) return [];
  const metadata = { name, namespace: kind === 'Issuer' ? namespace : undefined };
  const remedy =
    namespace === EVENTING_NAMESPACE
      ? "Set tls.internal: true, which brings Eventing's Certificates with their issuer."
      : undefined;
  return [{ from: nameOf(certificate), to: { apiVersion: certificate.apiVersion, kind, metadata }, remedy }];
}

/** The issuers of the Certificates of Serving, and of Eventing where it runs. */
export async function issuersOfCertificates(subject: Subject): Promise<Reference[]> {
  const hasEventing = subject.workloads.some(({ metadata }) => metadata.namespace === EVENTING_NAMESPACE);
  const namespaces = [knativeOf(subject).namespace, ...(hasEventing ? [EVENTING_NAMESPACE] : [])];
  return (await certificatesOf(subject, namespaces)).flatMap(issuerOf);
}
