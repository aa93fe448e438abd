import type { Manifest } from '../../../core/manifest.js';
import { ANY_FAILURE, ApiError, ignoring, isForbidden } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import { deniedAmong } from '../../kube/reviews.js';
import { neededToGrant } from './granting.js';
import { describeRights, type Right } from '../../kube/rights.js';

export type Job = 'diff' | 'doctor' | 'apply' | 'apps';

export const remedyForRights = (job: Job): string =>
  `Ask for the roles that \`cdk8s-knative rbac --for ${job}\` prints, or use a context that has them.`;

/** The rights that the user lacks: those without which the job stops, and the others. `objects` are what it writes. */
export async function missingRights(
  cluster: Cluster,
  rights: readonly Right[],
  objects: readonly Manifest[] = [],
): Promise<{ needed: Right[]; others: Right[] }> {
  const denied = await deniedAmong(cluster, rights);
  const toGrant = await neededToGrant(cluster, denied, objects);
  return {
    needed: [...denied.filter(({ isOptional }) => !isOptional), ...toGrant],
    others: denied.filter(({ isOptional, verb }) => isOptional && verb !== 'escalate' && verb !== 'bind'),
  };
}

/** Throws `error`. In place of one missing right, it names all of `rights` that are missing. */
export async function withAllMissingRights(
  error: unknown,
  cluster: Cluster,
  job: Job,
  rights: readonly Right[],
): Promise<never> {
  if (!(error instanceof ApiError) || !isForbidden(error)) throw error;
  const { needed = [] } = (await ignoring(ANY_FAILURE, missingRights(cluster, rights))) ?? {};
  const message = [error.detail, ...describeRights(needed)].join('\n  ');
  throw new ApiError(error.action, { ...error.status, message }, [], remedyForRights(job));
}
