import { ExplainedError, Refused } from '../../../../core/errors.js';
import { keyOf, type Typed } from '../../../../core/manifest.js';
import { controlledWorkload } from '../../../../core/markers.js';
import { counted, listed, printable } from '../../../../core/text.js';
import type { Problem } from '../../../engine/problems.js';
import { NotReady, type Session } from '../../../engine/session.js';
import { pullProblem } from '../../../engine/wait/pulls.js';
import { ANY_FAILURE, FORBIDDEN, ignoring } from '../../../kube/api-error.js';
import type { Cluster } from '../../../kube/cluster.js';
import { reasonsOf, statusesOf, type Pod } from '../../../kube/pods.js';
import { failedPulls } from '../../../kube/pulls.js';
import { createObject, deleteObjects, forEach } from '../../../kube/write.js';
import { imagesOf, newPulls } from '../../plan/images.js';
import type { ApplyPlan, Pull } from '../../plan/types.js';
import { isPulled, PROOF_LABEL, proofJob } from './job.js';
import { ownPlaces, userPlaces, type Place } from './places.js';

const JOBS_AT_ONCE = 20;
const REMOVAL = { signal: undefined, timeoutMs: 3000 };
const WAIVER = 'If you know better, add --skip-image-proof.';

export interface ProofOptions {
  /** Does not have the cluster pull new images before it relies on them. */
  readonly skipImageProof?: boolean;
  /** Knative Services not to wait for, as `namespace/name`. */
  readonly ignoreServices?: readonly string[];
}

interface Proof {
  readonly place: Place;
  readonly job: Typed<'Job'>;
}

/** True when a write could harm something that runs. Otherwise the proof need not come first. */
export function hasRunningInstall({ isInUse, live, installation }: ApplyPlan): boolean {
  const { namespace } = installation.settings;
  return isInUse && [...live.values()].some(({ metadata }) => metadata.namespace === namespace);
}

/** Has the cluster pull every image that the plan brings. The plan's own writes have yet to begin. */
export async function proveBeforeWrites(
  session: Session,
  plan: ApplyPlan,
  options: ProofOptions,
): Promise<void> {
  try {
    await prove(session, plan, newPulls(plan), options);
  } catch (error) {
    if (!(error instanceof NotReady)) throw error;
    throw error.with({ isUntouched: true });
  }
}

/** Has the cluster pull the images that no pod of a first install pulls at once. */
export function proveRemainingImages(
  session: Session,
  plan: ApplyPlan,
  options: ProofOptions,
): Promise<void> {
  const pulls = newPulls(plan);
  const atOnce = imagesOf(
    pulls.filter(({ by }) => typeof by !== 'string' && !plan.jobs.includes(by) && !controlledWorkload(by)),
  );
  return prove(
    session,
    plan,
    pulls.filter(({ image }) => !atOnce.includes(image)),
    options,
  );
}

async function prove(
  session: Session,
  plan: ApplyPlan,
  pulls: readonly Pull[],
  { skipImageProof, ignoreServices = [] }: ProofOptions,
): Promise<void> {
  if (pulls.length === 0 || skipImageProof) return;
  const isAdded = ({ by }: Pull): boolean => by === 'queue-proxy' || by === 'sidecar';
  const ofUsers = await session.withRetry('reading the Knative Services', async (cluster) => {
    await removeLeftovers(cluster);
    return userPlaces(cluster, plan, pulls, ignoreServices);
  });
  const tried = imagesOf(ofUsers.flatMap((place) => place.pulls));
  const ours = pulls.filter((pull) => !isAdded(pull) || !tried.includes(pull.image));
  const proven = await pullAt(session, plan, [...ownPlaces(plan, ours), ...ofUsers]);
  const left = pulls.filter((pull) => !ours.includes(pull) && !proven.includes(pull.image));
  await pullAt(session, plan, ownPlaces(plan, left));
}

/** The Jobs of a run that was killed. The caller holds the lock, so no other is at work. */
async function removeLeftovers(cluster: Cluster): Promise<void> {
  const jobs = await ignoring(ANY_FAILURE, cluster.list('Job', { labelSelector: PROOF_LABEL }));
  await ignoring(ANY_FAILURE, deleteObjects(cluster, jobs ?? []));
}

/** Returns the images that were pulled. */
async function pullAt(session: Session, plan: ApplyPlan, places: readonly Place[]): Promise<string[]> {
  const possible = places.filter((place) => {
    const secret = awaitedSecret(plan, place);
    if (secret) warnUnproven(session, place, `the pull secret ${secret} comes with this change`);
    return !secret;
  });
  const pulled: Place[] = [];
  for (let start = 0; start < possible.length; start += JOBS_AT_ONCE)
    pulled.push(...(await runProofs(session, possible.slice(start, start + JOBS_AT_ONCE))));
  return imagesOf(pulled.flatMap(({ pulls }) => pulls));
}

