import type { Container } from 'kubernetes-types/core/v1.js';
import { valueAt } from '../../../core/field-path.js';
import { isKind, nameOf, ofKind, type Manifest, type Typed } from '../../../core/manifest.js';
import { counted, listed } from '../../../core/text.js';
import { finishedConfig } from '../../addons/common/checks.js';
import { sidecarOf } from '../../addons/index.js';
import { notApplicable, NotApplicable, pass, warn } from '../../engine/check.js';
import { isLive, podSpecOf } from '../../kube/pods.js';
import type { ReadKind } from '../../kube/resources.js';
import type { Snapshot } from '../../kube/snapshot.js';
import { excessOf, podsThatFit, refusalsOf, usageOf, type Rules } from './admission.js';
import { injectedNamespaces, type PreflightCheck, type PreflightContext } from './context.js';

const WORKLOAD_KINDS: readonly ReadKind[] = [
  'CronJob',
  'DaemonSet',
  'Deployment',
  'Job',
  'Pod',
  'StatefulSet',
];

/** Up to so many namespaces are each read by themselves, which spares a list of all the pods of a large cluster. */
const FEW_NAMESPACES = 3;

/** What a pod in a guarded namespace is held to, and what Knative and Istio add to a Service's. */
interface Guard {
  readonly rules: Rules;
  readonly sidecars: readonly Container[];
}

interface Rejection {
  readonly name: string;
  readonly why: string;
}

export const guardrailWorkloads: PreflightCheck = {
  id: 'guardrail-workloads',
  about: "The guardrails' defaults and quota would reject no workload that is in their namespaces today.",
  async run(context) {
    const guards = guardsOf(context);
    const rejected = await rejections(context.snapshot, guards);
    if (rejected.length === 0)
      return pass(`the guardrails reject no workload in ${listed([...guards.keys()])}`);
    return warn(
      `the guardrails would reject the next pods of ${listed(rejected.map(({ name }) => name))}`,
      'Give those containers limits of their own, or raise guardrails.defaults or guardrails.quota. Running pods stay.',
      { evidence: rejected.map(({ name, why }) => `${name}: ${why}`) },
    );
  },
};

export const guardrailQuota: PreflightCheck = {
  id: 'guardrail-quota',
  about:
    "The quota has room for a pod with the default resources. It says for how many, and for how many of Knative's.",
  run(context) {
    const pools = [...guardsOf(context)].flatMap(([namespace, { rules, sidecars }]) => {
      const plain = podsThatFit([{ name: 'default' }], rules);
      const knative = podsThatFit([{ name: 'default' }, ...sidecars], rules).count;
      const room = `${counted(plain.count, 'default pod')} (by ${plain.key}), or ${knative} as a Knative Service's, with sidecars`;
      return plain.key ? [{ namespace, room, knative }] : [];
    });
    const isShared = clusterQuota(context) !== undefined;
    const texts = [...new Set(pools.map(({ room }) => room))].map((room) => {
      const names = pools.filter((pool) => pool.room === room).map(({ namespace }) => namespace);
      const each = `${names.length > 1 ? 'each of ' : ''}${listed(names)}`;
      return `${isShared ? 'all namespaces together' : each}: ${room}`;
    });
    const message = `the quota fits, in ${texts.join('; in ')}`;
    if (pools.length === 0) return notApplicable('the guardrails have no quota');
    return pools.every(({ knative }) => knative > 0)
      ? pass(message)
      : warn(
          message,
          'Raise guardrails.quota, or lower guardrails.defaults or ingress.istio.proxy.resources.',
        );
  },
};

