import { isKind, nameOf, type Manifest, type Typed } from '../../../core/manifest.js';
import { failureOf } from '../../kube/api-error.js';
import { filterAsync } from '../../kube/lists.js';
import { conditionOf, definedBy } from '../../kube/resources.js';
import type { Session } from '../session.js';

/** Waits until discovery lists each CRD, which it does a moment after the CRD is established. */
export async function waitForCrds(
  session: Session,
  crds: readonly Typed<'CustomResourceDefinition'>[],
): Promise<void> {
  const wanted = crds.filter((crd) => crd.spec.versions.some(({ served }) => served));
  if (wanted.length === 0) return;
  await session.waitUntil('Waiting for the CRDs', async (cluster) => {
    const missing = await filterAsync(wanted, (crd) =>
      failureOf(cluster.locate({ ...definedBy(crd), metadata: crd.metadata })),
    );
    // Discovery cannot be watched, so the CRDs are.
    await cluster.getAll(missing);
    return missing.map((crd) => `${nameOf(crd)}: not served yet`);
  });
}

export function isEstablished(live: Manifest | undefined): boolean {
  const crd = live && isKind(live, 'CustomResourceDefinition') ? live : {};
  return conditionOf(crd, 'Established')?.status === 'True';
}
