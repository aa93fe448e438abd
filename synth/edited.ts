import type { KnativeConfig } from '../config/types.js';
import { isTarget } from '../constructs/base/edit/patches.js';
import { keyOf, podTemplateOf } from '../core/manifest.js';
import { isFromManifests } from '../core/markers.js';
import type { Installation } from '../core/settings.js';

/** The objects, by `keyOf`, that may hold fields which the configuration's schema has not checked. */
export function editedBy(
  { patches = [], workloads = {}, tls }: KnativeConfig,
  { objects, postInstall, foreignFields }: Installation,
): string[] {
  const hasRawPodFields = Object.values(workloads).some(
    ({ affinity, topologySpreadConstraints }) => affinity ?? topologySpreadConstraints,
  );
  return [...objects, ...postInstall, ...foreignFields]
    .filter(
      (object) =>
        isFromManifests(object) ||
        (object.kind === 'ClusterIssuer' && (hasRawPodFields || tls?.acme?.dns01)) ||
        patches.some(({ target }) => isTarget(target, object)) ||
        (hasRawPodFields && podTemplateOf(object)),
    )
    .map(keyOf);
}
