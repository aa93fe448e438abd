import { readdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { CannotRun } from '../core/errors.js';
import { LOCKING_VARIABLE } from '../core/lock.js';
import { componentOf, MANAGER } from '../core/markers.js';
import type { Progress } from '../core/progress.js';
import { APP_WARNING, environmentFor, type ReleaseChoice } from '../core/release-choice.js';
import type { Installation } from '../core/settings.js';
import { printable } from '../core/text.js';
import { withTemporaryFolder } from '../io/atomic.js';
import { runProgram } from '../io/program.js';
import { isKnown } from '../releases/index.js';
import { minorOf } from '../releases/version.js';
import { readDist } from './folder/read.js';

export interface UserAppOptions {
  readonly progress: Progress;
  readonly signal?: AbortSignal;
  /** Has the app ignore its lock, and report the checksums for a new one. */
  readonly isLocking?: boolean;
  /** Is shown the app's output, before that is removed. */
  readonly readFolder?: (folder: string) => Promise<void>;
}

const SHOWN_LINES = 40;

/** Runs a user's CDK8s app as `cdk8s synth` does, into a folder of its own. With no choice it builds what it names. */
export function runUserApp(
  command: string,
  choice: ReleaseChoice | undefined,
  options: UserAppOptions,
): Promise<Installation> {
  return withTemporaryFolder(join(tmpdir(), `${MANAGER}-app-`), async (folder) => {
    const title = `Running the app${choice ? ` for Knative ${choice.version}` : ''}`;
    await options.progress.step(title, () => run(command, folder, choice, options));
    const installation = readOutput(folder);
    if (choice) requireRelease(installation, choice);
    await options.readFolder?.(folder);
    return withJobs(installation);
  });
}

async function run(
  command: string,
  folder: string,
  choice: ReleaseChoice | undefined,
  { progress, signal, isLocking }: UserAppOptions,
): Promise<void> {
  const env = {
    ...environmentFor(choice),
    [LOCKING_VARIABLE]: isLocking ? 'true' : '',
    CDK8S_OUTDIR: folder,
  };
  const { ok, stdout, stderr, endedBy } = await runProgram(command, [], { shell: true, env, signal });
  if (!ok) {
    // The cause comes before the stack. A compiler prints its errors on stdout.
    const [said = ''] = (stderr.trim() || stdout).split(/^\s+at .*:\d+:\d+\)?$/m);
    const lines = said.trim().split(/\r?\n/).slice(-SHOWN_LINES).map(printable);
    throw new CannotRun(
      [`the app failed (${endedBy}):`, ...lines].join('\n  '),
      `To see all of it, run the app yourself${choice ? ` with CDK8S_KNATIVE_RELEASE=${choice.version}` : ''}.`,
    );
  }
  const warnings = stderr.split(/\r?\n/).filter((line) => line.startsWith(APP_WARNING));
  for (const line of new Set(warnings)) progress.warn(printable(line.slice(APP_WARNING.length)));
  if ((await readdir(folder)).length > 0) return;
  throw new CannotRun(
    'the app wrote nothing to the folder that CDK8S_OUTDIR names',
    'Name the app itself, as `app` in cdk8s.yaml does, and not `cdk8s synth`. It must call app.synth(), and set no outdir.',
  );
}

function readOutput(folder: string): Installation {
  try {
    return readDist(folder);
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    const message = error.message
      .replaceAll(folder + sep, "the app's file ")
      .replaceAll(folder, "the app's output");
    throw new CannotRun(message, error.remedy);
  }
}

/** Applying one release in the name of another would skip the minors between them. */
function requireRelease(
  { settings: { version, ingress, istio } }: Installation,
  choice: ReleaseChoice,
): void {
  const { ingressVersion = ingress.version, istioVersion } = choice;
  const isOtherIstio = istio?.install === 'istioctl' && istioVersion && istioVersion !== istio.version;
  const built = [
    version !== choice.version && `Knative ${version}`,
    (ingress.version !== ingressVersion || minorOf(ingress.version) !== minorOf(version)) &&
      `net-${ingress.provider} ${ingress.version}`,
    isOtherIstio && `Istio ${istio.version}`,
  ].find(Boolean);
  if (!built) return;
  throw new CannotRun(
    `the app was told to build Knative ${choice.version}, and built ${built}`,
    'It must use this version of the cdk8s-knative library, and its command must pass the CDK8S_KNATIVE_* variables on.',
  );
}

/** An app of single components may lack the Jobs that end each step. */
async function withJobs(installation: Installation): Promise<Installation> {
  const { settings, objects, postInstall } = installation;
  if (postInstall.length > 0 || objects.some((object) => componentOf(object) === 'post-install'))
    return installation;
  const { postInstallJobs } = await import('../constructs/serving/post-install.js');
  const { version, namespace, registry } = settings;
  if (!isKnown('serving', version)) {
    throw new CannotRun(
      `the app lacks the post-install Jobs of Knative ${version}, which is not a release that we know`,
      'Add a PostInstallJobs with the same readManifest as its other components.',
    );
  }
  const jobs = postInstallJobs({ version, namespace, registry, isPartOfInstall: true });
  const images = [...settings.images, ...jobs.images(jobs.objects)];
  return { ...installation, settings: { ...settings, images }, postInstall: jobs.objects };
}
