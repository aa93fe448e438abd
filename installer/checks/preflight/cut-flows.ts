import { isPodGroup, type Flow, type Peer } from '../../../releases/network.js';
import { groupBy } from '../../kube/lists.js';
import { policiesAgainst, type End, type Policy } from '../shared/network-policy.js';
import type { FlowEnds } from './flow-ends.js';

/** A connection that Knative needs, and the policies that stop it. */
export interface Cut {
  readonly from: Peer;
  readonly to: Peer;
  readonly source: string;
  /** With its ports and purpose. */
  readonly target: string;
  readonly policies: readonly Policy[];
}

export const isUsers = (peer: Peer): boolean => isPodGroup(peer) && !peer.namespace;
export const isForeign = (peer: Peer): boolean => isPodGroup(peer) && peer.isForeign === true;

const namespaceOf = ({ pod }: End): string => pod?.metadata?.namespace ?? '';

export async function cutsOf(
  flows: readonly Flow[],
  ends: FlowEnds,
  policies: readonly Policy[],
): Promise<Cut[]> {
  const byNamespace = groupBy(policies, ({ metadata }) => metadata.namespace);

  async function between(flow: Flow, from: Peer, to: Peer): Promise<Cut[]> {
    const endsOf = async (peer: Peer): Promise<End[]> =>
      (await ends.of(peer)).filter(
        (end) => !isUsers(peer) || (flow.namespaces?.includes(namespaceOf(end)) ?? true),
      );
    const live = await ends.behindService(to);
    const needed = flow.neededPorts?.length ? flow.neededPorts : undefined;
    const ports: readonly (number | undefined)[] = live?.ports ?? needed ?? flow.ports ?? [undefined];
    const protocol = to === 'DNS' ? 'UDP' : 'TCP';
    // A gateway need not use each of its ports, nor the API server each of the usual ones.
    const needsEach = needed ?? (isPodGroup(to) && !to.gateway);

    const judge = (source: End, target: End): Cut | undefined => {
      const nearby = [source, target].flatMap((end) => byNamespace.get(namespaceOf(end)) ?? []);
      const verdicts = ports.map((port) =>
        policiesAgainst({ from: source, to: target, port, protocol }, nearby),
      );
      const closed = ports.filter((_, index) => verdicts[index]?.length);
      if (closed.length < (needsEach ? 1 : ports.length)) return undefined;
      const onPorts = closed[0] === undefined ? '' : `, port ${closed.join(', ')}`;
      const described = `${nameOf(to, target)}${onPorts}, for ${flow.purpose}`;
      return { from, to, source: nameOf(from, source), target: described, policies: verdicts.flat() };
    };
    const [sources, targets] = [await endsOf(from), live ? [live.end] : await endsOf(to)];
    return candidatesOf(from, sources).flatMap((callers) =>
      candidatesOf(to, targets).flatMap((callees) => {
        const cuts = callers.flatMap((source) => callees.map((target) => judge(source, target)));
        return cuts.every((cut) => cut !== undefined) ? cuts : [];
      }),
    );
  }

  const pairs = flows.flatMap((flow) =>
    flow.from.flatMap((from) => flow.to.map((to) => between(flow, from, to))),
  );
  return (await Promise.all(pairs)).flat();
}

/** Sets of endpoints. In each set, one must be able to connect. Of someone else's pods we do not know which are Knative's. */
function candidatesOf(peer: Peer, ends: readonly End[]): (readonly End[])[] {
  return isForeign(peer) ? [ends] : ends.map((end) => [end]);
}

function nameOf(peer: Peer, end: End): string {
  if (!isPodGroup(peer)) return peer;
  const namespace = peer.namespace ?? namespaceOf(end);
  return namespace ? `${namespace}/${peer.name}` : peer.name;
}
