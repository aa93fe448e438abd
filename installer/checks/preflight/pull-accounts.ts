import type { LocalObjectReference, PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import { findNamed } from '../../../core/manifest.js';
import { REVISION_LABEL } from '../../../core/markers.js';
import { sidecarOf } from '../../addons/index.js';
import { named } from '../../kube/resources.js';
import type { PreflightContext } from './context.js';

/**
 * Why pods of Services in a namespace would get none of the pull secrets, since a kubelet takes only those that a pod or
 * its ServiceAccount names. It judges the Services that are there, and a new one.
 */
export async function unnamedSecrets(context: PreflightContext, namespace: string): Promise<string[]> {
  const {
    snapshot,
    settings: { registry },
    objects,
  } = context;
  const namesOne = (holder?: { imagePullSecrets?: LocalObjectReference[] }): boolean =>
    holder?.imagePullSecrets?.some(({ name = '' }) => registry.pullSecrets.includes(name)) ?? false;
  const [accounts, revisions] = await Promise.all([
    snapshot.within(namespace, 'ServiceAccount'),
    snapshot.list('Deployment', { namespace, labelSelector: REVISION_LABEL }),
  ]);
  const sidecar = sidecarOf(context);
  const getsThem = sidecar?.namespaces.includes(namespace) && sidecar.pullSecrets.length > 0;
  const causeOf = (pod: PodTemplateSpec, deployment?: string): string[] => {
    if (namesOne(pod.spec) || (getsThem && sidecar?.isTakenBy(pod))) return [];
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
