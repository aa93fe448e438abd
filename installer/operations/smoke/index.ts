import { Refused } from '../../../core/errors.js';
import type { WaitOptions } from '../../../core/progress.js';
import type { Cluster } from '../../kube/cluster.js';
import { named } from '../../kube/resources.js';
import { Deadline } from '../../kube/retry.js';
import { Snapshot } from '../../kube/snapshot.js';
import { findKnative } from '../../knative/discover.js';
import { storedInventory } from '../../knative/inventory.js';
import { call, type Call, type CallOptions } from './call.js';
import { canSendEvent, eventObjects, sendEvent, type SmokeEvent } from './event.js';
import type { SmokeContext } from './route.js';
import {
  create,
  remove,
  smokeService,
  untilNoPod,
  untilReady,
  type ServiceOptions,
  type SmokeService,
} from './service.js';

export interface SmokeRunOptions extends ServiceOptions, CallOptions, WaitOptions {
  /** Asked before the Service is created. */
  readonly confirm?: (action: string) => Promise<void>;
  /** Runs after a failure, while the Service and its pods are still there to be looked at. */
  readonly onFailure?: () => Promise<void>;
}

/** A public JSON format. */
export interface SmokeResult extends Call {
  /** `namespace/name`. */
  readonly service: string;
  readonly image: string;
  readonly url: string;
  readonly scaledToZero: boolean;
  /** With Eventing: the event that reached the Service. */
  readonly event?: SmokeEvent;
}

/** Deploys a Knative Service, calls it through the gateway, and removes it whatever happens. */
export async function smoke(cluster: Cluster, options: SmokeRunOptions): Promise<SmokeResult> {
  const context = await readContext(cluster, options);
  const service = smokeService({ ...options, settings: context.settings });
  const title = `${service.namespace}/${service.name}`;
  const sendsEvent = await canSendEvent(service, context);
  await options.confirm?.(
    `Deploy, call and remove the Knative Service ${title}${sendsEvent ? ', with a Broker and a Trigger' : ''}`,
  );

  // Ctrl-C stops neither of these two: a creation cut short might land after the removal.
  const steady = cluster.with({ signal: undefined });
  let refusal: Error | undefined;
  try {
    refusal = await create(steady, service);
    if (refusal) throw refusal;
    const deadline = new Deadline(options.timeout);
    const result = await exercise(service, options, context, deadline);
    const event = sendsEvent ? await sendEvent(service, result.scaledToZero, context, deadline) : undefined;
    return { service: title, image: service.image, ...result, ...(event && { event }) };
  } catch (error) {
    cluster.options.signal?.throwIfAborted();
    if (error instanceof Refused) await options.onFailure?.();
    throw error;
  } finally {
    if (!refusal)
      await options.progress.step(`Remove ${title}`, () =>
        remove(steady, service, sendsEvent ? eventObjects(service) : []),
      );
  }
}

async function readContext(cluster: Cluster, options: SmokeRunOptions): Promise<SmokeContext> {
  const snapshot = new Snapshot(cluster);
  const [knative, settings] = await Promise.all([
    findKnative(snapshot),
    options.settings ?? storedInventory(snapshot).then((inventory) => inventory?.plan),
  ]);
  if (!knative) {
    throw new Refused(
      'Knative Serving is not installed in this cluster',
      'Install it with `cdk8s-knative apply`.',
    );
  }
  const autoscaler = named(await snapshot.within(knative.namespace, 'ConfigMap'), 'config-autoscaler');
  const canScaleToZero = !/^(false|f|0)$/i.test(autoscaler?.data?.['enable-scale-to-zero'] ?? '');
  if (options.scaleToZero && !canScaleToZero) {
    throw new Refused(
      'enable-scale-to-zero is false in config-autoscaler',
      'Run smoke without --scale-to-zero.',
    );
  }
  return { snapshot, knative, settings, canScaleToZero, progress: options.progress };
}

async function exercise(
  service: SmokeService,
  options: SmokeRunOptions,
  context: SmokeContext,
  deadline: Deadline,
): Promise<Omit<SmokeResult, 'service' | 'image'>> {
  const { progress, scaleToZero = false } = options;
  const { cluster } = context.snapshot;
  const url = await progress.step(`Wait until ${service.image} is Ready`, (detail) =>
    untilReady(cluster, service, deadline, detail),
  );
  const request = (): Promise<Call> => call(url, options, context, deadline);
  let answer = await progress.step(`Call ${url.origin}`, request);
  if (scaleToZero) {
    await progress.step('Wait until it has scaled to zero', () => untilNoPod(cluster, service, deadline));
    answer = await progress.step('Call it again, from zero', request);
  }
  return { url: url.origin, ...answer, scaledToZero: scaleToZero };
}
