import { isEmpty } from '../../../core/field-path.js';
import { ofKind, type Typed } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { EVENTING_NAMESPACE } from '../../../releases/third-parties/eventing.js';
import { INTERNAL_CA, TRUST_BUNDLE_LABEL } from '../../../releases/tls.js';
import type { Session } from '../../engine/session.js';
import type { ApplyPlan } from '../../knative/plan/types.js';
import { FORBIDDEN, ignoring } from '../../kube/api-error.js';
import { readPublicPart } from '../../kube/certificates.js';
import { named } from '../../kube/resources.js';
import { optional, rightsByName, rightsOn } from '../../kube/rights.js';
import { forEach, patchObject } from '../../kube/write.js';
import type { AddOn } from '../common/add-on.js';
import { certManagerCrds, challengeRoute, internalCa, wildcardIssuer } from './checks.js';
import { certManagerConfigMaps, liveCertManager } from './diagnoses.js';
import { certificateReferences, isCertificate, issuerOf, issuersOfCertificates } from './references.js';

const KEY = 'ca.crt';
/** The pods of an IntegrationSource or an IntegrationSink trust this one file, of all that the bundles hold. */
const CONNECTORS_KEY = 'knative-eventing-bundle.pem';

type Bundle = Typed<'ConfigMap'>;

export const certManager: AddOn = {
  checks: [certManagerCrds, wildcardIssuer, challengeRoute, internalCa],
  diagnoses: [liveCertManager],
  configMaps: certManagerConfigMaps,
  references: certificateReferences,
  objectReferences: issuersOfCertificates,
  rights: {
    apply: () => optional(rightsOn(['list'], ['ClusterIssuer.cert-manager'])),
    doctor: ({ objects }, homes) => [
      ...homes.flatMap((namespace) => rightsOn(['list'], ['Certificate.cert-manager'], { namespace })),
      ...rightsByName(
        ['get'],
        objects
          .filter(isCertificate)
          .flatMap(issuerOf)
          .map(({ to }) => to),
      ),
    ],
  },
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
    await forEach(bundles, async (bundle) => {
      const { name, namespace } = bundle.metadata;
      const live = await cluster.list('ConfigMap', { namespace, labelSelector: TRUST_BUNDLE_LABEL });
      const data = bundleChanges(name, live, `${certificate}\n`);
      // A patch, so that the keys are not among the fields that the next apply would remove.
      if (!isEmpty(data)) await patchObject(cluster, bundle, { data });
    });
  });
}

/** The keys to set in the bundle `name`, given all the bundles of its namespace. Null removes a key. */
export function bundleChanges(
  name: string,
  bundles: readonly Bundle[],
  certificate: string,
): Record<string, string | null> {
  const ours = named(bundles, name);
  if (!ours) return {};
  const wanted: Record<string, string | null> = { [KEY]: certificate };
  if (ours.metadata.namespace === EVENTING_NAMESPACE) {
    // Eventing mounts all bundles in one folder, where our file would hide another of that name.
    const isTaken = bundles.some(
      (other) => other !== ours && CONNECTORS_KEY in { ...other.data, ...other.binaryData },
    );
    wanted[CONNECTORS_KEY] = isTaken ? null : certificate;
  }
  return Object.fromEntries(
    Object.entries(wanted).filter(([key, value]) => (ours.data?.[key] ?? null) !== value),
  );
}
