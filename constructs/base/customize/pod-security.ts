import { allContainers, ofKind, type Manifest } from '../../../core/manifest.js';
import { isShared } from '../../../core/markers.js';
import { anyPodTemplateOf } from '../edit/containers.js';

export const ENFORCE_LABEL = 'pod-security.kubernetes.io/enforce';

/** Labels our namespaces `restricted`, and gives each pod what that level demands, in place. It takes nothing away. */
export function restrictPods(objects: readonly Manifest[]): void {
  for (const { metadata } of ofKind(objects, 'Namespace').filter((each) => !isShared(each))) {
    const labels = { [ENFORCE_LABEL]: 'restricted', 'pod-security.kubernetes.io/warn': 'restricted' };
    metadata.labels = { ...metadata.labels, ...labels };
  }
  for (const pod of objects.flatMap((object) => anyPodTemplateOf(object)?.spec ?? [])) {
    // On the pod, so that it also covers an injected sidecar.
    (pod.securityContext ??= {}).seccompProfile ??= { type: 'RuntimeDefault' };
    for (const container of allContainers(pod)) {
      container.securityContext = {
        ...container.securityContext,
        runAsNonRoot: true,
        allowPrivilegeEscalation: false,
        capabilities: { ...container.securityContext?.capabilities, drop: ['ALL'] },
      };
    }
  }
}
