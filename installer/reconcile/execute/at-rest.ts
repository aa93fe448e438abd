import { MAGIC_DOMAIN } from '../../../core/settings.js';
import { silentProgress } from '../../../core/progress.js';
import type { Cluster } from '../../kube/cluster.js';
import { lockHolder } from '../../state/lock.js';
import type { ApplyPlan } from '../plan/types.js';
import { carryOut, type ApplyResult } from './index.js';
import { isIdle } from './record.js';

const PATIENCE_MS = 3000;

/**
 * The result of an apply that has nothing to write, passes every gate at the first look, and meets no other run.
 * That needs no lock. In any other case this gives nothing, and the apply under the lock waits or tells why not.
 */
export async function resultAtRest(cluster: Cluster, plan: ApplyPlan): Promise<ApplyResult | undefined> {
  // Even an idle plan writes a new sslip.io domain, if the gateway has moved since it was made.
  if (!isIdle(plan) || plan.installation.settings.domain === MAGIC_DOMAIN) return undefined;
  const impatience = new AbortController();
  const timer = setTimeout(() => impatience.abort(), PATIENCE_MS);
  const brief = cluster.until(impatience.signal);
  const [holder, result] = await Promise.allSettled([
    lockHolder(brief),
    carryOut(brief, plan, { timeout: 0, progress: silentProgress }),
  ]);
  clearTimeout(timer);
  const isFree = holder.status === 'fulfilled' && holder.value === undefined;
  return isFree && result.status === 'fulfilled' ? result.value : undefined;
}
