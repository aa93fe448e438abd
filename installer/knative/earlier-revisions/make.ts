import { redact } from '../../../core/disclosure/redact.js';
import { valueAt } from '../../../core/field-path.js';
import { nameOf, type Manifest } from '../../../core/manifest.js';
import type { NamedTemplate } from '../../../core/revisions.js';
import { printable } from '../../../core/text.js';
import type { Problem } from '../../engine/problems.js';
import type { Session } from '../../engine/session.js';
import { conditionOf, type CustomObject } from '../../kube/resources.js';
import { applyObject } from '../../kube/write.js';

export interface Share {
  readonly revisionName?: string;
  readonly percent?: number;
  readonly tag?: string;
}

export function sharesIn(service: Manifest | undefined, part: 'spec' | 'status'): Share[] {
  const shares = valueAt(service, [part, 'traffic']);
  return Array.isArray(shares) ? (shares as Share[]).filter(Boolean) : [];
}

export function withSpec(service: CustomObject, fields: object): Manifest {
  return { ...service, spec: { ...service.spec, ...fields } };
}

/**
 * Gives a Service each template in turn, which is the only way to have Knative make its Revision. Meanwhile its traffic
 * stays where it is: a share of "the latest" would follow each.
 */
export async function makeRevisions(
  session: Session,
  service: Manifest,
  templates: readonly NamedTemplate[],
): Promise<void> {
  const serving = sharesIn(await session.cluster.get(service), 'status').map(
    ({ revisionName, percent = 0, tag }) => ({ revisionName, latestRevision: false, percent, tag }),
  );
  const held = serving.length > 0 ? withSpec(service, { traffic: serving }) : service;
  const waitFor = (title: string, isDone: (status: CustomObject['status']) => boolean): Promise<void> =>
    session.waitUntil(title, async (cluster) => {
      const live = await cluster.get<CustomObject>(service);
      const isSeen = live !== undefined && live.status?.observedGeneration === live.metadata.generation;
      return isSeen && isDone(live.status) ? [] : [problemOf(service, isSeen ? live : undefined)];
    });

  for (const template of templates) {
    const { name } = template.metadata;
    await applyObject(session.cluster, withSpec(held, { template }));
    await waitFor(`Making the Revision ${name}`, (status) => status?.latestCreatedRevisionName === name);
  }
  if (held === service || sharesIn(service, 'spec').every(({ revisionName }) => revisionName)) return;
  await applyObject(session.cluster, held);
  await waitFor(
    `Waiting for the latest Revision of ${service.metadata.name}`,
    (status) =>
      status?.latestReadyRevisionName === status?.latestCreatedRevisionName &&
      templates.every(({ metadata }) => metadata.name !== status?.latestCreatedRevisionName),
  );
}

function problemOf(service: Manifest, live: CustomObject | undefined): Problem {
  const owner = nameOf(service);
  const { status, reason = 'not ready', message } = (live && conditionOf(live, 'ConfigurationsReady')) ?? {};
  if (status !== 'False') return `${owner}: its Revision is not ready yet`;
  const remedy = '`cdk8s-knative doctor` explains a Service that is not ready.';
  const cause = live && message ? redact(message, [live]) : reason;
  return { cause: printable(cause), subject: reason, owner, isLasting: true, remedy };
}
