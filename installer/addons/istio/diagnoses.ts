import { embeddedYaml, textAt } from '../../../core/embedded-yaml.js';
import { valueAt } from '../../../core/field-path.js';
import { hasLabels } from '../../../core/selectors.js';
import { listed, qualified } from '../../../core/text.js';
import { ISTIO, ISTIO_NAMESPACE } from '../../../releases/third-parties/istio.js';
import { fail, notApplicable, pass, skip, warn } from '../../engine/check.js';
import { serviceOf } from '../../knative/revisions.js';
import { ANY_FAILURE, ignoring } from '../../kube/api-error.js';
import type { Pod } from '../../kube/pods.js';
import { named, type CustomObject } from '../../kube/resources.js';
import { allPods, type LiveCheck, type LiveInstall } from '../common/checks.js';
import { judgeIstioDomain } from './cluster-domain.js';
import { findIstiods, isInjected, isIstiod } from './istiod.js';
import { hasSidecar, takesSidecar } from './sidecar.js';

const QUEUE_PROXY_PORT = 8012;

const sidecars: LiveCheck = {
  id: 'sidecars',
  about:
    "In a namespace labelled for Istio's injection, Knative's pods and its Services' pods have their sidecars.",
  async run(context) {
    const labelled = (await context.snapshot.list('Namespace')).filter(isInjected);
    if (labelled.length === 0) return skip('no namespace is labelled for injection');
    const bare = (await allPods(context)).filter(
      ({ pod }) => named(labelled, pod.metadata.namespace ?? '') && takesSidecar(pod) && !hasSidecar(pod),
    );
    if (bare.length === 0) return pass('every pod in a labelled namespace has its sidecar');
    const namespaces = bare.map(({ pod }) => pod.metadata.namespace ?? '');
    return warn(
      `pods of ${listed(bare.map(({ owner }) => owner))} have no Istio sidecar, although their namespace is labelled for injection`,
      `They are older than the label or than istiod. Restart them, in ${listed(namespaces)}: kubectl rollout restart deployment -n ${namespaces[0]}`,
    );
  },
};

const meshMtls: LiveCheck = {
  id: 'mesh-mtls',
  about:
    'Where STRICT mTLS holds, the activator and the autoscaler have the sidecars that it takes to get in.',
  symptomOf: ['activator-mtls'],
  async run(context) {
    if (!(await context.snapshot.serves(ISTIO.apiGroup))) return skip('the cluster has no Istio');
    const strictOn = await strictPolicies(context);
    const callers = [...(await context.podsOf('activator')), ...(await context.podsOf('autoscaler'))];
    const outside = callers.filter((pod) => !hasSidecar(pod));
    if (outside.length === 0) return pass('the activator and the autoscaler have sidecars');
    const locked = [...callers, ...(await context.userPods())].filter(hasSidecar).flatMap((pod) => {
      const policy = strictOn(pod, QUEUE_PROXY_PORT);
      return policy ? [{ owner: serviceOf(pod), policy }] : [];
    });
    if (locked.length === 0) return pass('no pod that Knative calls demands mTLS');
    return fail(
      `STRICT mTLS holds for ${listed(locked.map(({ owner }) => owner))}, but ${listed(outside.map(({ metadata }) => metadata.name))} has no sidecar, so scaling stops`,
      `Set ingress.istio.sidecarInjection: true and apply, or make those policies PERMISSIVE.`,
      { evidence: locked.map(({ policy }) => `PeerAuthentication ${qualified(policy)} is STRICT`) },
    );
  },
};

const istioDomain: LiveCheck = {
  id: 'istio-cluster-domain',
  about: "istiod and Istio's gateway use the cluster's domain.",
  async run(context) {
    const workloads = await context.workloads();
    if (!workloads.some(isIstiod)) return skip('the install uses no istiod');
    return judgeIstioDomain(context.snapshot, workloads);
  },
};

const controlPlane: LiveCheck = {
  id: 'istiod',
  about: 'An Istio that we installed has its istiod.',
  async run({ snapshot, settings }) {
    const { install = 'existing', namespace = ISTIO_NAMESPACE } = settings?.istio ?? {};
    if (install === 'existing') return notApplicable('the install brings no Istio');
    return (await findIstiods(snapshot, namespace)).length > 0
      ? pass('istiod is there')
      : fail(
          `${namespace} has no istiod, so no gateway or sidecar learns a new route`,
          'Run `cdk8s-knative apply`.',
        );
  },
};

export const ISTIO_DIAGNOSES = [controlPlane, istioDomain, meshMtls, sidecars];

/** The PeerAuthentication that demands mTLS on a pod's port, if the one in force does. */
export type StrictPolicyOf = (pod: Pod, port: number) => CustomObject | undefined;

export async function strictPolicies(context: LiveInstall): Promise<StrictPolicyOf> {
  const policies = (await context.snapshot.list('PeerAuthentication.istio')).toSorted((a, b) =>
    // Of two in the same place, Istio takes the older.
    (a.metadata.creationTimestamp ?? '').localeCompare(b.metadata.creationTimestamp ?? ''),
  );
  // A revision's is named after it.
  const mesh = (await ignoring(ANY_FAILURE, context.system('ConfigMap')))?.find(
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
