import type { KnativeConfig } from '../../config/types.js';
import { findNamed, type Manifest } from '../../core/manifest.js';
import { minimumKubernetes } from '../../releases/index.js';
import { EVENT_PATH } from '../../releases/third-parties/eventing.js';
import { atLeast, bareVersion } from '../../releases/version.js';
import { mainContainerOf } from '../base/edit/containers.js';

/** The first Kubernetes on which a hook may sleep by default. Eventing's images have no program that could. */
const SLEEP_HOOK = '1.30';

/**
 * How long a pod serves on once it has left its Service. The programs end at SIGTERM, whatever is in flight, and each
 * hop keeps its connections to the next. So a hop's old pods must outlast the rollout and the pause of those before it.
 */
const PAUSE_SECONDS: Readonly<Record<(typeof EVENT_PATH)[number] | 'job-sink', number>> = {
  'mt-broker-ingress': 15,
  'imc-dispatcher': 60,
  'mt-broker-filter': 90,
  'job-sink': 15,
};

/** Lets the Deployments that take events be replaced without refusing one, in place. */
export function drainEventPath(
  objects: readonly Manifest[],
  release: string,
  kubernetes: KnativeConfig['kubernetes'] = {},
): void {
  const oldest = kubernetes.version ?? kubernetes.minVersion ?? minimumKubernetes(release);
  for (const [name, seconds] of Object.entries(PAUSE_SECONDS)) {
    const deployment = findNamed(objects, 'Deployment', name);
    const container = deployment && mainContainerOf(deployment);
    const pod = deployment?.spec?.template.spec;
    if (!deployment?.spec || !container || !pod) continue;
    // In one wave, so that the pauses hold for any number of pods.
    deployment.spec.strategy = {
      type: 'RollingUpdate',
      rollingUpdate: { maxSurge: '100%', maxUnavailable: 0 },
    };
    // The dispatcher can pass its probe before it has read the channels, and answers 404 until it has.
    if (container.readinessProbe) container.readinessProbe.successThreshold = 3;
    if (!atLeast(bareVersion(oldest), SLEEP_HOOK)) continue;
    (container.lifecycle ??= {}).preStop ??= { sleep: { seconds } };
    pod.terminationGracePeriodSeconds = seconds + (pod.terminationGracePeriodSeconds ?? 30);
  }
}
