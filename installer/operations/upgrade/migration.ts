import { Refused } from '../../../core/errors.js';
import { containersOf, ofKind, type Crd, type Manifest } from '../../../core/manifest.js';
import type { Installation } from '../../../core/settings.js';
import type { Session } from '../../engine/session.js';
import { runJobs } from '../../knative/stages/jobs.js';
import type { Cluster } from '../../kube/cluster.js';
import { deleteObjects } from '../../kube/write.js';

/** A version in which objects may still be stored, and which a release's CRD no longer has. */
export interface DroppedVersion {
  readonly crd: string;
  readonly stored: string;
  readonly release: string;
}

/** What the API server would refuse along the route, allowing for the migrations that the route itself runs. */
export async function droppedVersions(
  cluster: Cluster,
  steps: readonly Installation[],
): Promise<DroppedVersion[]> {
  const crdsOf = ({ objects }: Installation): Crd[] => ofKind(objects, 'CustomResourceDefinition');
  const live = await cluster.existing<Crd>(steps.flatMap(crdsOf));
  const stored = new Map(live.map(({ metadata, status }) => [metadata.name, status?.storedVersions ?? []]));
  const dropped: DroppedVersion[] = [];
  for (const step of steps) {
    for (const { metadata, spec } of crdsOf(step)) {
      const { name } = metadata;
      const isKept = (version: string): boolean => spec.versions.some((each) => each.name === version);
      const before = stored.get(name) ?? [];
      dropped.push(
        ...before
          .filter((each) => !isKept(each))
          .map((each) => ({ crd: name, stored: each, release: step.settings.version })),
      );
      stored.set(name, migrationOf(step.postInstall, name) ? [] : before.filter(isKept));
    }
  }
  return dropped;
}

/** The Job among `jobs` that rewrites a CRD's objects in its storage version. */
export function migrationOf(jobs: readonly Manifest[], crd: string): Manifest | undefined {
  return jobs.find((job) => containersOf(job).some(({ args }) => args?.includes(crd)));
}

/** Runs the installed release's own migration, and makes sure that it has cleared the way. */
export async function migrateFirst(
  session: Session,
  jobs: readonly Manifest[],
  steps: readonly Installation[],
): Promise<void> {
  if (jobs.length === 0) return;
  await runJobs(session, jobs);
  const [left] = await session.withRetry('reading the CRDs', async (cluster) => {
    await deleteObjects(cluster, jobs);
    return droppedVersions(cluster, steps);
  });
  if (left) throw mustMigrate(left);
}

export function mustMigrate({ crd, stored, release }: DroppedVersion): Refused {
  return new Refused(
    `${crd} lists ${stored} in status.storedVersions, and Knative ${release} drops that version`,
    `Migrate first: rewrite its objects (\`kubectl get ${crd} -A -o json | kubectl replace -f -\`), remove ${stored} from the CRD's status.storedVersions, and upgrade again.`,
  );
}
