import { ISTIO_NAMESPACE } from '../../../releases/third-parties/istio.js';
import type { CustomObject } from '../../kube/resources.js';
import { ifReadable } from '../../kube/snapshot.js';
import { valueAt } from '../../../core/field-path.js';
import type { Pod } from '../../state/pods.js';
import { hasLabels } from '../../state/selectors.js';
import { embeddedYaml, textAt } from '../../state/embedded-yaml.js';
import type { DoctorContext } from './context.js';

/** The PeerAuthentication that demands mTLS on a pod's port, if the one in force does. */
export type StrictPolicyOf = (pod: Pod, port: number) => CustomObject | undefined;

export async function strictPolicies(context: DoctorContext): Promise<StrictPolicyOf> {
  const policies = (await context.snapshot.list('PeerAuthentication.istio')).toSorted((a, b) =>
    // Of two in the same place, Istio takes the older.
    (a.metadata.creationTimestamp ?? '').localeCompare(b.metadata.creationTimestamp ?? ''),
  );
  // A revision's is named after it.
  const mesh = (await ifReadable(context.system('ConfigMap')))?.find(
    ({ metadata, data }) => /^istio(-|$)/.test(metadata.name) && data?.mesh,
  );
  const root = textAt(embeddedYaml(mesh, 'mesh'), 'rootNamespace') ?? ISTIO_NAMESPACE;
  const selectorOf = ({ spec }: CustomObject): Record<string, string> | undefined =>
    valueAt(spec, ['selector', 'matchLabels']) as Record<string, string> | undefined;
  const wide = (namespace?: string): CustomObject | undefined =>
    policies.find((policy) => policy.metadata.namespace === namespace && !selectorOf(policy));

  return ({ metadata: { namespace, labels } }, port) => {
    const own = policies.find(
      (policy) =>
        policy.metadata.namespace === namespace &&
        selectorOf(policy) &&
        hasLabels(labels, selectorOf(policy)),
    );
    const narrowestFirst = [
      { policy: own, mode: textAt(own?.spec, 'portLevelMtls', port, 'mode') },
      ...[own, wide(namespace), wide(root)].map((policy) => ({
        policy,
        mode: textAt(policy?.spec, 'mtls', 'mode'),
      })),
    ];
    const inForce = narrowestFirst.find(({ mode }) => mode && mode !== 'UNSET');
    return inForce?.mode === 'STRICT' ? inForce.policy : undefined;
  };
}
