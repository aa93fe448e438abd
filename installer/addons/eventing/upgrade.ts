import { redact } from '../../../core/disclosure/redact.js';
import { nameOf } from '../../../core/manifest.js';
import type { Installation } from '../../../core/settings.js';
import { printable, qualified } from '../../../core/text.js';
import { Session } from '../../engine/session.js';
import type { Cluster } from '../../kube/cluster.js';
import { conditionOf, isReady, type CustomObject } from '../../kube/resources.js';
import { listUsersObjects } from './objects.js';

async function usersObjects(cluster: Cluster, { settings }: Installation): Promise<CustomObject[]> {
  return settings.eventing ? listUsersObjects(cluster) : [];
}

/** The names of users' objects that are Ready before a step, where the step has Eventing. */
export async function readyEventingObjects(session: Session, step: Installation): Promise<string[]> {
  const objects = await session.withRetry("reading users' objects", (cluster) => usersObjects(cluster, step));
  return objects.filter(isReady).map(nameOf);
}

export async function waitForEventingObjects(
  session: Session,
  step: Installation,
  awaited: ReadonlySet<string>,
  ignored: readonly string[] = [],
): Promise<void> {
  if (awaited.size === 0) return;
  await session.waitUntil('Waiting for the other objects that were Ready', async (cluster) =>
    (await usersObjects(cluster, step))
      .filter(
        (object) => awaited.has(nameOf(object)) && !ignored.includes(qualified(object)) && !isReady(object),
      )
      .map((object) => {
        const { message, reason = 'not Ready' } = conditionOf(object, 'Ready') ?? {};
        return `${nameOf(object)}: ${printable(redact(message ?? reason, [object]))}`;
      }),
  );
}
