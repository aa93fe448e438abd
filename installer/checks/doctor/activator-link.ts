import type { Typed } from '../../../core/manifest.js';
import { logOf, unreadySample, type LogLine } from '../../addons/common/log-lines.js';
import { strictPolicies } from '../../addons/istio/diagnoses.js';
import { hasSidecar } from '../../addons/istio/sidecar.js';
import { NoEvidence } from '../../engine/check.js';
import { ANY_FAILURE, ignoring } from '../../kube/api-error.js';
import { sameAddress } from '../../kube/network.js';
import type { Pod } from '../../kube/pods.js';
import { isReady, named, type CustomObject } from '../../kube/resources.js';
import { readyEndpoints } from '../shared/endpoints.js';
import { endOf, policiesAgainst } from '../shared/network-policy.js';
import type { DoctorContext } from './context.js';
import { wasKilledForMemory } from './pod-state.js';

const LINK_FAILURE = 'Websocket connection could not be established';

/** How the activator's connection to the autoscaler failed, from the error that Go's dialer gave. */
export interface DialFailure {
  /**
   * `lookup`: the name did not resolve. `silence`: packets vanished. `refused`: nothing listens.
   * `cut`: the connection opened and was closed, or a mesh proxy answered. `stranger`: another server answered.
   */
  readonly kind: 'lookup' | 'silence' | 'refused' | 'cut' | 'stranger' | 'unknown';
  /** The address dialled, when the error names it. */
  readonly address?: string;
  /** The name looked up, when the error names it. */
  readonly host?: string;
}

const ADDRESS = String.raw`(\d+(?:\.\d+){3}|\[[0-9a-fA-F:.]+(?:%\w+)?\]):\d+`;
const DESTINATION = new RegExp(String.raw`(?:dial tcp[46]? |->)${ADDRESS}`);

export const AUTOSCALER_PORT = 8080;

export type LinkCause = 'dns' | 'foreign' | 'autoscaler' | 'policy' | 'network' | 'mtls' | 'unknown';

/** The state of the activator's WebSocket to the autoscaler, without which its probes answer 500. */
export interface Link {
  /** An activator that is not Ready, or any one when all are Ready. */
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

export function activatorLink(context: DoctorContext): Promise<Link> {
  return context.snapshot.once('activator link', async () => {
    const pods = await context.podsOf('activator');
    const logs = await Promise.all(
      unreadySample(pods).map(async (pod) => ({ pod, log: await logOf(context.snapshot, pod) })),
    );
    const lineOf = (log?: LogLine[]): LogLine | undefined =>
      log?.findLast(({ text }) => text.includes(LINK_FAILURE));
    const { pod: activator = pods[0], log } = logs.find((one) => lineOf(one.log)) ?? logs[0] ?? {};
    if (!activator) throw new NoEvidence('the activator has no pod');

    const line = lineOf(log);
    const facts = {
      ...(await readLink(context, activator)),
      activator,
      line,
      failure: line && classifyDial(line),
      isLogRead: log !== undefined,
    };
    return { ...facts, cause: isReady(activator) ? undefined : causeOf(facts) };
  });
}

async function readLink(
  context: DoctorContext,
  activator: Pod,
): Promise<Omit<Link, 'activator' | 'isLogRead'>> {
  const { snapshot } = context;
  const { namespace } = context.knative;
  const [autoscaler] = await context.podsOf('autoscaler');
  const service = named(await snapshot.within(namespace, 'Service'), 'autoscaler');
  const policies = await ignoring(ANY_FAILURE, snapshot.within(namespace, 'NetworkPolicy'));
  const namespaceLabels = named((await ignoring(ANY_FAILURE, snapshot.list('Namespace'))) ?? [], namespace)
    ?.metadata.labels;
  const flow = autoscaler && {
    from: endOf(activator, namespaceLabels),
    to: endOf(autoscaler, namespaceLabels),
    port: AUTOSCALER_PORT,
  };
  return {
    autoscaler,
    clusterIPs: service?.spec?.clusterIPs ?? [],
    readyEndpoints: await ignoring(ANY_FAILURE, readyEndpoints(snapshot, { namespace, name: 'autoscaler' })),
    blockers: policies && (flow ? policiesAgainst(flow, policies) : []),
    strict:
      autoscaler && (await ignoring(ANY_FAILURE, strictPolicies(context)))?.(autoscaler, AUTOSCALER_PORT),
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

export function classifyDial({ text, error = text, answer = '' }: LogLine): DialFailure {
  // The address in a failed lookup is the DNS server's.
  const host = /\blookup ([\w.-]+)/.exec(error)?.[1];
  // With no address at all, the time ran out before the name resolved.
  if (host || /dial tcp: i\/o timeout/.test(error)) return { kind: 'lookup', host };
  const address = DESTINATION.exec(error)?.[1]?.replace(/^\[|(%\w+)?\]$/g, '');
  return { kind: kindOf(error, answer), address };
}

function kindOf(error: string, answer: string): DialFailure['kind'] {
  if (/bad handshake|malformed HTTP/.test(error)) {
    if (
      /^server: (istio-)?envoy|upstream connect error|no healthy upstream|RBAC: access denied/im.test(answer)
    )
      return 'cut';
    return answer || error.includes('malformed') ? 'stranger' : 'unknown';
  }
  if (/connection reset|\bEOF\b|broken pipe/.test(error)) return 'cut';
  if (/connection refused/.test(error)) return 'refused';
  const isSilence = /timeout|timed out|deadline exceeded|no route to host|unreachable|not permitted/.test(
    error,
  );
  return isSilence ? 'silence' : 'unknown';
}
