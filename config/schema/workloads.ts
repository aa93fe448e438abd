import * as z from 'zod';
import { QUANTITY_PATTERN } from '../../core/quantity.js';
import {
  annotations,
  anyMap,
  countOrPercent,
  dnsLabel,
  dnsName,
  key,
  labels,
  required,
  resources,
  section,
  surge,
  text,
  wholeNumber,
} from './values.js';

const RELEASE = "the release's";

const probe = section('ProbeConfig', {
  initialDelaySeconds: key(wholeNumber(0), 'The wait before the first probe.', RELEASE),
  periodSeconds: key(wholeNumber(1), 'The time between probes.', RELEASE),
  timeoutSeconds: key(wholeNumber(1), 'How long one probe may take.', RELEASE),
  failureThreshold: key(wholeNumber(1), 'How many failures in a row count as failed.', RELEASE),
  successThreshold: key(
    wholeNumber(1),
    'How many successes in a row count as recovered. Readiness only.',
    RELEASE,
  ),
});

const toleration = section('TolerationConfig', {
  key: key(z.string(), "The taint's key.", 'every key'),
  operator: key(z.enum(['Equal', 'Exists']), 'How the value is compared.', 'Equal'),
  value: key(z.string(), "The taint's value."),
  effect: key(z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']), "The taint's effect.", 'every effect'),
  tolerationSeconds: key(wholeNumber(0), 'How long a `NoExecute` taint is tolerated.', 'for ever'),
});

const affinity = section('AffinityConfig', {
  nodeAffinity: key(anyMap, 'As in a pod.', RELEASE),
  podAffinity: key(anyMap, 'As in a pod.', RELEASE),
  podAntiAffinity: key(anyMap, 'As in a pod.', RELEASE),
});

const spreadConstraint = section('SpreadConstraintConfig', {
  topologyKey: required(z.string(), 'The node label whose values are the domains to spread over.'),
  maxSkew: key(wholeNumber(1), 'The largest difference in pods between two domains.', '1'),
  whenUnsatisfiable: key(
    z.enum(['DoNotSchedule', 'ScheduleAnyway']),
    'What to do with a pod that does not fit.',
    'DoNotSchedule',
  ),
  labelSelector: key(anyMap, 'The pods that are counted.', "the workload's own"),
  minDomains: key(wholeNumber(1), 'As in a pod.'),
  matchLabelKeys: key(z.array(z.string()), 'As in a pod.'),
  nodeAffinityPolicy: key(z.enum(['Honor', 'Ignore']), 'As in a pod.', 'Honor'),
  nodeTaintsPolicy: key(z.enum(['Honor', 'Ignore']), 'As in a pod.', 'Ignore'),
});

const keyReference = section('KeyReference', {
  name: required(dnsName, "The object's name, in the pod's namespace."),
  key: required(z.string().min(1, 'write one of its keys'), 'The key whose value is taken.'),
  optional: key(z.boolean(), 'Lets the pod start without it.', 'false'),
});

const envSource = section('EnvSourceConfig', {
  secretKeyRef: key(keyReference, 'A key of a Secret.'),
  configMapKeyRef: key(keyReference, 'A key of a ConfigMap.'),
  fieldRef: key(
    section('FieldReference', {
      fieldPath: required(
        z.string().min(1, 'write a path, such as spec.nodeName'),
        'Such as `spec.nodeName`.',
      ),
      apiVersion: key(z.enum(['v1']), 'The version that the path is written for.', 'v1'),
    }),
    'A field of the pod.',
  ),
  resourceFieldRef: key(
    section('ResourceFieldReference', {
      resource: required(
        text(/^(limits|requests)\.\S+$/, 'write a request or a limit, such as limits.memory'),
        'Such as `limits.memory`.',
      ),
      divisor: key(
        text(QUANTITY_PATTERN, 'write a unit, such as 1, 1m or 1Mi'),
        'The unit of the value.',
        '1',
      ),
      containerName: key(dnsLabel, 'The container that has it.', 'the same container'),
    }),
    'A request or a limit.',
  ),
});

const envValue = z.union(
  [z.string(), envSource],
  'write text, or one reference such as {secretKeyRef: {name: NAME, key: KEY}}',
);

export const workload = section('WorkloadConfig', {
  replicas: key(
    wholeNumber(0),
    "The number of pods. It becomes the HPA's minimum where an HPA owns the count.",
    RELEASE,
  ),
  autoscaling: key(
    section('AutoscalingConfig', {
      min: key(wholeNumber(1), 'The fewest pods.', RELEASE),
      max: key(wholeNumber(1), 'The most pods.', RELEASE),
    }),
    "The range of the workload's HPA.",
    RELEASE,
  ),
  resources: key(resources, "Merged into the main container's resources.", RELEASE),
  rollout: key(
    section('RolloutConfig', {
      maxSurge: key(surge, 'How many extra pods a rollout may start.', RELEASE),
      maxUnavailable: key(countOrPercent, 'How many pods a rollout may take down.', RELEASE),
    }),
    'The pace of a rolling update.',
    RELEASE,
  ),
  disruptionBudget: key(
    section('DisruptionBudgetConfig', {
      maxUnavailable: key(countOrPercent, 'How many pods a drain may take down.'),
      minAvailable: key(countOrPercent, 'How many pods a drain must leave.'),
    }),
    'The PodDisruptionBudget, with one of its two keys.',
    RELEASE,
  ),
  probes: key(
    section('ProbesConfig', {
      liveness: key(probe, 'Merged into the liveness probe.', RELEASE),
      readiness: key(probe, 'Merged into the readiness probe.', RELEASE),
      startup: key(
        probe,
        'Merged into the startup probe. A new one tests what the liveness probe does.',
        RELEASE,
      ),
    }),
    "The timing of the main container's probes.",
    RELEASE,
  ),
  env: key(
    z.record(text(/^[!-<>-~]+$/, 'write a variable name, such as GOMAXPROCS'), envValue),
    'Environment variables of the main container, by name: text, or one reference.',
  ),
  nodeSelector: key(labels, 'Labels that a node must have.'),
  tolerations: key(z.array(toleration), 'Taints that the pods tolerate.', RELEASE),
  affinity: key(affinity, "Each kind given replaces the release's.", RELEASE),
  topologySpreadConstraints: key(z.array(spreadConstraint), 'Replaces the spreading of `highAvailability`.'),
  priorityClassName: key(dnsName, 'The PriorityClass of the pods.', RELEASE),
  hostNetwork: key(
    z.boolean(),
    "Uses the node's network, with the DNS policy `ClusterFirstWithHostNet`.",
    'false',
  ),
  labels: key(labels, 'Added to the workload and its pods.'),
  annotations: key(annotations, 'Added to the workload and its pods.'),
});
