import type { Typed } from '../../../core/manifest.js';
import { named, type CustomObject } from '../../kube/resources.js';
import { ifReadable } from '../../kube/snapshot.js';
import { NoEvidence } from '../check.js';
import { sameAddress } from '../shared/addresses.js';
import { hasSidecar, isReady, type Pod } from '../shared/pods.js';
import { classifyDial, LINK_FAILURE, type DialFailure } from './dial.js';
import { ailing, logOf, type LogLine } from './log-lines.js';
import { strictPolicies } from './mtls.js';
import { policiesAgainst } from './network-policy.js';
import { wasKilledForMemory } from './pod-state.js';
import type { Site } from './site.js';

export const AUTOSCALER_PORT = 8080;

export type LinkCause = 'dns' | 'foreign' | 'autoscaler' | 'policy' | 'network' | 'mtls' | 'unknown';

/** The state of the activator's WebSocket to the autoscaler, without which its probes answer 500. */
export interface Link {
  /** An ailing activator, or any one when all are Ready. */
  readonly activator: Pod;
  readonly autoscaler?: Pod;
  /** Absent when the link is up, or nothing shows that it is down. */
  readonly cause?: LinkCause;
  readonly line?: LogLine;
  readonly failure?: DialFailure;
  readonly isLogRead: boolean;
  readonly clusterIPs: readonly string[];
  readonly readyEndpoints?: number;
  /** Undefined when the policies cannot be read. */
  readonly blockers?: readonly Typed<'NetworkPolicy'>[];
  /** The policy that demands mTLS of the autoscaler's callers. */
  readonly strict?: CustomObject;
}

export function activatorLink(site: Site): Promise<Link> {
  return site.snapshot.once('activator link', async () => {
    const pods = await site.podsOf('activator');
    const logs = await Promise.all(
      ailing(pods).map(async (pod) => ({ pod, log: await logOf(site.snapshot, pod) })),
    );
    const lineOf = (log?: LogLine[]): LogLine | undefined =>
      log?.findLast(({ text }) => text.includes(LINK_FAILURE));
    const { pod: activator = pods[0], log } = logs.find((one) => lineOf(one.log)) ?? logs[0] ?? {};
    if (!activator) throw new NoEvidence('the activator has no pod');

    const line = lineOf(log);
    const facts = {
      ...(await surroundings(site, activator)),
      activator,
      line,
      failure: line && classifyDial(line),
      isLogRead: log !== undefined,
    };
    return { ...facts, cause: isReady(activator) ? undefined : causeOf(facts) };
  });
}

async function surroundings(site: Site, activator: Pod): Promise<Omit<Link, 'activator' | 'isLogRead'>> {
  const { snapshot } = site;
  const { namespace } = site.knative;
  const [autoscaler] = await site.podsOf('autoscaler');
  const service = named(await snapshot.within(namespace, 'Service'), 'autoscaler');
  const policies = await ifReadable(snapshot.within(namespace, 'NetworkPolicy'));
  const namespaceLabels = named((await ifReadable(snapshot.list('Namespace'))) ?? [], namespace)?.metadata
    .labels;
  const flow = autoscaler && {
    from: activator,
    to: autoscaler,
    port: AUTOSCALER_PORT,
    namespaceLabels: namespaceLabels ?? { 'kubernetes.io/metadata.name': namespace },
  };
  return {
    autoscaler,
    clusterIPs: service?.spec?.clusterIPs ?? [],
    readyEndpoints: await ifReadable(site.readyEndpoints(namespace, 'autoscaler')),
    blockers: policies && (flow ? policiesAgainst(flow, policies) : []),
    strict: autoscaler && (await ifReadable(strictPolicies(site)))?.(autoscaler, AUTOSCALER_PORT),
  };
}

function causeOf(link: Link): LinkCause | undefined {
  const { failure, clusterIPs, readyEndpoints, blockers, strict, activator, autoscaler } = link;
  const isLocked = strict && autoscaler && hasSidecar(autoscaler) && !hasSidecar(activator);
  if (!failure) {
    // Without the log, only a running activator and a rule that leaves no doubt count.
    if (activator.status?.phase !== 'Running' || wasKilledForMemory(activator)) return undefined;
    if (blockers?.length) return 'policy';
    return isLocked ? 'mtls' : undefined;
  }
  if (clusterIPs.length === 0) return 'autoscaler';
  if (failure.kind === 'lookup') return 'dns';
  const { address, kind } = failure;
  const isForeign =
    address !== undefined && !clusterIPs.some((own) => own === 'None' || sameAddress(own, address));
  if (isForeign || kind === 'stranger') return 'foreign';
  if (readyEndpoints === 0) return 'autoscaler';
  if (blockers?.length && !(strict && kind === 'cut')) return 'policy';
  if (isLocked || (strict && (kind === 'cut' || kind === 'unknown'))) return 'mtls';
  return kind === 'silence' || kind === 'refused' ? 'network' : 'unknown';
}
