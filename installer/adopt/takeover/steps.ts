import type { Refused } from '../../../core/errors.js';
import { isKind, nameOf, type Manifest } from '../../../core/manifest.js';
import { listed } from '../../../core/text.js';
import { union } from '../../engine/fields/field-set.js';
import { setOf, type Owner } from '../../engine/fields/owners.js';
import type { Session } from '../../engine/session.js';
import { installerOf, type AdoptionSource } from '../../knative/installers.js';
import { BEFORE_ADOPTION, HELM_MANAGER, OPERATOR_MANAGER } from '../../knative/managers.js';
import type { Cluster } from '../../kube/cluster.js';
import { forEach, replaceObject } from '../../kube/write.js';
import { unmarked } from '../fields.js';

/** A step that is repeated through failures that may pass. */
export function step(description: string, title: string, work: (cluster: Cluster) => Promise<unknown>): Step {
  return {
    description,
    async run(session) {
      await session.progress.step(title, () => session.withRetry(title.toLowerCase(), work));
    },
  };
}

/** An object that we do not take over, with no sign of its installer left. */
export function withoutInstaller(live: Manifest): Manifest {
  const { metadata } = unmarked(live);
  const isFormer = ({ manager = '' }: Owner): boolean =>
    manager === BEFORE_ADOPTION || OPERATOR_MANAGER.test(manager) || HELM_MANAGER.test(manager);
  const owners = metadata.managedFields ?? [];
  const former = owners.filter(isFormer);
  const renamed = former.slice(0, 1).map((owner) => ({
    ...owner,
    manager: BEFORE_ADOPTION,
    operation: 'Update',
    fieldsV1: union(former.map(setOf)),
  }));
  const managedFields = [...renamed, ...owners.filter((owner) => !isFormer(owner))];
  return { ...live, metadata: { ...metadata, managedFields } };
}

/** A namespace that was there before us is never ours as a whole, so no later write would remove its marks. */
export function namespaceSteps({ live }: Claim, source: AdoptionSource): Step[] {
  const namespaces = live.filter(
    (object) => isKind(object, 'Namespace') && installerOf(object)?.id === source,
  );
  if (namespaces.length === 0) return [];
  return [
    step(
      `Remove its marks from ${listed(namespaces.map(nameOf))}`,
      'Unmarking the namespaces',
      async (cluster) =>
        forEach(await cluster.existing(namespaces), (namespace) =>
          replaceObject(cluster, withoutInstaller(namespace)),
        ),
    ),
  ];
}

/** A step reads the cluster again, is safe to repeat, and leaves Knative serving wherever it is cut off. */
export interface Step {
  readonly description: string;
  run(session: Session): Promise<void>;
}

/** What ends another installer's hold on an install. Its marks go later, as each object is taken over. */
export interface Takeover {
  readonly source: AdoptionSource;
  readonly steps: readonly Step[];
  readonly refusals: readonly Refused[];
  readonly warnings: readonly string[];
}

/** The objects of the installation, but for those of its users. */
export interface Claim {
  readonly wanted: readonly Manifest[];
  /** Those of them that exist, as the cluster has them. */
  readonly live: readonly Manifest[];
}