/** By namespace. */
function guardsOf(context: PreflightContext): Map<string, Guard> {
  const { guardrails } = context.settings;
  if (!guardrails) throw new NotApplicable('the configuration has no guardrails');
  const ranges = ofKind(context.objects, 'LimitRange');
  const quotas = ofKind(context.objects, 'ResourceQuota');
  const shared = valueAt(clusterQuota(context), ['spec', 'quota', 'hard']);
  const injected = new Set(injectedNamespaces(context));
  const proxy = queueProxy(context);
  const sidecar = sidecarOf(context)?.container;
  return new Map(
    guardrails.namespaces.map((namespace) => {
      const isHere = ({ metadata }: Manifest): boolean => metadata.namespace === namespace;
      const limits = ranges.filter(isHere).flatMap(({ spec }) => spec?.limits ?? []);
      const hard = (quotas.find(isHere)?.spec?.hard ?? shared ?? {}) as Rules['hard'];
      const rules = { range: limits.find(({ type }) => type === 'Container'), hard };
      return [
        namespace,
        { rules, sidecars: sidecar && injected.has(namespace) ? [proxy, sidecar] : [proxy] },
      ];
    }),
  );
}

function clusterQuota({ objects }: PreflightContext): Manifest | undefined {
  return objects.find(({ kind }) => kind === 'ClusterResourceQuota');
}

function queueProxy(context: PreflightContext): Container {
  const settings = finishedConfig(context, 'config-deployment');
  const side = (suffix: string): Record<string, string> =>
    Object.fromEntries(
      ['cpu', 'memory', 'ephemeral-storage'].flatMap((resource) => {
        const amount = settings[`queue-sidecar-${resource}-${suffix}`];
        return amount ? [[resource, amount]] : [];
      }),
    );
  return {
    name: 'queue-proxy',
    resources: { requests: { cpu: '25m', ...side('request') }, limits: side('limit') },
  };
}

/** Each object is judged as its page arrives, and only the verdict is kept. */
async function rejections(snapshot: Snapshot, guards: ReadonlyMap<string, Guard>): Promise<Rejection[]> {
  const found = new Map(
    [...guards].map(([namespace, guard]) => [
      namespace,
      { ...guard, rejected: [] as Rejection[], usage: new Map<string, number>() },
    ]),
  );
  const judge = (object: Manifest): void => {
    const here = found.get(object.metadata.namespace ?? '');
    if (!here || isFinished(object)) return;
    // What a controller made is named through its owner.
    if (!object.metadata.ownerReferences?.length) here.rejected.push(...rejectionsOf(object, here));
    if (!isKind(object, 'Pod')) return;
    for (const [key, amount] of usageOf(object.spec?.containers ?? [], here.rules))
      here.usage.set(key, (here.usage.get(key) ?? 0) + amount);
  };
  const hasKnative = await snapshot.serves('serving.knative.dev');
  const kinds = hasKnative ? [...WORKLOAD_KINDS, 'Service.knative' as const] : WORKLOAD_KINDS;
  const queries =
    guards.size > FEW_NAMESPACES ? [{}] : [...guards.keys()].map((namespace) => ({ namespace }));
  await Promise.all(
    kinds.flatMap((kind) => queries.map((query) => snapshot.cluster.scan(kind, query, judge))),
  );

  return [...found].flatMap(([namespace, { rules, rejected, usage }]) => [
    ...rejected.toSorted((a, b) => a.name.localeCompare(b.name, 'en')),
    ...excessOf(usage, rules).map((excess) => ({
      name: `everything in ${namespace}`,
      why: `today's pods need ${excess}`,
    })),
  ]);
}

function rejectionsOf(workload: Manifest, { rules, sidecars }: Guard): Rejection[] {
  const { containers: given = [], initContainers = [] } = podSpecOf(workload) ?? {};
  // A Knative Service may leave its container unnamed.
  const containers = given.map((one) => ({ ...one, name: one.name || 'user-container' }));
  return [
    ...refusalsOf([...containers, ...(workload.kind === 'Service' ? sidecars : [])], rules),
    ...initContainers.flatMap((init) => refusalsOf([init], rules)),
  ].map((why) => ({ name: nameOf(workload), why }));
}

function isFinished(object: Manifest): boolean {
  return object.kind === 'Pod'
    ? !isLive(object as Typed<'Pod'>)
    : valueAt(object, ['status', 'completionTime']) !== undefined;
}
