import pMap from 'p-map';
import { nameOf, type Manifest } from '../../core/manifest.js';
import { REVISION_LABEL } from '../../core/markers.js';
import { printable } from '../../core/text.js';
import {
  causesOf,
  troubledServices,
  troublesByStatus,
  type Trouble,
} from '../checks/doctor/service-trouble.js';
import { NotReady, type Session } from '../engine/session.js';
import { isKnativeService } from '../knative/discover.js';
import { awaitedAmong, waitForApps, type AppliedApp } from '../knative/stages/apps.js';
import { ANY_FAILURE, ignoring } from '../kube/api-error.js';
import type { Cluster } from '../kube/cluster.js';
import { isLive, type Pod } from '../kube/pods.js';
import { isReady, type CustomObject } from '../kube/resources.js';
import { Snapshot } from '../kube/snapshot.js';

/** No container fails sooner, and many waits are over by then. */
const FIRST_FAILURE_MS = 2000;

/** Waits for a user's objects. A Service's conditions seldom say why it fails, so its Revision and its pods are asked. */
export async function waitForAppsOrExplain(
  session: Session,
  objects: readonly Manifest[],
  ignored?: readonly string[],
): Promise<AppliedApp[]> {
  try {
    return await waitForApps(session, objects, ignored, tellingCauses(session));
  } catch (error) {
    if (!(error instanceof NotReady)) throw error;
    const troubles =
      (await ignoring(ANY_FAILURE, troublesOf(session.cluster, awaitedAmong(objects, ignored)))) ?? [];
    const remedies = [
      ...troubles.flatMap(({ explanation }) => explanation?.remedy ?? []),
      ...(error.circumstances.remedies ?? []),
    ];
    throw new NotReady(error.title, [...troubles.map(describe), ...error.problems], error.timeout, {
      ...error.circumstances,
      remedies: [...new Set(remedies)],
    });
  }
}

/** A crash may pass, so the wait goes on, but its cause is told at once. */
function tellingCauses({
  progress,
}: Session): (live: readonly Manifest[], watched: Cluster) => Promise<void> {
  const began = performance.now();
  const told = new Set<string>();
  return async (live, watched) => {
    if (performance.now() - began < FIRST_FAILURE_MS) return;
    const services = unreadyServices(live).filter((service) => !told.has(nameOf(service)));
    for (const trouble of await troublesByStatus(services, await podsOf(watched, services))) {
      if (!trouble.explanation?.isCertain) continue;
      told.add(nameOf(trouble.service));
      progress.warn(describe(trouble));
    }
  };
}

async function troublesOf(cluster: Cluster, objects: readonly Manifest[]): Promise<Trouble[]> {
  const services = unreadyServices([
    ...(await cluster.getMostlyLabelled(objects.filter(isKnativeService))).values(),
  ]);
  return troubledServices(new Snapshot(cluster), services, await podsOf(cluster, services));
}

function unreadyServices(live: readonly Manifest[]): CustomObject[] {
  return (live.filter(isKnativeService) as CustomObject[]).filter((service) => !isReady(service));
}

async function podsOf(cluster: Cluster, services: readonly Manifest[]): Promise<Pod[]> {
  const lists = await pMap(
    new Set(services.map(({ metadata }) => metadata.namespace)),
    (namespace) => ignoring(ANY_FAILURE, cluster.list('Pod', { namespace, labelSelector: REVISION_LABEL })),
    { concurrency: 16 },
  );
  return lists.flatMap((pods) => pods?.filter(isLive) ?? []);
}

function describe(trouble: Trouble): string {
  return `${nameOf(trouble.service)}: ${causesOf(trouble).map(printable).join('\n  ')}`;
}
