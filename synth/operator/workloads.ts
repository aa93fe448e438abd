import { isEmpty } from '../../core/field-path.js';
import type { KeyPath } from '../../core/problem.js';
import { EVENTING } from '../../releases/third-parties/eventing.js';
import type { CommonSpec, WorkloadOverride } from './api.js';
import type { Target } from './targets.js';
import { podPatch, type Translation } from './translation.js';

interface Override {
  readonly fields: WorkloadOverride;
  readonly path: KeyPath;
}

/** `high-availability`, `resources`, `deployments` and `workloads`, in the Operator's order. */
export function translateWorkloads(spec: CommonSpec, targets: readonly Target[], out: Translation): void {
  const overrides = (['deployments', 'workloads'] as const).flatMap((list) =>
    (spec[list] ?? []).map((fields, index): Override => ({ fields, path: [list, index] })),
  );
  for (const { fields, path } of overrides) {
    if (!targets.some(({ name }) => name === fields.name))
      out.note(path, `this install has no workload named ${fields.name}`);
  }
  for (const [index, { container }] of (spec.resources ?? []).entries()) {
    if (!targets.some((target) => target.container === container))
      out.note(['resources', index], `this install has no container named ${container}`);
  }
  for (const target of targets) {
    const own = overrides.filter(({ fields }) => fields.name === target.name);
    const replicas = own.findLast(({ fields }) => fields.replicas !== undefined)?.fields.replicas;
    const isDeployment = target.object.kind === 'Deployment';
    // Its own controller scales it.
    const isControlled = EVENTING.controlledWorkloads.some(({ name }) => name === target.name);
    const floor = isDeployment && !isControlled ? spec['high-availability']?.replicas : undefined;
    setReplicas(target, replicas ?? floor, out);
    if (isDeployment && own.every(({ fields }) => isEmpty(fields.resources)))
      setResources(
        target,
        spec.resources?.find(({ container }) => container === target.container),
        out,
      );
    for (const override of own) {
      translatePod(target, override.fields, out);
      translateContainer(target, override, out);
    }
  }
}

/** Not as `highAvailability`, which also spreads the pods and so would restart them. */
function setReplicas({ key, autoscaling }: Target, replicas: number | undefined, out: Translation): void {
  if (replicas === undefined) return;
  if (!autoscaling) out.set(['workloads', key], { replicas });
  else if (replicas > autoscaling.min) {
    const max = autoscaling.max + replicas - autoscaling.min;
    out.set(['workloads', key], { autoscaling: { min: replicas, max } });
  }
}

function setResources(
  { key }: Target,
  given: { requests?: object; limits?: object } | undefined,
  out: Translation,
): void {
  out.set(['workloads', key, 'resources'], { requests: given?.requests, limits: given?.limits });
}

function translatePod(target: Target, fields: WorkloadOverride, out: Translation): void {
  const { labels, annotations, nodeSelector, tolerations, hostNetwork, affinity } = fields;
  const { topologySpreadConstraints } = fields;
  const path = ['workloads', target.key];
  out.set(path, { labels, annotations, tolerations, hostNetwork });
  out.replace([...path, 'nodeSelector'], nodeSelector);
  out.replace([...path, 'affinity'], affinity);
  // The Operator replaces the whole affinity, and our key only the kinds that it names.
  if (affinity && !affinity.podAntiAffinity && target.hasAntiAffinity)
    out.patch(target.object, podPatch({ affinity: { podAntiAffinity: null } }));
  // Our key would fill in a missing selector.
  if (topologySpreadConstraints?.some(({ labelSelector }) => !labelSelector))
    out.patch(target.object, podPatch({ topologySpreadConstraints }));
  else out.set(path, { topologySpreadConstraints });
}

function translateContainer(target: Target, { fields, path }: Override, out: Translation): void {
  /** The Operator takes the first entry for a container, and ignores the others. */
  function entryOf<Entry extends { container: string }>(
    list: string,
    entries: Entry[] = [],
  ): Entry | undefined {
    const found = entries.find(({ container }) => container === target.container);
    for (const [index, entry] of entries.entries()) {
      if (entry !== found)
        out.note([...path, list, index], `the Operator uses only the first entry for ${target.container}`);
    }
    return found;
  }
  setResources(target, entryOf('resources', fields.resources), out);
  for (const { name, value = '', valueFrom } of entryOf('env', fields.env)?.envVars ?? [])
    out.replace(['workloads', target.key, 'env', name], valueFrom ?? value);

  for (const kind of ['readiness', 'liveness'] as const) {
    const entry = entryOf(`${kind}Probes`, fields[`${kind}Probes`]);
    if (!entry) continue;
    const { container: name, terminationGracePeriodSeconds, ...numbers } = entry;
    // To the Operator a zero is no value, and an entry with no value removes the probe.
    const timing = Object.fromEntries(Object.entries(numbers).filter(([, value]) => value));
    const patch = (probe: object | null): void =>
      out.patch(target.object, podPatch({ containers: [{ name, [`${kind}Probe`]: probe }] }));
    out.set(['workloads', target.key, 'probes', kind], timing);
    if (terminationGracePeriodSeconds !== undefined) patch({ terminationGracePeriodSeconds });
    else if (isEmpty(timing)) patch(null);
  }
}
