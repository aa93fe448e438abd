import type { Container, Probe } from 'kubernetes-types/core/v1.js';
import type { ProbeConfig, WorkloadConfig } from '../../../config/types.js';
import { isKind, type BuiltInKind, type Typed } from '../../../core/manifest.js';
import { asWritten } from './defaults.js';
import { omitIfDefault, type Draft, type Pair } from './draft.js';

const PROBE_TIMINGS = [
  'initialDelaySeconds',
  'periodSeconds',
  'timeoutSeconds',
  'failureThreshold',
  'successThreshold',
] as const;

export async function describeWorkloads(draft: Draft): Promise<void> {
  const workloads = pairsOf(draft, 'Deployment').map((pair): [string, WorkloadConfig] => [
    pair.live.metadata.name,
    {
      ...scaleOf(pair, draft),
      ...containerOf(pair),
      ...podOf(pair),
      disruptionBudget: budgetOf(pair, draft),
    },
  ]);
  await draft.add({ workloads: Object.fromEntries(workloads) });
}

export function autoscalerOf(
  { live }: Pair,
  draft: Draft,
): Pair<Typed<'HorizontalPodAutoscaler'>> | undefined {
  return pairsOf(draft, 'HorizontalPodAutoscaler').find(
    (pair) => pair.live.spec?.scaleTargetRef.name === live.metadata.name,
  );
}

function pairsOf<Kind extends BuiltInKind>(draft: Draft, kind: Kind): Pair<Typed<Kind>>[] {
  return draft.pairs
    .filter(({ live }) => isKind(live, kind))
    .map(
      ({ modelled, live }) =>
        ({ modelled, live: { ...live, spec: asWritten(live.spec, modelled.spec) } }) as Pair<Typed<Kind>>,
    );
}

function scaleOf(pair: Pair<Typed<'Deployment'>>, draft: Draft): WorkloadConfig {
  const autoscaler = autoscalerOf(pair, draft);
  if (!autoscaler) return { replicas: omitIfDefault(pair.modelled.spec?.replicas, pair.live.spec?.replicas) };
  const [modelled, live] = [autoscaler.modelled.spec, autoscaler.live.spec];
  return {
    autoscaling: {
      min: omitIfDefault(modelled?.minReplicas, live?.minReplicas),
      max: omitIfDefault(modelled?.maxReplicas, live?.maxReplicas),
    },
  };
}

function budgetOf({ live: deployment }: Pair, draft: Draft): WorkloadConfig['disruptionBudget'] {
  const budget = pairsOf(draft, 'PodDisruptionBudget').find(
    ({ live }) => live.metadata.name === `${deployment.metadata.name}-pdb`,
  );
  const limits = ({ spec }: Typed<'PodDisruptionBudget'>): WorkloadConfig['disruptionBudget'] => ({
    minAvailable: spec?.minAvailable,
    maxUnavailable: spec?.maxUnavailable,
  });
  return budget && omitIfDefault(limits(budget.modelled), limits(budget.live));
}

function containerOf(pair: Pair<Typed<'Deployment'>>): WorkloadConfig {
  const modelled = pair.modelled.spec?.template.spec?.containers[0];
  const live = pair.live.spec?.template.spec?.containers.find(({ name }) => name === modelled?.name);
  if (!modelled || !live) return {};
  const variables = (container: Container): Record<string, string> =>
    Object.fromEntries(
      (container.env ?? []).flatMap(({ name, value }) => (value === undefined ? [] : [[name, value]])),
    );
  return {
    resources: {
      requests: changed(modelled.resources?.requests, live.resources?.requests),
      limits: changed(modelled.resources?.limits, live.resources?.limits),
    },
    env: changed(variables(modelled), variables(live)),
    probes: {
      liveness: timingsOf(modelled.livenessProbe, live.livenessProbe),
      readiness: timingsOf(modelled.readinessProbe, live.readinessProbe),
      startup: timingsOf(modelled.startupProbe, live.startupProbe),
    },
  };
}

function timingsOf(modelled: Probe | undefined, live: Probe | undefined): ProbeConfig {
  return Object.fromEntries(PROBE_TIMINGS.map((key) => [key, omitIfDefault(modelled?.[key], live?.[key])]));
}

function podOf(pair: Pair<Typed<'Deployment'>>): WorkloadConfig {
  const [modelled, live] = [pair.modelled.spec, pair.live.spec];
  const [usual, pod] = [modelled?.template.spec, live?.template.spec];
  return {
    rollout: changed(modelled?.strategy?.rollingUpdate, live?.strategy?.rollingUpdate),
    nodeSelector: changed(usual?.nodeSelector, pod?.nodeSelector),
    tolerations: omitIfDefault(usual?.tolerations, pod?.tolerations) as WorkloadConfig['tolerations'],
    affinity: changed(usual?.affinity, pod?.affinity) as WorkloadConfig['affinity'],
    priorityClassName: omitIfDefault(usual?.priorityClassName, pod?.priorityClassName),
    hostNetwork: omitIfDefault(usual?.hostNetwork, pod?.hostNetwork),
    labels: changed(modelled?.template.metadata?.labels, live?.template.metadata?.labels),
    annotations: changed(modelled?.template.metadata?.annotations, live?.template.metadata?.annotations),
  };
}

/** The entries of `live` that `modelled` does not have. */
function changed<Entries extends object>(modelled: Entries | undefined, live: Entries | undefined): Entries {
  const entries = Object.entries(live ?? {}).filter(
    ([key, value]) => omitIfDefault(modelled?.[key as keyof Entries], value) !== undefined,
  );
  return Object.fromEntries(entries) as Entries;
}
