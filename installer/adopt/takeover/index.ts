import { keyOf } from '../../../core/manifest.js';
import { isShared } from '../../../core/markers.js';
import type { Installation } from '../../../core/settings.js';
import { ANY_FAILURE, ignoring } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import type { InstalledObjects } from '../../knative/installed.js';
import type { AdoptionSource } from '../../knative/installers.js';
import { planHelmTakeover, readReleases } from './helm.js';
import { planOperatorTakeover, readOperator } from './operator.js';
import type { Takeover } from './steps.js';

/** Writes nothing. Unless it `isRequested`, the plan is only shown, and so is left out where it cannot be read. */
export function planTakeover(
  cluster: Cluster,
  source: AdoptionSource,
  { objects }: Installation,
  installed: InstalledObjects,
  isRequested: boolean,
): Promise<Takeover | undefined> {
  const wanted = objects.filter((object) => !isShared(object));
  const claim = { wanted, live: wanted.flatMap((object) => installed.live.get(keyOf(object)) ?? []) };
  const planning =
    source === 'helm'
      ? readReleases(cluster, claim).then((releases) => planHelmTakeover(claim, releases))
      : readOperator(cluster).then((operator) => planOperatorTakeover(claim, operator));
  return isRequested ? planning : ignoring(ANY_FAILURE, planning);
}
