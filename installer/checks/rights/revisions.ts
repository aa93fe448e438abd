import type { Manifest } from '../../../core/manifest.js';
import { isKnativeService } from '../../knative/discover.js';
import { sharesIn } from '../../knative/earlier-revisions/make.js';
import { rightsOn, type Right } from '../../kube/rights.js';

/** A plan looks for each Revision that a Service's traffic names, and for the Configuration that would make it. */
export function revisionRights(objects: readonly Manifest[]): Right[] {
  const isPinned = (service: Manifest): boolean =>
    sharesIn(service, 'spec').some((share) => share.revisionName);
  return objects
    .filter(isKnativeService)
    .filter(isPinned)
    .flatMap(({ metadata: { name, namespace } }) => [
      ...rightsOn(['get'], ['Revision.knative'], { namespace }),
      ...rightsOn(['get'], ['Configuration.knative'], { namespace, name }),
    ]);
}
