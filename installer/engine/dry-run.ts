import { orError } from '../../core/errors.js';
import { isKind, ofKind, type Manifest } from '../../core/manifest.js';
import { isCustomResource } from '../../core/markers.js';
import { ANY_FAILURE, ApiError, ignoring } from '../kube/api-error.js';
import type { Cluster } from '../kube/cluster.js';
import { applyObject, replaceObject } from '../kube/write.js';

/** What the API server makes of an object, or why it refuses it. */
export interface DryRun {
  readonly result?: Manifest;
  readonly rejection?: string;
  /** Why it could not be asked. */
  readonly unanswered?: string;
}

export const NO_RIGHT = 'you may not make a dry run';

const REJECTED = /is invalid|denied the request/;
// A webhook behind a firewall takes ten seconds.
const WEBHOOK_PATIENCE = { timeoutMs: 15_000 };

/** True for a field that the kind lacks, or one of another type. The API server finds those before it asks anyone. */
export function isMalformed(rejection: string): boolean {
  return /field not declared in schema|failed to create typed patch/.test(rejection);
}

/** A webhook may answer a dry run by trying a pod, which fails while one of `created` is its missing account. */
export function lacksNewAccount(rejection: string | undefined, created: readonly Manifest[]): boolean {
  const name = /error looking up service account [^/]+\/([^:]+):/.exec(rejection ?? '')?.[1];
  return ofKind(created, 'ServiceAccount').some(({ metadata }) => metadata.name === name);
}

export function passesWebhook(object: Manifest): boolean {
  return isKind(object, 'ConfigMap') || isCustomResource(object);
}

export async function dryRun(cluster: Cluster, object: Manifest): Promise<DryRun> {
  const limited = passesWebhook(object) ? cluster.with(WEBHOOK_PATIENCE) : cluster;
  const result = await orError(ApiError, applyObject(limited, object, { dryRun: true }));
  if (!(result instanceof ApiError)) return { result };
  if (REJECTED.test(result.detail) || isMalformed(result.detail)) return { rejection: result.detail };
  return {
    unanswered: / cannot (patch|create) resource /.test(result.detail) ? NO_RIGHT : 'a dry run got no answer',
  };
}

/** The dry run of a replacement, which unlike an apply keeps nothing of the live object but what the server assigned. */
export function withDefaults(
  cluster: Cluster,
  desired: Manifest,
  live: Manifest,
): Promise<Manifest | undefined> {
  const replace = async (): Promise<Manifest> => {
    // A controller may have written its status since it was read.
    const { resourceVersion } = ((await cluster.get(live)) ?? live).metadata;
    const object = { ...desired, metadata: { ...desired.metadata, resourceVersion } };
    return replaceObject(cluster.with(WEBHOOK_PATIENCE), object, { dryRun: true });
  };
  return ignoring(ANY_FAILURE, replace());
}
