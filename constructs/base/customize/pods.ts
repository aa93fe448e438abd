import type { LocalObjectReference } from 'kubernetes-types/core/v1.js';
import { containersOf, ofKind, podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { DEFAULT_CLUSTER_DOMAIN } from '../../../core/settings.js';
import { versionParts } from '../../../releases/version.js';
import { anyPodTemplateOf, isKnativeProgram, setEnvironment } from '../edit/containers.js';
import type { Customization } from './props.js';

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
  for (const container of objects.flatMap(containersOf).filter(isKnativeProgram))
    setEnvironment(container, variables);
}

/** Lets OpenShift's restricted constraint admit the pods, in place: it assigns ids from the namespace's range. */
export function fitOpenShift(objects: Manifest[]): void {
  for (const object of objects) {
    for (const holder of [podTemplateOf(object)?.spec, ...containersOf(object)]) dropFixedIds(holder);
  }
}

function dropFixedIds(holder: { securityContext?: object } | undefined): void {
  if (!holder?.securityContext) return;
  const { runAsUser, runAsGroup, fsGroup, ...rest } = holder.securityContext as Record<string, unknown>;
  // What asks for root, as Istio's CNI agent does, needs it, and runs under another constraint.
  if (runAsUser === 0 || (runAsUser ?? runAsGroup ?? fsGroup) === undefined) return;
  if (Object.keys(rest).length > 0) holder.securityContext = rest;
  else delete holder.securityContext;
}

/** Gives the pull secrets to each ServiceAccount, and to each pod that runs under the namespace's default one. */
export function addPullSecrets(objects: readonly Manifest[], names: readonly string[] = []): void {
  if (names.length === 0) return;
  const pods = objects.flatMap((object) => anyPodTemplateOf(object)?.spec ?? []);
  // A pod with secrets of its own inherits none.
  const onTheirOwn = pods.filter(
    (pod) => (pod.serviceAccountName || 'default') === 'default' || pod.imagePullSecrets?.length,
  );
  const holders: { imagePullSecrets?: LocalObjectReference[] }[] = [
    ...ofKind(objects, 'ServiceAccount'),
    ...onTheirOwn,
  ];
  for (const holder of holders) {
    const present = holder.imagePullSecrets?.flatMap(({ name }) => name ?? []) ?? [];
    holder.imagePullSecrets = [...new Set([...present, ...names])].map((name) => ({ name }));
  }
}
