import { randomUUID } from 'node:crypto';
import type { ContainerStatus, LimitRangeItem, ResourceRequirements } from 'kubernetes-types/core/v1.js';
import type { Typed } from '../../../../core/manifest.js';
import { MANAGER } from '../../../../core/markers.js';
import { formatQuantity, parseQuantity } from '../../../../core/quantity.js';
import { RESTRICTED_CONTEXT } from '../../../kube/pods.js';
import type { Place } from './places.js';

/** On each proof's Job and pod, with the Job's name. The pod has no label that a Service would select. */
export const PROOF_LABEL = 'cdk8s-knative/image-proof';

/** No image has it, so nothing of an image ever runs: a container that fails to start has been pulled. */
const NO_PROGRAM = '/nonexistent/image-proof';
const SECONDS_KEPT = 60;

/** Enough for the runtime to set a container up. A quota may demand a figure for each. */
const LIMITS = { cpu: '100m', memory: '32Mi', 'ephemeral-storage': '16Mi' };

/** The reasons for waiting that the kubelet gives only once it has the image. */
const AFTER_PULL = /^(CreateContainer(Config)?Error|RunContainerError|CrashLoopBackOff|Pre\w+HookError)$/;

/** A Job, because the cluster removes one by itself when we are killed. It ends after `seconds`. */
export function proofJob(place: Place, ranges: readonly LimitRangeItem[], seconds: number): Typed<'Job'> {
  const name = `${MANAGER}-image-proof-${randomUUID().slice(0, 8)}`;
  const labels = { [PROOF_LABEL]: name };
  const containers = place.pulls.map((pull, index) => ({
    ...pull,
    name: `image-${index}`,
    command: [NO_PROGRAM],
    resources: resourcesWithin(ranges, place.pulls.length),
    // No user id, which OpenShift assigns. An image that runs as root is refused only after its pull.
    securityContext: { ...RESTRICTED_CONTEXT, readOnlyRootFilesystem: true },
  }));
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name, namespace: place.namespace, labels },
    spec: {
      backoffLimit: 0,
      activeDeadlineSeconds: seconds,
      ttlSecondsAfterFinished: SECONDS_KEPT,
      template: {
        metadata: {
          labels: { ...labels, 'sidecar.istio.io/inject': 'false', 'istio.io/dataplane-mode': 'none' },
          annotations: { 'sidecar.istio.io/inject': 'false', 'linkerd.io/inject': 'disabled' },
        },
        spec: {
          ...place.pod,
          containers,
          restartPolicy: 'Never',
          automountServiceAccountToken: false,
          enableServiceLinks: false,
          terminationGracePeriodSeconds: 0,
        },
      },
    },
  };
}

/** The least that a namespace's LimitRanges allow. With no request, the pod fits on a full node. */
function resourcesWithin(ranges: readonly LimitRangeItem[], containers: number): ResourceRequirements {
  const amounts = Object.entries(LIMITS).map(([resource, usual]) => {
    const bounds = (side: 'min' | 'max' | 'maxLimitRequestRatio'): number[] =>
      ranges.flatMap((range) => {
        const bound = range[side]?.[resource];
        const sharers = range.type === 'Pod' && side === 'max' ? containers : 1;
        return bound === undefined ? [] : parseQuantity(bound) / sharers;
      });
    const least = Math.max(0, ...bounds('min'));
    const limit = Math.max(least, Math.min(parseQuantity(usual), ...bounds('max')));
    return { resource, limit, request: bounds('maxLimitRequestRatio').length > 0 ? limit : least };
  });
  const side = (name: 'limit' | 'request'): Record<string, string> =>
    Object.fromEntries(amounts.map((each) => [each.resource, formatQuantity(each.resource, each[name])]));
  return { requests: side('request'), limits: side('limit') };
}

export function isPulled({ imageID, state }: ContainerStatus): boolean {
  // A container that is killed before it exists is `terminated` too.
  const existed = Boolean(imageID || state?.running || state?.terminated?.containerID);
  return existed || AFTER_PULL.test(state?.waiting?.reason ?? '');
}
