import { valueAt } from '../../../core/field-path.js';
import { typeOf, type Manifest } from '../../../core/manifest.js';
import { RESOURCES } from '../../kube/resources.js';
import { rightsOn, type Right } from '../../kube/rights.js';

/** A plan looks for each Revision that a Service's traffic names, and for the Configuration that would make it. */
export function revisionRights(objects: readonly Manifest[]): Right[] {
  return objects
    .filter((object) => typeOf(object) === typeOf(RESOURCES['Service.knative']))
    .flatMap(({ metadata: { name, namespace }, spec }) => {
      const traffic = valueAt(spec, ['traffic']);
      const isPinned = Array.isArray(traffic) && traffic.some((share) => valueAt(share, ['revisionName']));
      if (!isPinned) return [];
      return [
        ...rightsOn(['get'], ['Revision.knative'], { namespace }),
        ...rightsOn(['get'], ['Configuration.knative'], { namespace, name }),
      ];
    });
}
