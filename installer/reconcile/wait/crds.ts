import { isKind, ofKind, type Manifest } from '../../../core/manifest.js';
import { servedResources } from '../../kube/objects.js';
import type { Session } from '../session.js';

/** Waits until discovery lists each CRD, which it does a moment after the CRD is established. */
export async function waitForCrds(session: Session, objects: readonly Manifest[]): Promise<void> {
  const names = ofKind(objects, 'CustomResourceDefinition')
    .filter((crd) => crd.spec.versions.some(({ served }) => served) && !isEstablished(session.lastSeen(crd)))
    .map(({ metadata }) => metadata.name);
  if (names.length === 0) return;
  await session.waitUntil('Waiting for the CRDs', async () => {
    const served = new Set(await servedResources(session.cluster));
    return names
      .filter((name) => !served.has(name))
      .map((name) => `CustomResourceDefinition ${name}: not served yet`);
  });
}

function isEstablished(live: Manifest | undefined): boolean {
  const conditions = live && isKind(live, 'CustomResourceDefinition') ? live.status?.conditions : [];
  return conditions?.some(({ type, status }) => type === 'Established' && status === 'True') ?? false;
}
