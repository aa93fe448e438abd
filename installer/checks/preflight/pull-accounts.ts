import type { LocalObjectReference, PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import { findNamed } from '../../../core/manifest.js';
import { REVISION_LABEL } from '../../../core/markers.js';
import { takesSidecar } from '../../addons/istio/istiod.js';
import { named } from '../../kube/resources.js';
import type { PreflightContext } from './context.js';

/**
 * Why pods of Services in a namespace would get none of the pull secrets, since a kubelet takes only those that a pod or
 * its ServiceAccount names. It judges the Services that are there, and a new one.
 */
export async function unnamedSecrets(
  { snapshot, settings, objects }: PreflightContext,
  namespace: string,
): Promise<string[]> {
  const { registry, istio } = settings;
  const namesOne = (holder?: { imagePullSecrets?: LocalObjectReference[] }): boolean =>
    holder?.imagePullSecrets?.some(({ name = '' }) => registry.pullSecrets.includes(name)) ?? false;
  const [accounts, revisions] = await Promise.all([
    snapshot.within(namespace, 'ServiceAccount'),
    snapshot.list('Deployment', { namespace, labelSelector: REVISION_LABEL }),
  ]);
  // The injector that we install adds the Secrets.
  const isInjected = istio?.install !== 'existing' && istio?.injectNamespaces.includes(namespace);
  const causeOf = (pod: PodTemplateSpec, deployment?: string): string[] => {
    if (namesOne(pod.spec) || (isInjected && takesSidecar(pod))) return [];
    if (pod.spec?.imagePullSecrets?.length)
      return [
        `Deployment ${namespace}/${deployment} names other pull secrets, so its account's do not count`,
      ];
    const name = pod.spec?.serviceAccountName || 'default';
    const account = [findNamed(objects, 'ServiceAccount', name, namespace), named(accounts, name)];
    return account.some(namesOne) ? [] : [`ServiceAccount ${namespace}/${name} does not name it`];
  };
  const causes = revisions.flatMap(({ metadata, spec }) => causeOf(spec?.template ?? {}, metadata.name));
  return [...new Set([...causeOf({}), ...causes])];
}
