import { REVISION_LABEL } from '../../../core/markers.js';
import { eventingObjects, isMadeByEventing } from '../../addons/eventing/objects.js';
import { isLive, type Pod } from '../../kube/pods.js';
import type { CustomObject } from '../../kube/resources.js';
import { Snapshot } from '../../kube/snapshot.js';

/** What a namespace's users have made of Knative's kinds: Services, domains, Routes, and Eventing's objects. */
export async function appsIn(snapshot: Snapshot, namespace: string): Promise<CustomObject[]> {
  const lists = await Promise.all([
    snapshot.within(namespace, 'Service.knative'),
    snapshot.within(namespace, 'DomainMapping.knative'),
    ownRoutes(snapshot, namespace),
    eventingObjects(snapshot, namespace),
  ]);
  return lists.flat().filter((object) => !isMadeByEventing(object) && !object.metadata.deletionTimestamp);
}

/** The Routes that no Knative Service owns. */
export function ownRoutes(snapshot: Snapshot, namespace?: string): Promise<CustomObject[]> {
  return snapshot.list('Route.knative', { namespace, labelSelector: '!serving.knative.dev/service' });
}

export async function revisionPods(snapshot: Snapshot, namespace?: string): Promise<Pod[]> {
  return (await snapshot.list('Pod', { namespace, labelSelector: REVISION_LABEL })).filter(isLive);
}
