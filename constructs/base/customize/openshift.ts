import { containersOf, podTemplateOf, type Manifest } from '../../../core/manifest.js';

/** Lets OpenShift's restricted constraint admit the pods, in place: it assigns ids from the namespace's range. */
export function fitOpenShift(objects: Manifest[]): void {
  for (const object of objects) {
    for (const holder of [podTemplateOf(object)?.spec, ...containersOf(object)]) dropFixedIds(holder);
  }
}

function dropFixedIds(holder: { securityContext?: object } | undefined): void {
  if (!holder?.securityContext) return;
  const { runAsUser, runAsGroup, fsGroup, ...rest } = holder.securityContext as Record<string, unknown>;
  if ((runAsUser ?? runAsGroup ?? fsGroup) === undefined) return;
  if (Object.keys(rest).length > 0) holder.securityContext = rest;
  else delete holder.securityContext;
}
