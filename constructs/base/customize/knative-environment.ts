import { containersOf, type Manifest } from '../../../core/manifest.js';
import { versionParts } from '../../../releases/version.js';
import { DEFAULT_CLUSTER_DOMAIN } from '../../../core/settings.js';
import type { Customization } from './props.js';
import { setEnvironment } from '../edit/containers.js';

/** Tells Knative's own programs about the cluster, where it differs from what they assume. */
export function setKnativeEnvironment(
  objects: readonly Manifest[],
  { clusterDomain, kubernetes }: Customization,
): void {
  const namesDomain = clusterDomain !== DEFAULT_CLUSTER_DOMAIN && kubernetes?.clusterDomainVariable !== false;
  const variables = {
    // Before 1.21 Knative prefers resolv.conf, and reads this only when that names no cluster domain.
    ...(clusterDomain && namesDomain && { CLUSTER_DOMAIN: clusterDomain }),
    // The "-0" admits the versions of managed clusters, such as 1.30.0-eks, which sort before 1.30.0.
    ...(kubernetes?.minVersion && {
      KUBERNETES_MIN_VERSION: `v${versionParts(kubernetes.minVersion).join('.')}-0`,
    }),
  };
  for (const container of objects.flatMap(containersOf)) {
    // Every Knative program that watches the cluster has this variable; Envoy does not.
    if (container.env?.some(({ name }) => name === 'SYSTEM_NAMESPACE')) setEnvironment(container, variables);
  }
}
