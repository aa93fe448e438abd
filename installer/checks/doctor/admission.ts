import { redact } from '../../../core/disclosure/redact.js';
import type { Manifest, Typed } from '../../../core/manifest.js';
import { REVISION_LABEL } from '../../../core/markers.js';
import { listed, qualified } from '../../../core/text.js';
import { allPods } from '../../addons/common/checks.js';
import { fail, pass } from '../../engine/check.js';
import { serviceOf } from '../../knative/revisions.js';
import { ANY_FAILURE, ignoring } from '../../kube/api-error.js';
import { replicasOf } from '../../kube/pods.js';
import { conditionOf } from '../../kube/resources.js';
import type { DoctorCheck, DoctorContext } from './context.js';

const MOST_NAMESPACES = 10;

interface Refusal {
  readonly owner: string;
  readonly message: string;
  /** What was to make the pods. */
  readonly object: Manifest;
}

const QUOTA =
  /(failed|exceeded) quota|(minimum|maximum) \S+ usage per|limit to request ratio|must be less than or equal to \S+ limit/;
const POD_SECURITY = /violates PodSecurity/;
const SCC = /security context constraint/;

function refusalCheck(
  record: Omit<DoctorCheck, 'run'>,
  matches: (message: string) => boolean,
  refuser: string,
  remedy: string,
): DoctorCheck {
  return {
    ...record,
    async run(context) {
      const found = (await refusals(context)).filter(({ message }) => matches(message));
      if (found.length === 0) return pass(`no pod is refused by ${refuser}`);
      const workloads = found.map(({ owner }) => owner);
      const evidence = found.map(({ owner, message, object }) => `${owner}: ${redact(message, [object])}`);
      return fail(`the pods of ${listed(workloads)} are refused by ${refuser}`, remedy, {
        workloads,
        evidence,
      });
    },
  };
}

export const quota = refusalCheck(
  { id: 'quota', about: "No ResourceQuota or LimitRange refuses a system pod or a Knative Service's." },
  (message) => QUOTA.test(message),
  'a quota or a LimitRange',
  'Raise the quota if it is exceeded. Where it demands limits, state them; queue-proxy has none until guardrails, or the queue-sidecar-* keys of config-deployment, give it some.',
);

export const podSecurity = refusalCheck(
  { id: 'pod-security', about: 'Pod Security refuses no such pod.' },
  (message) => POD_SECURITY.test(message),
  'Pod Security',
  "For a Knative Service, set config.features.secure-pod-defaults: enabled and deploy it again. Istio's istio-init needs a privileged namespace, or Istio's CNI plugin.",
);

export const openShiftScc = refusalCheck(
  { id: 'openshift-scc', about: "OpenShift's security context constraints refuse no such pod." },
  (message) => SCC.test(message),
  "OpenShift's security context constraints",
  'Set platform: openshift, which drops the fixed runAsUser, runAsGroup and fsGroup.',
);

export const podCreation = refusalCheck(
  {
    id: 'pod-creation',
    about: 'Nothing else refuses such a pod: no webhook, and no missing ServiceAccount.',
  },
  (message) => ![QUOTA, POD_SECURITY, SCC].some((pattern) => pattern.test(message)),
  'another admission rule',
  "Mend what the refusal names. If it is Istio's sidecar injector, istiod must be Ready and reachable from the API server on port 15017.",
);

export const podsPending: DoctorCheck = {
  id: 'pods-pending',
  about: 'Every system pod, and every pod of a Knative Service, has found a node.',
  symptomOf: ['host-ports'],
  async run(context) {
    const pending = (await allPods(context)).flatMap(({ pod, owner, isSystem }) => {
      const { status, reason, message } = conditionOf(pod, 'PodScheduled') ?? {};
      return status === 'False' ? [{ owner, isSystem, why: redact(message ?? reason ?? '', [pod]) }] : [];
    });
    if (pending.length === 0) return pass('no pod waits for a node');
    const workloads = pending.map(({ owner }) => owner);
    return fail(
      `pods of ${listed(workloads)} are Pending: no node takes them`,
      pending.every(({ why }) => why.includes('free ports'))
        ? 'Another pod holds its ports on each node. Stop that pod, let a rollout stop the old one first, or turn hostNetwork off.'
        : pending.some(({ isSystem }) => isSystem)
          ? "Add a node or remove its taint, or lower replicas and requests under workloads. Istio's official manifest alone asks for 4.5 CPUs and 9 GiB."
          : "Lower the Service's requests, mend its placement or its volume claims, or add a node.",
      { workloads, evidence: pending.map(({ owner, why }) => `${owner}: ${why}`) },
    );
  },
};

/** Why pods that should exist were never created. */
function refusals(context: DoctorContext): Promise<Refusal[]> {
  return context.snapshot.once('refusals', async () => {
    const [system, users = []] = await Promise.all([
      systemRefusals(context),
      context.aboutUsers(userRefusals(context)),
    ]);
    return [...system, ...users];
  });
}

async function systemRefusals(context: DoctorContext): Promise<Refusal[]> {
  const events = (await ignoring(ANY_FAILURE, context.system('Event'))) ?? [];
  return (await context.workloads()).flatMap((workload) => {
    const { wanted, ready } = replicasOf(workload);
    // A DaemonSet has no such condition, only events.
    const event = events.findLast(
      ({ reason, involvedObject }) =>
        reason === 'FailedCreate' && involvedObject.uid === workload.metadata.uid,
    );
    const message =
      conditionOf(workload, 'ReplicaFailure')?.message ?? (ready < wanted ? event?.message : undefined);
    return message ? [{ owner: qualified(workload), message, object: workload }] : [];
  });
}

/** Events say where to look, which spares reading every ReplicaSet. They outlive the fault; the condition does not. */
async function userRefusals({ snapshot, scope }: DoctorContext): Promise<Refusal[]> {
  const fieldSelector = 'reason=FailedCreate,involvedObject.kind=ReplicaSet';
  const events = await snapshot.list('Event', { namespace: scope, fieldSelector });
  // Knative names a Revision's Deployment so.
  const rank = ({ involvedObject }: Typed<'Event'>): number =>
    Number(/-deployment/.test(involvedObject.name ?? ''));
  const namespaces = new Set(
    events.sort((a, b) => rank(b) - rank(a)).map(({ metadata }) => metadata.namespace),
  );
  const scans = [...namespaces].slice(0, MOST_NAMESPACES).map((namespace) =>
    snapshot.scan('ReplicaSet', { namespace, labelSelector: REVISION_LABEL }, (replicaSet) => {
      const message = conditionOf(replicaSet, 'ReplicaFailure')?.message;
      return message ? [{ owner: serviceOf(replicaSet), message, object: replicaSet }] : [];
    }),
  );
  return (await Promise.all(scans)).flat(2);
}
