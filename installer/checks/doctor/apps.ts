import type { Manifest } from '../../../core/manifest.js';
import { printable } from '../../../core/text.js';
import { explain } from '../../addons/eventing/explain.js';
import { isOfEventing } from '../../addons/eventing/objects.js';
import { isReady, type CustomObject } from '../../kube/resources.js';
import { Snapshot } from '../../kube/snapshot.js';
import { appsIn, revisionPods } from '../shared/apps.js';
import { explainRoute } from './routes.js';
import { causesOf, troubledServices } from './service-trouble.js';

/** A Service, a domain, a Route or an object of Eventing's, with what keeps it from serving. */
export interface AppState {
  readonly object: CustomObject;
  /** Empty when it serves. */
  readonly causes: readonly string[];
  readonly remedy?: string;
}

/** The state of a namespace's apps, or of the wanted ones. It needs only the rights of that namespace's admin. */
export async function appStates(
  snapshot: Snapshot,
  namespace: string,
  isWanted: (object: Manifest) => boolean = () => true,
): Promise<AppState[]> {
  const [all, pods] = await Promise.all([appsIn(snapshot, namespace), revisionPods(snapshot, namespace)]);
  const wanted = all.filter(isWanted);
  const services = wanted.filter(({ kind }) => kind === 'Service');
  const troubles = new Map(
    (await troubledServices(snapshot, services, pods)).map((one) => [one.service, one]),
  );
  return wanted.map((object) => {
    const trouble = troubles.get(object);
    if (trouble)
      return { object, causes: causesOf(trouble).map(printable), remedy: trouble.explanation?.remedy };
    if (isReady(object)) {
      const { observedGeneration = object.metadata.generation } = object.status ?? {};
      const isCurrent = observedGeneration === object.metadata.generation;
      return { object, causes: isCurrent ? [] : ['its controller has not seen the last change yet'] };
    }
    const { why, remedy } = isOfEventing(object) ? explain(object, all, namespace) : explainRoute(object);
    return { object, causes: [printable(why)], remedy };
  });
}
