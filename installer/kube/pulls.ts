import { redact } from '../../core/disclosure/redact.js';
import { allContainers } from '../../core/manifest.js';
import { printable } from '../../core/text.js';
import { ANY_FAILURE, ignoring } from './api-error.js';
import type { Cluster } from './cluster.js';
import { statusesOf, type Pod } from './pods.js';

/** A pod that waits for an image is in this phase, also while its other containers run. */
export const PENDING = 'status.phase=Pending';

const PULL_FAILURE =
  /^(ErrImagePull|ImagePullBackOff|InvalidImageName|ErrImageNeverPull|RegistryUnavailable|SignatureValidationFailed)$/;

/** The first that matches holds. Only a `passing` fault is temporary. */
const FAULTS = [
  [
    'passing',
    /too ?many ?requests|\b(429|50[0234]) [A-Z]|timeout|deadline exceeded|connection re(fused|set)|\bEOF\b|unreachable|no route/i,
  ],
  ['trust', /x509|certificate|HTTP response to HTTPS|signature/i],
  ['login', /unauthorized|authenticat|authoriz|denied|forbidden|no basic auth/i],
  [
    'missing',
    /not ?found|(manifest|name)[ _]unknown|no match(ing manifest)? for|no image found|not present/i,
  ],
  ['name', /no such host|invalid reference|parse image/i],
] as const;

export type PullFault = (typeof FAULTS)[number][0];

export interface FailedPull {
  readonly pod: Pod;
  readonly container: string;
  readonly image: string;
  /** The runtime's words, without the image's name. */
  readonly cause: string;
  readonly fault: PullFault;
}

/** What the kubelet, containerd and CRI-O put before the cause. */
const WRAPPING =
  /(Back-off pulling image|Failed to pull (and unpack )?image|failed to resolve (reference|image))( "[^"]*")?(: |$)|ErrImagePull: |rpc error: code = \w+ desc = |initializing source \S+ |reading manifest \S+ in \S+ /gi;

/** The cause in a runtime's message, worded alike for every image that has it. Empty when the message gives none. */
export function pullCauseOf(message: string): string {
  return redact(printable(message))
    .replace(WRAPPING, '')
    .replace(/^\S+\/\S+: /, '')
    .replace(/(https?:\/\/[^\s/"]+)\/[^\s"]*[^\s":]/g, '$1');
}

export function pullFaultOf(cause: string): PullFault {
  // Names of hosts and images may hold any word.
  const words = cause.replace(/"[^"]*"|\S+\.[a-z]\S*/g, '');
  return FAULTS.find(([, pattern]) => pattern.test(words))?.[0] ?? 'passing';
}

export function waitsForImage(pod: Pod): boolean {
  return statusesOf(pod).some(({ state }) => PULL_FAILURE.test(state?.waiting?.reason ?? ''));
}

/** The images that these pods cannot pull, and why. */
export async function failedPulls(cluster: Cluster, pods: readonly Pod[]): Promise<FailedPull[]> {
  const found = pods
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .flatMap((pod) =>
      statusesOf(pod).flatMap(({ name: container, image: reported, state }) => {
        const { reason = '', message = '' } = state?.waiting ?? {};
        if (!PULL_FAILURE.test(reason)) return [];
        const image = allContainers(pod.spec).find(({ name }) => name === container)?.image ?? reported;
        return [{ pod, container, image, reason, said: pullCauseOf(message) }];
      }),
    );
  // While an older kubelet backs off, only its event has the registry's answer.
  const silent = new Set(found.filter(({ said }) => !said).map(({ pod }) => pod.metadata.namespace));
  const query = { namespace: silent.size === 1 ? [...silent][0] : undefined, fieldSelector: 'reason=Failed' };
  const events = silent.size > 0 ? await ignoring(ANY_FAILURE, cluster.list('Event', query)) : [];
  return found.map(({ reason, said, ...pull }) => {
    const event = events?.findLast(
      ({ involvedObject, message }) =>
        involvedObject.uid === pull.pod.metadata.uid &&
        message?.startsWith(`Failed to pull image "${pull.image}"`),
    );
    const cause = said || pullCauseOf(event?.message ?? '') || reason;
    return { ...pull, cause, fault: pullFaultOf(cause) };
  });
}
