import type * as core from 'kubernetes-types/core/v1.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import { findKeys } from '../../../releases/config-keys/index.js';
import { atLeast } from '../../../releases/version.js';
import { containersOf } from './containers.js';
import { needsRelease, setKey, type Subject } from './subject.js';

const ON_BY_DEFAULT = ['multi-container', 'kubernetes.podspec-volumes-emptydir'];

/** The fields of a pod whose flag is their name in lower case. For these `allowed` is enough. */
const POD_FIELDS = [
  ...['affinity', 'nodeSelector', 'tolerations', 'topologySpreadConstraints'],
  ...['priorityClassName', 'runtimeClassName', 'schedulerName'],
  ...['dnsConfig', 'dnsPolicy', 'hostAliases'],
  ...['shareProcessNamespace', 'hostIPC', 'hostNetwork', 'hostPID'],
] as (keyof core.PodSpec)[];

const VOLUME_FLAGS = {
  emptyDir: 'volumes-emptydir',
  persistentVolumeClaim: 'persistent-volume-claim',
  hostPath: 'volumes-hostpath',
  csi: 'volumes-csi',
  image: 'volumes-image',
  ephemeral: 'volumes-ephemeral',
};

/** The fields that the install's feature flags forbid. */
export function* featureProblems(subject: Subject): Iterable<Problem> {
  const { install } = subject;
  if (!install) return;
  const { version } = install;
  const stateOf = (flag: string): string =>
    install.value('features', flag)?.toLowerCase() ?? (ON_BY_DEFAULT.includes(flag) ? 'enabled' : 'disabled');
  function* needs(flag: string, path: KeyPath, isAllowedEnough = false): Iterable<Problem> {
    const state = stateOf(flag);
    if (state === 'enabled' || (isAllowedEnough && state === 'allowed')) return;
    const [tooOld] = needsRelease(subject, findKeys('features', flag)[0]?.since ?? version, path);
    const message = `this needs the feature flag ${flag}, which is ${state}`;
    yield tooOld ?? { path, message, remedy: setKey('features', flag, 'enabled') };
  }

  const pod = subject.template.spec;
  const hasSecureDefaults = ['enabled', 'allowrootbounded'].includes(stateOf('secure-pod-defaults'));
  for (const field of POD_FIELDS.filter((each) => pod[each])) {
    yield* needs(`kubernetes.podspec-${field.toLowerCase()}`, [field], true);
  }
  const podSecurity = Object.keys(pod.securityContext ?? {});
  if (podSecurity.some((field) => !(hasSecureDefaults && field === 'seccompProfile'))) {
    const path = [podSecurity.includes('fsGroup') ? 'fsGroup' : 'securityContext'];
    yield* needs('kubernetes.podspec-securitycontext', path, true);
  }
  if (pod.containers.length > 1) yield* needs('multi-container', ['sidecars']);
  if (pod.initContainers?.length) yield* needs('kubernetes.podspec-init-containers', ['initContainers']);

  for (const { container, path, isSidecar } of containersOf(subject)) {
    for (const { name, valueFrom } of container.env ?? []) {
      if (!valueFrom?.fieldRef && !valueFrom?.resourceFieldRef) continue;
      yield* needs('kubernetes.podspec-fieldref', [...path, 'env', name], true);
    }
    const added = container.securityContext?.capabilities?.add ?? [];
    const isFree = hasSecureDefaults && atLeast(version, '1.12') && added.join() === 'NET_BIND_SERVICE';
    if (added.length > 0 && !isFree) {
      const where = [...path, 'securityContext', 'capabilities'];
      yield* needs('kubernetes.containerspec-addcapabilities', where, !atLeast(version, '1.12'));
    }
    const hasProbe =
      container.readinessProbe ??
      container.livenessProbe ??
      (atLeast(version, '1.23') && container.startupProbe);
    if (isSidecar && hasProbe) yield* needs('multi-container-probing', [...path, 'probes']);

    for (const mount of container.volumeMounts ?? []) {
      const volume = pod.volumes?.find(({ name }) => name === mount.name);
      const where = [...path, 'volumes', mount.mountPath];
      for (const [field, flag] of Object.entries(VOLUME_FLAGS)) {
        if (volume && field in volume) yield* needs(`kubernetes.podspec-${flag}`, where);
      }
      if (volume?.persistentVolumeClaim && !volume.persistentVolumeClaim.readOnly) {
        yield* needs('kubernetes.podspec-persistent-volume-write', where);
      }
      if (mount.mountPropagation) yield* needs('kubernetes.podspec-volumes-mount-propagation', where);
    }
  }
}