function awaitedSecret({ objects }: ApplyPlan, { namespace, pod }: Place): string | undefined {
  return objects.find(
    ({ action, object: { kind, metadata } }) =>
      kind === 'Secret' &&
      action !== 'none' &&
      metadata.namespace === namespace &&
      pod.imagePullSecrets?.some(({ name }) => name === metadata.name),
  )?.object.metadata.name;
}

function warnUnproven({ progress }: Session, { namespace, pulls }: Place, why: string): void {
  progress.warn(`${listed(imagesOf(pulls))} cannot be proven in the namespace ${namespace}: ${why}`);
}

/** Returns the places where the images were pulled. */
async function runProofs(session: Session, places: readonly Place[]): Promise<Place[]> {
  const proofs = await session.withRetry('reading the LimitRanges', () =>
    Promise.all(places.map((place) => proofFor(session, place))),
  );
  const jobs = proofs.map(({ job }) => job);
  const images = imagesOf(places.flatMap(({ pulls }) => pulls));
  try {
    await session.withRetry('proving the images', (cluster) =>
      forEach(jobs, (job) => ignoring(['AlreadyExists'], createObject(cluster, job))),
    );
    return await waitForProofs(session, `Proving ${counted(images.length, 'image')}`, proofs);
  } catch (error) {
    if (error instanceof NotReady) throw error.with({ wayOut: WAIVER });
    if (error instanceof ExplainedError && !session.cluster.options.signal?.aborted)
      throw new Refused(error.message, `${error.remedy}\n${WAIVER}`);
    throw error;
  } finally {
    // Also after Ctrl-C. A Job that cannot be deleted removes itself.
    await deleteObjects(session.cluster.with(REMOVAL), jobs).catch(() => undefined);
  }
}

async function proofFor({ cluster, deadline }: Session, place: Place): Promise<Proof> {
  const ranges = await ignoring(FORBIDDEN, cluster.list('LimitRange', { namespace: place.namespace }));
  const limits = (ranges ?? []).flatMap(({ spec }) => spec?.limits ?? []);
  return { place, job: proofJob(place, limits, Math.ceil(deadline.remaining / 1000) + 1) };
}

async function waitForProofs(session: Session, title: string, proofs: readonly Proof[]): Promise<Place[]> {
  const open = new Map(proofs.map((proof) => [keyOf(proof.job), proof]));
  const pulled: Place[] = [];
  const began = performance.now();

  async function problemsOf(cluster: Cluster, { place, job }: Proof): Promise<Problem[]> {
    const { namespace, services, pulls } = place;
    const owner = services.length > 0 ? `Knative Service ${listed(services)}` : `namespace ${namespace}`;
    const lasting = (cause: string): Problem => ({
      cause: printable(cause).replace(/pods "[^"]*" is forbidden: /, ''),
      subject: counted(pulls.length, 'image'),
      owner,
      isLasting: true,
      remedy: 'Let the cluster run such a pod.',
    });
    const [pod] = await cluster.list('Pod', {
      namespace,
      labelSelector: `${PROOF_LABEL}=${job.metadata.name}`,
    });
    if (pod && hasPulledAll(pod, job)) {
      pulled.push(place);
      return [];
    }
    if (pod?.status?.phase === 'Failed')
      return [lasting(`the pod that pulls them was stopped: ${pod.status.message ?? pod.status.reason}`)];
    if (pod) {
      const failures = (await failedPulls(cluster, [pod])).map((pull) => pullProblem(pull, owner));
      return failures.length > 0 ? failures : [`${owner}: ${reasonsOf(pod)[0] ?? 'its pod is starting'}`];
    }
    const refusal = performance.now() - began > 500 ? await refusalOf(cluster, job) : undefined;
    if (!refusal) return [`${owner}: its pod has not been created yet`];
    // A full quota says nothing of the image, and a team's quota must not hold up the cluster.
    if (services.length === 0 || !/quota/.test(refusal))
      return [lasting(`the cluster refuses the pod that pulls them: ${refusal}`)];
    warnUnproven(session, place, printable(refusal));
    return [];
  }

  await session.waitUntil(title, async (cluster) => {
    const found = [...open].map(async ([key, proof]) => {
      const problems = await problemsOf(cluster, proof);
      if (problems.length === 0) open.delete(key);
      return problems;
    });
    return (await Promise.all(found)).flat();
  });
  return pulled;
}

/** Containers that a webhook has added are ignored. */
function hasPulledAll(pod: Pod, { spec }: Typed<'Job'>): boolean {
  const pulled = statusesOf(pod).filter(isPulled);
  return (spec?.template.spec?.containers ?? []).every(({ name }) =>
    pulled.some((each) => each.name === name),
  );
}

async function refusalOf(cluster: Cluster, { metadata }: Typed<'Job'>): Promise<string | undefined> {
  const fieldSelector = `involvedObject.name=${metadata.name},reason=FailedCreate`;
  const events = await ignoring(
    ANY_FAILURE,
    cluster.list('Event', { namespace: metadata.namespace, fieldSelector }),
  );
  return events?.at(-1)?.message?.replace(/^.*?Error creating: /, '');
}
