import { ofKind, type Typed } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { INTERNAL_CA, TRUST_BUNDLE_LABEL } from '../../../releases/tls.js';
import type { Session } from '../../engine/session.js';
import type { ApplyPlan } from '../../knative/plan/types.js';
import { FORBIDDEN, ignoring } from '../../kube/api-error.js';
import { readPublicPart } from '../../kube/certificates.js';
import { forEach, patchObject } from '../../kube/write.js';
import type { AddOn } from '../common/add-on.js';

const KEY = 'ca.crt';

export const certManager: AddOn = {
  stages: (plan) => ({ prune: [{ gates: [(session) => fillTrustBundles(session, plan)] }] }),
};

/** Publishes the internal CA's certificate, which cert-manager makes in the cluster and no output can hold. */
async function fillTrustBundles(session: Session, { installation }: ApplyPlan): Promise<void> {
  const bundles = ofKind(installation.objects, 'ConfigMap').filter(
    (bundle) => componentOf(bundle) === 'tls' && bundle.metadata.labels?.[TRUST_BUNDLE_LABEL],
  );
  if (bundles.length === 0) return;
  await session.withRetry('filling the trust bundle', async (cluster) => {
    const [certificate] = (await ignoring(FORBIDDEN, readPublicPart(cluster, INTERNAL_CA)))?.chain ?? [];
    if (!certificate) {
      return session.progress.warn(
        `the Secret ${INTERNAL_CA.namespace}/${INTERNAL_CA.name} shows no certificate yet, so the trust bundle stays as it is; the next apply fills it`,
      );
    }
    const data = { [KEY]: `${certificate}\n` };
    const live = await cluster.existing<Typed<'ConfigMap'>>(bundles);
    // A patch, so that the key is not among the fields that the next apply would remove.
    await forEach(
      live.filter((bundle) => bundle.data?.[KEY] !== data[KEY]),
      (bundle) => patchObject(cluster, bundle, { data }),
    );
  });
}
