import { redact } from '../../../core/disclosure/redact.js';
import { listed, qualified } from '../../../core/text.js';
import { hasSidecar } from '../../addons/istio/sidecar.js';
import { fail, isFault, pass, skip, warn, type Outcome } from '../../engine/check.js';
import { ANY_FAILURE, ignoring } from '../../kube/api-error.js';
import { clusterDomains } from '../../kube/cluster-domain.js';
import { isReady } from '../../kube/resources.js';
import { outcomeOf } from '../check.js';
import { policiesOn } from '../shared/network-policy.js';
import { podRanges } from '../shared/pod-network.js';
import { activatorLink, AUTOSCALER_PORT, type Link, type LinkCause } from './activator-link.js';
import type { DoctorCheck, DoctorContext } from './context.js';
import { POD_CAUSES } from './workloads.js';

type Explanation = Pick<Outcome, 'message' | 'evidence' | 'because'> & { readonly remedy: string };

/** A check that fails when the activator's link to the autoscaler is down for one cause. */
function linkCheck(
  causes: readonly LinkCause[],
  record: Omit<DoctorCheck, 'run'>,
  explain: (link: Link, context: DoctorContext) => Explanation | Promise<Explanation>,
): DoctorCheck {
  async function run(context: DoctorContext): Promise<Outcome> {
    const link = await activatorLink(context);
    const { activator, cause, line } = link;
    if (cause && causes.includes(cause)) {
      const { message, remedy, evidence = [], because } = await explain(link, context);
      const logged = line
        ? [`${activator.metadata.name} logs: ${redact(line.text, await context.withheld())}`]
        : [];
      const workloads = [`${context.knative.namespace}/activator`];
      return { ...fail(message, remedy, { evidence: [...logged, ...evidence], workloads }), because };
    }
    if (isReady(activator)) return pass('the activator is Ready, so it has its link to the autoscaler');
    if (cause) return skip("the activator's link to the autoscaler fails for another cause");
    return skip(
      link.isLogRead ? "the activator's log shows no failed connection" : 'the activator has no log to read',
    );
  }
  return { ...record, run };
}

export const activatorDns = linkCheck(
  ['dns'],
  { id: 'activator-dns', about: "The activator can resolve the autoscaler's name." },
  async ({ failure, activator }, { snapshot, knative }) => {
    const asked = failure?.host?.split('.svc.')[1]?.replace(/\.$/, '');
    const zones = (await clusterDomains(snapshot))?.zones ?? [];
    const message = "the activator cannot resolve the autoscaler's name: cluster DNS fails for it";
    if (asked && zones.length > 0 && !zones.includes(asked)) {
      return {
        message: `${message}, because it asks under ${asked} and CoreDNS serves ${listed(zones)}`,
        remedy: `Make the kubelets' clusterDomain and CoreDNS's zone the same, then restart Knative's pods.`,
      };
    }
    const policies = (await ignoring(ANY_FAILURE, snapshot.within(knative.namespace, 'NetworkPolicy'))) ?? [];
    return {
      message,
      remedy: `Check that CoreDNS is Ready (kubectl get pods -n kube-system -l k8s-app=kube-dns), and that pods on node ${activator.spec?.nodeName} reach it on port 53.`,
      evidence: policiesOn(activator, 'Egress', policies).map(
        (policy) =>
          `NetworkPolicy ${qualified(policy)} limits the activator's egress, and must allow port 53`,
      ),
    };
  },
);

export const activatorForeignAddress = linkCheck(
  ['foreign'],
  {
    id: 'activator-foreign-address',
    about: "The autoscaler's name leads the activator to the autoscaler, not to a stranger.",
  },
  ({ failure, clusterIPs, line }) => ({
    message: failure?.address
      ? `the activator dials the foreign address ${failure.address}, but the autoscaler's ClusterIP is ${listed(clusterIPs)}`
      : `a foreign web server answers the activator, in place of the autoscaler at ${listed(clusterIPs)}`,
    remedy:
      "A search domain in the nodes' resolv.conf probably has a wildcard record. Remove it there, or give the pods a dnsConfig with ndots: 2; then restart Knative's pods. A proxy variable on the activator has the same effect.",
    evidence: line?.answer ? [`the answer begins: ${redact(line.answer).split(/\r?\n/)[0]}`] : [],
  }),
);

