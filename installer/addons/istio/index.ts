import { isKind, keyOf, type Manifest } from '../../../core/manifest.js';
import { componentOf, isThirdParty, phaseOf } from '../../../core/markers.js';
import type { IstioSettings } from '../../../core/settings.js';
import { ISTIO } from '../../../releases/third-parties/istio.js';
import { minorOf } from '../../../releases/version.js';
import type { Cluster } from '../../kube/cluster.js';
import { istiodVersion } from './istiod.js';
import { Istioctl, IstioctlFailed } from './istioctl.js';
import { hasRollout } from '../../kube/pods.js';
import { istioEssentials } from './plan.js';
import type { ApplyPlan } from '../../engine/types.js';
import type { Problem } from '../../engine/problems.js';
import { NotReady, type Session } from '../../engine/session.js';
import { gatewayProbes, injectionProbe } from '../../knative/webhooks/probes.js';
import { pullProblems } from '../../engine/wait/pulls.js';
import { waitForWebhooks } from '../../knative/webhooks/wait.js';

export async function runIstioctl(session: Session, { istio, installation }: ApplyPlan): Promise<void> {
  const wanted = installation.settings.istio;
  if (!istio?.needsInstall || !wanted) return;
  const { deadline, progress } = session;
  const causes = async (watched: Cluster): Promise<Problem[]> =>
    pullProblems(watched, await watched.existing(istioEssentials(wanted)));
  try {
    await progress.step(`Installing Istio ${wanted.version} with istioctl`, () =>
      session.watchDuring('installing Istio', causes, ({ cluster }) =>
        new Istioctl(istio.binary, cluster).install(istio.operator, deadline.remaining),
      ),
    );
  } catch (error) {
    if (!(error instanceof IstioctlFailed && error.isNotReady)) throw error;
    throw new NotReady('installing Istio', error.message.split('\n'), deadline.milliseconds);
  }
}

/** Waits for other projects' software. istiod must answer before a pod that it injects is created. */
export async function waitForDependencies(
  session: Session,
  { installation, istio: byIstioctl }: ApplyPlan,
): Promise<void> {
  const { istio, namespace } = installation.settings;
  const objects = installation.objects.filter((object) => phaseOf(object) === 'dependencies');
  const essentials = byIstioctl && istio ? istioEssentials(istio) : [];
  const injected = istio?.sidecarInjection ? namespace : istio?.injectNamespaces[0];
  const live = await waitForWebhooks(session, {
    title: `Waiting for ${namesOf(objects.filter(hasRollout), istio)}`,
    objects,
    namespace,
    workloads: [...objects.filter(hasRollout), ...essentials],
    probes: [
      ...(injected ? [injectionProbe(injected)] : []),
      ...gatewayProbes(installation.objects.filter((object) => componentOf(object) === ISTIO.name)),
    ],
  });

  const istiod = essentials[0] && live.get(keyOf(essentials[0]));
  const running = istiod && isKind(istiod, 'Deployment') ? istiodVersion(istiod) : undefined;
  if (istio && running && minorOf(running) !== minorOf(istio.version)) {
    session.progress.warn(`istiod's image says ${running}, though istioctl was to install ${istio.version}`);
  }
}

function namesOf(objects: readonly Manifest[], istio: IstioSettings | undefined): string {
  return [...new Set([...(istio ? ['istio'] : []), ...objects.map(componentOf).filter(isThirdParty)])].join(
    ' and ',
  );
}
