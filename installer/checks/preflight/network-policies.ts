import { keyOf, ofKind, type Manifest } from '../../../core/manifest.js';
import { componentOf, labelledForInjection } from '../../../core/markers.js';
import { networkOf } from '../../../core/network.js';
import { counted, listed, qualified } from '../../../core/text.js';
import type { Network } from '../../../releases/network.js';
import { fail, notApplicable, pass, warn } from '../../engine/check.js';
import { FORBIDDEN, ignoring } from '../../kube/api-error.js';
import { directionsOf, policiesOn, type Policy } from '../shared/network-policy.js';
import type { PreflightCheck, PreflightContext } from './context.js';
import { cutsOf, isForeign, isUsers, type Cut } from './cut-flows.js';
import { FlowEnds } from './flow-ends.js';

const isOurs = (policy: Policy): boolean => componentOf(policy) === 'network-policies';

export const networkPolicies: PreflightCheck = {
  id: 'network-policies',
  about: 'No NetworkPolicy will cut one of the [flows](flows.md) that Knative needs.',
  async run(context) {
    const { snapshot, objects } = context;
    const planned = ofKind(objects, 'NetworkPolicy');
    const replaced = new Set(planned.map(keyOf));
    const kept = (await snapshot.list('NetworkPolicy')).filter(
      (one) => !isOurs(one) && !replaced.has(keyOf(one)),
    );
    const policies = [...kept, ...planned];
    if (policies.length === 0) return pass('the cluster has no NetworkPolicy');

    const network = await networkAfterApply(context);
    const ends = await FlowEnds.read(context, network);
    const needed = network.flows.filter(
      ({ isOptional, from }) => !isOptional && !from.includes('the kubelet'),
    );
    const cuts = await cutsOf(needed, ends, policies);
    if (cuts.length === 0) return pass('the NetworkPolicies allow every flow that Knative needs');
    const culprits = listed(cuts.flatMap((cut) => cut.policies.map(qualified)));
    const sources = new Map<string, string[]>();
    for (const { source, target } of cuts) sources.set(target, [...new Set(sources.get(target)).add(source)]);
    const lines = [...sources].map(([target, names]) => `${listed(names)} to ${target}`);
    // Others' policies may be unenforced, or outweighed by the network plugin's own. Ours must never cause a cut.
    const report = cuts.some((cut) => cut.policies.every(isOurs)) ? fail : warn;
    return report(
      `NetworkPolicy ${culprits} would cut ${counted(lines.length, 'flow')} that Knative needs`,
      remedyFor(cuts, context),
      { evidence: lines },
    );
  },
};

/** With what only the cluster knows: the ports of someone else's pods, and the namespaces that ask for sidecars. */
async function networkAfterApply(context: PreflightContext): Promise<Network> {
  const { snapshot, settings, objects, istioOperator } = context;
  const theirs = networkOf(settings, objects).groups.filter(isForeign);
  const live = await Promise.all(
    [...new Set(theirs.flatMap(({ namespace }) => namespace ?? []))].flatMap((namespace) =>
      (['Service', 'Deployment', 'DaemonSet'] as const).map(
        async (kind): Promise<readonly Manifest[]> =>
          (await ignoring(FORBIDDEN, snapshot.within(namespace, kind))) ?? [],
      ),
    ),
  );
  const labelled = labelledForInjection((await ignoring(FORBIDDEN, snapshot.list('Namespace'))) ?? []);
  const istio = settings.istio && {
    ...settings.istio,
    injectNamespaces: [...settings.istio.injectNamespaces, ...labelled],
  };
  const planned = new Set(objects.map(keyOf));
  const others = live.flat().filter((object) => !planned.has(keyOf(object)));
  return networkOf({ ...settings, istio }, [...objects, ...others], istioOperator);
}

function remedyFor(cuts: readonly Cut[], { settings }: PreflightContext): string {
  const given = settings.networkPolicies;
  const where = (isWanted: (cut: Cut) => boolean, except: readonly string[] = []): string =>
    listed(
      cuts
        .filter(isWanted)
        .flatMap(({ policies }) => policies.map(({ metadata }) => metadata.namespace ?? ''))
        .filter((name) => !except.includes(name)),
    );
  if (!given)
    return 'Set networkPolicies.enabled, and list the namespaces of your Services in networkPolicies.namespaces.';
  const unlisted = where(({ to, from }) => isUsers(to) && !isForeign(from), given.namespaces);
  const isolated = where(
    ({ from, to }) => isUsers(from) || isForeign(from) || isForeign(to),
    given.alreadyIsolated,
  );
  const remedies = [
    unlisted && `Add ${unlisted} to networkPolicies.namespaces.`,
    isolated && `Where ${isolated} denies both directions, add it to networkPolicies.alreadyIsolated.`,
    cuts.some(({ to }) => to === 'the API server') &&
      "Add the API server's port to networkPolicies.apiServerPorts.",
    cuts.some(({ from, to }) => to === 'DNS' && !isUsers(from) && !isForeign(from)) &&
      "Add the DNS pods' port to networkPolicies.dnsPorts.",
  ];
  return remedies.filter(Boolean).join(' ') || 'Allow these flows in a policy of your own.';
}

export const networkIsolation: PreflightCheck = {
  id: 'network-isolation',
  about: 'Our NetworkPolicies isolate no pod of yours that is not isolated today.',
  async run(context) {
    const { snapshot, settings, objects } = context;
    if (!settings.networkPolicies) return notApplicable('the configuration has no networkPolicies');
    const planned = ofKind(objects, 'NetworkPolicy');
    // Ours from an earlier apply count, so that a waiver is needed only once.
    const others = [...(await snapshot.list('NetworkPolicy')), ...planned.filter((one) => !isOurs(one))];
    const network = networkOf(settings, objects);
    const ends = await FlowEnds.read(context, network);
    const { alreadyIsolated } = settings.networkPolicies;

    const lines: string[] = [];
    for (const group of network.groups.filter((each) => isForeign(each) || isUsers(each))) {
      const claimed = alreadyIsolated.filter((name) => name === (group.namespace ?? name));
      if (group.isForeign && claimed.length === 0) continue;
      const existing = await ends.existing(group);
      const empty = claimed.filter((name) => !existing.some(({ metadata }) => metadata?.namespace === name));
      for (const pod of [...existing, ...empty.map((name) => ends.typical(group, name))]) {
        const { namespace, name = `future ${group.name} pods` } = pod.metadata ?? {};
        const ours = planned.filter((one) => isOurs(one) && one.metadata.namespace === namespace);
        const newly = [...new Set(ours.flatMap(directionsOf))].filter(
          (side) => policiesOn(pod, side, ours).length > 0 && policiesOn(pod, side, others).length === 0,
        );
        if (newly.length > 0) lines.push(`${namespace}: ${name}, for ${newly.join(' and ').toLowerCase()}`);
      }
    }
    if (lines.length === 0) return pass('our NetworkPolicies isolate no pod of yours that is open today');
    return fail(
      "our NetworkPolicies would isolate pods that no policy isolates today, and so cut all of their traffic that is not Knative's",
      'Take those namespaces out of networkPolicies, since Knative works there without. Or first give them a default-deny policy, and policies for your own traffic.',
      { evidence: lines },
    );
  },
};
