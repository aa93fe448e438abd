import type { Container, PodSpec } from 'kubernetes-types/core/v1.js';
import { valueAt } from '../../../core/field-path.js';
import { nameOf, ofKind, type Manifest, type Typed } from '../../../core/manifest.js';
import { counted, listed } from '../../../core/text.js';
import type { ReadKind } from '../../kube/resources.js';
import { isLive } from '../../kube/pods.js';
import { notApplicable, NotApplicable, pass, warn } from '../check.js';
import { excessOf, podsThatFit, refusalsOf, usageOf, type Rules } from './admission.js';
import { finishedConfig, injectedNamespaces, type PreflightCheck, type PreflightContext } from './context.js';
import { sidecarOf } from './requests.js';

const WORKLOAD_KINDS: readonly ReadKind[] = [
  'CronJob',
  'DaemonSet',
  'Deployment',
  'Job',
  'Pod',
  'StatefulSet',
];

export const guardrailWorkloads: PreflightCheck = {
  id: 'guardrail-workloads',
  about: "The guardrails' defaults and quota would reject no workload that is in their namespaces today.",
  async run(context) {
    const namespaces = guardedNamespaces(context);
    const rejected = (
      await Promise.all(namespaces.map((namespace) => rejectedIn(context, namespace)))
    ).flat();
    if (rejected.length === 0) return pass(`the guardrails reject no workload in ${listed(namespaces)}`);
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
    const pools = guardedNamespaces(context).flatMap((namespace) => {
      const rules = rulesOf(context, namespace);
      const plain = podsThatFit([{ name: 'default' }], rules);
      const knative = podsThatFit([{ name: 'default' }, ...knativeSidecars(context, namespace)], rules).count;
      const where = clusterQuota(context) ? 'all namespaces together' : namespace;
      const text = `${where}: ${counted(plain.count, 'default pod')} (by ${plain.key}), or ${knative} as a Knative Service's, with sidecars`;
      return plain.key ? [{ text, knative }] : [];
    });
    const message = `the quota fits, in ${[...new Set(pools.map(({ text }) => text))].join('; in ')}`;
    if (pools.length === 0) return notApplicable('the guardrails have no quota');
    return pools.every(({ knative }) => knative > 0)
      ? pass(message)
      : warn(
          message,
          'Raise guardrails.quota, or lower guardrails.defaults or ingress.istio.proxy.resources.',
        );
  },
};

function guardedNamespaces({ settings }: PreflightContext): readonly string[] {
  if (settings.guardrails) return settings.guardrails.namespaces;
  throw new NotApplicable('the configuration has no guardrails');
}

function clusterQuota({ objects }: PreflightContext): Manifest | undefined {
  return objects.find(({ kind }) => kind === 'ClusterResourceQuota');
}

function rulesOf(context: PreflightContext, namespace: string): Rules {
  const objects = context.objects.filter(({ metadata }) => metadata.namespace === namespace);
  const ranges = ofKind(objects, 'LimitRange').flatMap(({ spec }) => spec?.limits ?? []);
  const hard =
    ofKind(objects, 'ResourceQuota')[0]?.spec?.hard ??
    valueAt(clusterQuota(context), ['spec', 'quota', 'hard']);
  return { range: ranges.find(({ type }) => type === 'Container'), hard: (hard ?? {}) as Rules['hard'] };
}

/** The containers that Knative and Istio add to a Service's own. */
function knativeSidecars(context: PreflightContext, namespace: string): Container[] {
  const settings = finishedConfig(context, 'config-deployment');
  const side = (suffix: string): Record<string, string> =>
    Object.fromEntries(
      ['cpu', 'memory', 'ephemeral-storage'].flatMap((resource) => {
        const amount = settings[`queue-sidecar-${resource}-${suffix}`];
        return amount ? [[resource, amount]] : [];
      }),
    );
  const resources = { requests: { cpu: '25m', ...side('request') }, limits: side('limit') };
  const isInjected = injectedNamespaces(context).includes(namespace);
  return [{ name: 'queue-proxy', resources }, ...(isInjected ? [sidecarOf(context)] : [])];
}

async function rejectedIn(
  context: PreflightContext,
  namespace: string,
): Promise<{ name: string; why: string }[]> {
  const { snapshot } = context;
  if (!(await snapshot.mayHave(namespace))) return [];
  const hasKnative = await snapshot.serves('serving.knative.dev');
  const kinds = hasKnative ? [...WORKLOAD_KINDS, 'Service.knative' as const] : WORKLOAD_KINDS;
  const objects = (await Promise.all(kinds.map((kind) => snapshot.within(namespace, kind)))).flat();
  const rules = rulesOf(context, namespace);

  // What a controller made is named through its owner.
  const rejected = objects
    .filter((object) => !object.metadata.ownerReferences?.length && !isFinished(object))
    .flatMap((object) => {
      const added = object.kind === 'Service' ? knativeSidecars(context, namespace) : [];
      const refusals = refusalsOf([...(podSpecOf(object)?.containers ?? []), ...added], rules);
      const inits = (podSpecOf(object)?.initContainers ?? []).flatMap((init) => refusalsOf([init], rules));
      return [...refusals, ...inits].map((why) => ({ name: nameOf(object), why }));
    });
  const running = ofKind(objects, 'Pod').filter(isLive);
  const total = usageOf(
    running.flatMap(({ spec }) => spec?.containers ?? []),
    rules,
  );
  const overall = excessOf(total, rules).map((excess) => ({
    name: `everything in ${namespace}`,
    why: `today's pods need ${excess}`,
  }));
  return [...rejected, ...overall];
}

function isFinished(object: Manifest): boolean {
  return object.kind === 'Pod'
    ? !isLive(object as Typed<'Pod'>)
    : valueAt(object, ['status', 'completionTime']) !== undefined;
}

function podSpecOf({ kind, spec }: Manifest): PodSpec | undefined {
  const holder = kind === 'CronJob' ? valueAt(spec, ['jobTemplate', 'spec']) : spec;
  const pod = (kind === 'Pod' ? spec : valueAt(holder, ['template', 'spec'])) as PodSpec | undefined;
  // A Knative Service may leave its container unnamed.
  return (
    pod && {
      ...pod,
      containers: pod.containers.map((one) => ({ ...one, name: one.name || 'user-container' })),
    }
  );
}
