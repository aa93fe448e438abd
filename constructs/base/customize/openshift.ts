import { containersOf, podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { editGlobalValues } from '../../networking/istio/manifest/values.js';

/** Lets OpenShift's restricted constraint admit the pods, in place: it assigns ids from the namespace's range. */
export function fitOpenShift(objects: Manifest[]): void {
  for (const object of objects) {
    for (const holder of [podTemplateOf(object)?.spec, ...containersOf(object)]) dropFixedIds(holder);
  }
  tellIstio(objects);
}

function dropFixedIds(holder: { securityContext?: object } | undefined): void {
  if (!holder?.securityContext) return;
  const { runAsUser, runAsGroup, fsGroup, ...rest } = holder.securityContext as Record<string, unknown>;
  if ((runAsUser ?? runAsGroup ?? fsGroup) === undefined) return;
  if (Object.keys(rest).length > 0) holder.securityContext = rest;
  else delete holder.securityContext;
}

/** istiod, and the templates of the pods that it creates or injects, each read the platform. */
function tellIstio(objects: Manifest[]): void {
  editGlobalValues(objects, (global) => (global.platform = 'openshift'));
  const istiods = objects.flatMap(containersOf).filter(({ name }) => name === 'discovery');
  for (const variable of istiods.flatMap(({ env }) => env ?? [])) {
    if (variable.name === 'PLATFORM') variable.value = 'openshift';
  }
}
