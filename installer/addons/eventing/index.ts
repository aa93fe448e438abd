import { Refused } from '../../../core/errors.js';
import { keyOf, podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { projectsIn, type Installation, type ResolvedSettings } from '../../../core/settings.js';
import { KNATIVE_PROJECTS, type Project } from '../../../releases/third-parties/index.js';
import { minorDistance, minorOf } from '../../../releases/version.js';
import { prunedBy, type Removal } from '../../engine/types.js';
import { releaseOf } from '../../knative/discover.js';
import { isLeftOut } from '../../knative/plan/needed-parts.js';
import type { Survey } from '../../knative/plan/types.js';
import type { Installed } from '../../knative/release.js';
import { installedRelease } from '../../knative/plan/steps.js';
import { readOrReason } from '../../kube/served.js';
import type { AddOn, InstallLookups } from '../common/add-on.js';
import { trafficWouldStop } from '../../knative/traffic.js';
import { bypassDeadBindingWebhooks } from './bindings.js';
import { controllerOf } from './objects.js';

export const eventing: AddOn = {
  refusals: async (plan, lookups, { stopTraffic }) => {
    const { settings } = plan.installation;
    return [
      unsafeProjectStep(settings, plan, installedRelease(plan)),
      !stopTraffic && (await stopsTraffic(settings, plan.removals, lookups)),
    ];
  },
  jobs: projectJobs,
  stages: (plan) => ({ start: [{ gates: [(session) => bypassDeadBindingWebhooks(session, plan)] }] }),
};

/** Refuses to prune a project of Knative's, or its optional part, under objects that need it. */
async function stopsTraffic(
  settings: ResolvedSettings,
  removals: readonly Removal[],
  lookups: InstallLookups,
): Promise<Refused | undefined> {
  const pruned = prunedBy(removals);
  const going = new Set(pruned.map(keyOf));
  for (const project of KNATIVE_PROJECTS) {
    const { title, optionalPart: part } = project.knativeProject;
    const isWhole = !project.settingsIn(settings);
    const isStopped = pruned.some(
      (object) =>
        componentOf(object) === project.name &&
        podTemplateOf(object) &&
        (isWhole || isLeftOut(project, object, settings)),
    );
    if (!isStopped) continue;
    const what = isWhole ? title : `${title}'s ${part?.title}`;
    const remedy = `The configuration no longer has ${what}. Delete what uses it, or add --stop-traffic: those objects and their CRDs then stay, and work again once it is back.`;
    const found = await readOrReason(lookups.projectObjects(project));
    if (typeof found === 'string')
      return new Refused(`the users of ${what} cannot be listed (${found})`, remedy);
    const users = found.filter((object) => !going.has(keyOf(object)) && (isWhole || part?.serves(object)));
    // What a controller made counts only where its owner does not.
    const owners = new Set([...users, ...pruned].map(({ metadata }) => metadata.uid));
    const traffic = users.filter(
      (object) => !object.metadata.ownerReferences?.some(({ uid }) => owners.has(uid)),
    );
    if (traffic.length > 0) return trafficWouldStop(traffic, remedy);
  }
  return undefined;
}

/** Each project that the cluster runs, and by how many minors the settings move it. */
function stepsOf(
  settings: ResolvedSettings,
  { live }: Survey,
): { project: Project; from: string; by: number }[] {
  return projectsIn(settings).flatMap((project) => {
    const from = releaseOf(live.get(keyOf(controllerOf(project))));
    return from ? [{ project, from, by: minorDistance(from, settings.version) }] : [];
  });
}

/** A project that someone else installed or moved need not have Serving's minor. It goes back only with Serving. */
function unsafeProjectStep(
  settings: ResolvedSettings,
  survey: Survey,
  installed: Installed | undefined,
): Refused | undefined {
  const ofServing = installed ? minorDistance(installed.current, settings.version) : 0;
  const unsafe = stepsOf(settings, survey).find(({ by }) => by > 1 || by < Math.min(ofServing, 0));
  if (!unsafe) return undefined;
  const { project, from, by } = unsafe;
  const { title } = project.knativeProject;
  return new Refused(
    `the cluster has ${title} ${from}, and ${minorOf(settings.version)} would ${by > 0 ? 'skip a minor' : 'be a downgrade of the minor'}`,
    by > 0
      ? `Bring ${title} to within one minor first, a minor at a time, with its own release files.`
      : `Bring Serving to ${minorOf(from)} first: \`cdk8s-knative upgrade\`, without the key "${project.configKey.join('.')}".`,
  );
}

/** The post-install Jobs of the projects that move up a minor. */
function projectJobs({ settings, postInstall }: Installation, survey: Survey): Manifest[] {
  const namespaces = stepsOf(settings, survey).flatMap(({ project, by }) =>
    by > 0 ? project.namespaces : [],
  );
  return postInstall.filter(({ metadata }) => namespaces.includes(metadata.namespace ?? ''));
}