const blockedLink = linkCheck(
  ['policy'],
  {
    id: 'activator-network-policy',
    about: 'No NetworkPolicy stands between the activator and the autoscaler.',
  },
  explainPolicy,
);

export const activatorNetworkPolicy: DoctorCheck = {
  ...blockedLink,
  async run(context) {
    const link = await activatorLink(context);
    if (!link.blockers) return skip('cannot read the NetworkPolicies');
    if (!isReady(link.activator) || link.blockers.length === 0) return blockedLink.run(context);
    const { message, remedy } = explainPolicy(link);
    return warn(
      `${message}; the open link survives, but a new one will not if the CNI enforces policies`,
      remedy,
    );
  },
};

function explainPolicy({ blockers = [] }: Link): Explanation {
  return {
    message: `NetworkPolicy ${listed(blockers.map(qualified))} keeps the activator from the autoscaler's port ${AUTOSCALER_PORT}`,
    remedy: `Add a NetworkPolicy that allows TCP port ${AUTOSCALER_PORT} from the pods app=activator to the pods app=autoscaler, as ingress and as egress.`,
  };
}

export const activatorPodNetwork = linkCheck(
  ['network'],
  {
    id: 'activator-pod-network',
    about: "The CNI and kube-proxy carry the activator's packets to the autoscaler.",
  },
  async ({ activator, autoscaler, clusterIPs, blockers }, context) => {
    const ranges = await outcomeOf(podRanges, context);
    const path = `from node ${activator.spec?.nodeName} to node ${autoscaler?.spec?.nodeName}`;
    return {
      message: `the pod network (the CNI or kube-proxy) does not carry the activator's packets to the autoscaler at ${listed(clusterIPs)}, although it is Ready`,
      evidence: [
        blockers ? 'no policy in the namespace forbids them' : 'the NetworkPolicies could not be read',
        ...(isFault(ranges) ? [ranges.message] : []),
      ],
      remedy:
        ranges.status === 'warn' && ranges.remedy
          ? ranges.remedy
          : `Check the CNI's and kube-proxy's pods, the CNI's own cluster-wide policies, and any firewall ${path}.`,
    };
  },
);

export const activatorMtls = linkCheck(
  ['mtls'],
  { id: 'activator-mtls', about: 'STRICT mTLS does not lock the activator out of the autoscaler.' },
  ({ strict, activator, autoscaler }, { knative: { namespace } }) => ({
    message: `PeerAuthentication ${strict && qualified(strict)} demands STRICT mTLS, which cuts the activator off from the autoscaler`,
    remedy: `Set ingress.istio.mtls: PERMISSIVE (a PeerAuthentication in ${namespace}), or inject sidecars into all of Knative and run: kubectl rollout restart deployment -n ${namespace}`,
    evidence: [activator, autoscaler].flatMap((pod) =>
      pod ? [`${pod.metadata.name} has ${hasSidecar(pod) ? 'a' : 'no'} sidecar`] : [],
    ),
  }),
);

export const activatorAutoscaler = linkCheck(
  ['autoscaler', 'unknown'],
  {
    id: 'activator-autoscaler',
    about: "The autoscaler is there to take the activator's connection.",
    symptomOf: POD_CAUSES,
  },
  ({ cause, clusterIPs }, { knative: { namespace } }) => {
    const state =
      clusterIPs.length === 0
        ? 'the Service autoscaler does not exist'
        : 'the autoscaler has no Ready endpoint';
    return {
      message: `the activator cannot connect to the autoscaler${cause === 'autoscaler' ? `: ${state}` : ', which is Ready'}`,
      remedy: `The activator recovers once the autoscaler answers. See: kubectl logs deployment/autoscaler -n ${namespace}`,
      because: [`${namespace}/autoscaler`],
    };
  },
);
