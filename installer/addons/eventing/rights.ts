import { ofKind, type Manifest } from '../../../core/manifest.js';
import { EVENTING, EVENTING_NAMESPACE, needsEventing } from '../../../releases/third-parties/eventing.js';
import { PROBE_NAME } from '../../knative/stages/probes.js';
import { definedBy, pluralOf, type Resource } from '../../kube/resources.js';
import { optional, rightsOn } from '../../kube/rights.js';
import type { AddOn } from '../common/add-on.js';
import { CHANNELS } from './event-path.js';
import { isOfEventing } from './objects.js';

/** The kinds that `doctor --namespace` must list where the cluster has Eventing. It does without the others. */
const EVENTING_KINDS = ['Broker', 'Trigger', 'RequestReply', 'EventTransform'].map((kind) => ({
  apiVersion: `${EVENTING.apiGroup}/v1`,
  kind,
  plural: pluralOf(kind),
}));

/** Those, and the kinds of a folder's own objects. */
export function eventingKindsFor(objects: readonly Manifest[]): Resource[] {
  const own = objects
    .filter(isOfEventing)
    .map(({ apiVersion, kind }) => ({ apiVersion, kind, plural: pluralOf(kind) }));
  return [...EVENTING_KINDS, ...own];
}

export const eventingRights: AddOn['rights'] = {
  // A restart of the dispatcher asks which channels may hold events.
  diff: ({ settings }) => (settings.eventing ? optional(rightsOn(['list'], [CHANNELS])) : []),
  doctor({ objects, settings }) {
    const crds = ofKind(objects, 'CustomResourceDefinition').filter(({ spec }) =>
      needsEventing(spec.group, spec.names.kind),
    );
    const lists = rightsOn(['list'], crds.map(definedBy));
    if (!settings.eventing) return lists;
    const namespace = EVENTING_NAMESPACE;
    const samples = EVENTING.webhookSamples.map(({ group, version, kind, resource }) => ({
      apiVersion: `${group}/${version}`,
      kind,
      plural: resource,
    }));
    return [
      ...lists,
      ...rightsOn(['get'], ['ConfigMap', 'Deployment', 'Certificate.cert-manager'], { namespace }),
      ...rightsOn(['create', 'patch'], samples, { namespace, name: PROBE_NAME }),
    ];
  },
};
