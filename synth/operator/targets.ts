import type { PatchTarget } from '../../config/types.js';
import { mainContainerOf } from '../../constructs/base/edit/containers.js';
import { isKind, ofKind, podTemplateOf, type Manifest } from '../../core/manifest.js';
import { EVENTING_NAMESPACE } from '../../releases/third-parties/eventing.js';
import { atLeast } from '../../releases/version.js';

/** What the Operator's overrides go by in a workload, as its release has it. */
export interface Target {
  /** Its name to the Operator: for a Job, the `generateName` of the official file. */
  readonly name: string;
  /** Its key in `workloads` and in `registry.images`. */
  readonly key: string;
  readonly object: PatchTarget;
  readonly container: string;
  /** What `${NAME}` stands for: the last segment of its image's path. */
  readonly imageName: string;
  /** The variables that name an image, with their keys in `registry.images`. */
  readonly imageVariables?: Readonly<Record<string, string>>;
  readonly hasAntiAffinity: boolean;
  readonly autoscaling?: { readonly min: number; readonly max: number };
  /** The name of its PodDisruptionBudget. */
  readonly budget?: string;
}

export function imageNameOf(image: string): string {
  return /([^/:@]+)(:[^/@]*)?(@.*)?$/.exec(image)?.[1] ?? image;
}

export function servingTargets(objects: readonly Manifest[]): Target[] {
  return objects.flatMap((object): Target[] => {
    const container = mainContainerOf(object);
    if (!container?.image) return [];
    const { name } = object.metadata;
    const isJob = isKind(object, 'Job');
    const range = ofKind(objects, 'HorizontalPodAutoscaler').find(
      ({ spec }) => spec?.scaleTargetRef.name === name,
    )?.spec;
    return [
      {
        name: isJob ? name.replace(/\d+-\d+-\d+$/, '') : name,
        key: isJob ? container.name : name,
        object: { kind: object.kind, name },
        container: container.name,
        imageName: imageNameOf(container.image),
        hasAntiAffinity: podTemplateOf(object)?.spec?.affinity?.podAntiAffinity !== undefined,
        autoscaling: range && { min: range.minReplicas ?? 1, max: range.maxReplicas },
        budget: ofKind(objects, 'PodDisruptionBudget').find(({ metadata }) => metadata.name === `${name}-pdb`)
          ?.metadata.name,
      },
    ];
  });
}

/** Eventing's objects come from its files, which `init` does without. */
export function eventingTargets(version: string): Target[] {
  const workload = (name: string, container: string, imageName: string, more?: Partial<Target>): Target => ({
    name,
    key: name,
    object: { kind: 'Deployment', name },
    container,
    imageName,
    hasAntiAffinity: true,
    ...more,
  });
  const since = (minor: string, target: Target): Target[] => (atLeast(version, minor) ? [target] : []);
  const broker = { hasAntiAffinity: false, autoscaling: { min: 1, max: 10 } };
  return [
    workload('eventing-controller', 'eventing-controller', 'controller', {
      imageVariables: {
        APISERVER_RA_IMAGE: 'apiserver-receive-adapter',
        ...(atLeast(version, '1.20') && { AUTH_PROXY_IMAGE: 'auth-proxy' }),
      },
    }),
    workload('eventing-webhook', 'eventing-webhook', 'webhook', {
      autoscaling: { min: 1, max: 5 },
      budget: 'eventing-webhook',
    }),
    workload('pingsource-mt-adapter', 'dispatcher', 'mtping'),
    workload('imc-controller', 'controller', 'channel_controller', {
      imageVariables: { DISPATCHER_IMAGE: 'imc-dispatcher' },
    }),
    workload('imc-dispatcher', 'dispatcher', 'channel_dispatcher'),
    workload('mt-broker-controller', 'mt-broker-controller', 'mtchannel_broker'),
    workload('mt-broker-filter', 'filter', 'filter', broker),
    workload('mt-broker-ingress', 'ingress', 'ingress', broker),
    ...since('1.15', workload('job-sink', 'job-sink', 'jobsink')),
    ...since(
      '1.20',
      workload('request-reply', 'request-reply', 'requestreply', {
        object: { kind: 'StatefulSet', name: 'request-reply' },
        hasAntiAffinity: false,
      }),
    ),
    // Serving's Job has the same key, and the same program.
    workload('storage-version-migration-eventing-', 'migrate', 'migrate', {
      key: 'migrate',
      object: { kind: 'Job', namespace: EVENTING_NAMESPACE },
      hasAntiAffinity: false,
    }),
  ];
}

export function eventingServices(version: string): string[] {
  return [
    ...['eventing-webhook', 'inmemorychannel-webhook', 'imc-dispatcher', 'broker-filter', 'broker-ingress'],
    ...(atLeast(version, '1.15') ? ['job-sink'] : []),
    ...(atLeast(version, '1.20') ? ['request-reply'] : []),
  ];
}
