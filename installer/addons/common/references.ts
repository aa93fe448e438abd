import type { ObjectRef, Typed } from '../../../core/manifest.js';
import { FORBIDDEN, ignoring } from '../../kube/api-error.js';
import { sourcesOf, type Source, type Workload } from '../../kube/pods.js';
import { named } from '../../kube/resources.js';
import type { Subject } from './subject.js';

const API_VERSIONS = {
  ClusterIssuer: 'cert-manager.io/v1',
  ConfigMap: 'v1',
  Deployment: 'apps/v1',
  Gateway: 'networking.istio.io/v1beta1',
  PriorityClass: 'scheduling.k8s.io/v1',
  RuntimeClass: 'node.k8s.io/v1',
  Secret: 'v1',
  Service: 'v1',
};

export type KnativeFacts = NonNullable<Subject['knative']>;

/** An object that the configuration names. */
export interface Reference {
  /** Such as `config-kourier, cluster-cert-secret`. */
  readonly from: string;
  readonly to: ObjectRef;
  /** How to mend it, where that is more than creating the object. */
  readonly remedy?: string;
}

/** The keys of one of Serving's ConfigMaps. */
export type ConfigData = (configMap: string) => Readonly<Record<string, string | undefined>>;

export function reference(
  from: string,
  kind: keyof typeof API_VERSIONS,
  name: string | undefined,
  namespace?: string,
): Reference[] {
  return name ? [{ from, to: { apiVersion: API_VERSIONS[kind], kind, metadata: { name, namespace } } }] : [];
}

/** The Service in an address such as `http://name.namespace.svc:4317`. Any other host may be outside the cluster. */
export function serviceIn(from: string, address = ''): Reference[] {
  const [, name, namespace] =
    /^(?:\w+:\/\/)?(?:[^/]*@)?([a-z0-9-]+)\.([a-z0-9-]+)\.svc(?:[.:/]|$)/.exec(address.trim()) ?? [];
  return reference(from, 'Service', name, namespace);
}

/** A running pod works without these, but the next one does not start. */
export function podReferences(
  { kind: owner, metadata: { name, namespace }, spec: workload }: Workload,
  accounts: readonly Typed<'ServiceAccount'>[],
): Reference[] {
  const spec = workload?.template.spec;
  const needs = (kind: 'Secret' | 'ConfigMap', source?: Source): Reference[] =>
    source?.optional ? [] : reference(`${owner} ${name}`, kind, source?.name, namespace);
  const account = named(accounts, spec?.serviceAccountName ?? 'default');
  return [
    ...(spec?.imagePullSecrets ?? account?.imagePullSecrets ?? []).flatMap((secret) =>
      needs('Secret', secret),
    ),
    ...sourcesOf(spec).flatMap(({ secret, configMap }) => [
      ...needs('Secret', secret),
      ...needs('ConfigMap', configMap),
    ]),
    ...reference(`${owner} ${name}`, 'PriorityClass', spec?.priorityClassName),
  ];
}

/** The ServiceAccounts of a namespace, or none where the user may not list them. */
export async function accountsIn(subject: Subject, namespace: string): Promise<Typed<'ServiceAccount'>[]> {
  return (await ignoring(FORBIDDEN, subject.within(namespace, 'ServiceAccount'))) ?? [];
}
