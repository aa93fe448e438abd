import type {
  Container,
  PodSecurityContext,
  PodTemplateSpec,
  SecurityContext,
} from 'kubernetes-types/core/v1.js';
import type { KnativeConfig } from '../../config/types.js';
import { valueAt } from '../../core/field-path.js';
import { allContainers, findNamed, nameOf, ofKind, type Manifest } from '../../core/manifest.js';
import { labelledForInjection } from '../../core/markers.js';
import type { Problem } from '../../core/problem.js';
import { ENFORCE_LABEL } from '../base/customize/pod-security.js';
import { anyPodTemplateOf } from '../base/edit/containers.js';

const PATH = ['podSecurity'];

const VOLUMES = [
  ...['configMap', 'csi', 'downwardAPI', 'emptyDir', 'ephemeral', 'image'],
  ...['persistentVolumeClaim', 'projected', 'secret'],
];
const SYSCTLS =
  /^(kernel\.shm_rmid_forced|net\.ipv4\.(ip_local_(port_range|reserved_ports)|ip_unprivileged_port_start|ping_group_range|tcp_(syncookies|keepalive_(time|intvl|probes)|fin_timeout|[rw]mem)))$/;
const SELINUX_TYPES = /^(container_((init|kvm|engine)_)?t)?$/;

/** The pods, patches and escape hatches included, that the namespaces which we label `restricted` would refuse. */
export function* podSecurityProblems(config: KnativeConfig, objects: readonly Manifest[]): Iterable<Problem> {
  if (!config.podSecurity) return;
  const restricted = ofKind(objects, 'Namespace').filter(
    ({ metadata }) => metadata.labels?.[ENFORCE_LABEL] === 'restricted',
  );
  const loosen = (namespace = ''): string => `patch the label ${ENFORCE_LABEL} of the Namespace ${namespace}`;
  for (const object of objects) {
    const { namespace } = object.metadata;
    const template = anyPodTemplateOf(object);
    if (!template || !restricted.some(({ metadata }) => metadata.name === namespace)) continue;
    const violations = [...new Set(violationsOf(template))];
    if (violations.length === 0) continue;
    const message = `${nameOf(object)} cannot run as restricted, with ${violations.join(', ')}`;
    yield { path: PATH, message, remedy: `take that out of its pods, or ${loosen(namespace)}` };
  }
  for (const namespace of mayHaveIstioCni(config, objects) ? [] : labelledForInjection(restricted)) {
    yield {
      path: PATH,
      message: `Istio's sidecar in ${namespace} needs an init container that runs as root`,
      remedy: `do without sidecarInjection, use an Istio with its CNI plugin, or ${loosen(namespace)}`,
    };
  }
}

function mayHaveIstioCni({ ingress, platform }: KnativeConfig, objects: readonly Manifest[]): boolean {
  const operator = objects.find(({ kind }) => kind === 'IstioOperator');
  return (
    ingress?.istio?.install === 'existing' ||
    platform === 'openshift' ||
    valueAt(operator, ['spec', 'components', 'cni', 'enabled']) === true ||
    findNamed(objects, 'DaemonSet', 'istio-cni-node') !== undefined
  );
}

/** By Kubernetes' Pod Security Standards. */
function* violationsOf({ metadata, spec: pod }: PodTemplateSpec): Iterable<string> {
  const { securityContext: shared = {}, volumes = [] } = pod ?? {};
  yield* (['hostNetwork', 'hostPID', 'hostIPC'] as const).filter((field) => pod?.[field]);
  for (const { name, ...source } of volumes) {
    const other = Object.keys(source).find((type) => !VOLUMES.includes(type));
    if (other) yield `the ${other} volume ${name}`;
  }
  yield* (shared.sysctls ?? [])
    .filter(({ name }) => !SYSCTLS.test(name))
    .map(({ name }) => `the sysctl ${name}`);
  for (const [key, profile] of Object.entries(metadata?.annotations ?? {})) {
    const isAppArmor = key.startsWith('container.apparmor.security.beta.kubernetes.io/');
    if (isAppArmor && !/^(runtime\/default$|localhost\/|$)/.test(profile)) yield 'no AppArmor profile';
  }
  yield* contextViolations(shared);
  for (const container of allContainers(pod)) yield* containerViolations(container, shared);
}

function* containerViolations(container: Container, shared: PodSecurityContext): Iterable<string> {
  const { securityContext: own = {}, ports = [], lifecycle = {} } = container;
  const { add = [], drop = [] } = own.capabilities ?? {};
  yield* contextViolations(own);
  if (own.privileged) yield 'privileged';
  if (own.allowPrivilegeEscalation !== false) yield 'no allowPrivilegeEscalation: false';
  if ((own.runAsNonRoot ?? shared.runAsNonRoot) === undefined) yield 'no runAsNonRoot: true';
  if (!(own.seccompProfile ?? shared.seccompProfile)) yield 'no seccompProfile';
  if ((own.procMount ?? 'Default') !== 'Default') yield `procMount: ${own.procMount}`;
  if (!drop.includes('ALL')) yield 'no capabilities.drop: [ALL]';
  yield* add.filter((name) => name !== 'NET_BIND_SERVICE').map((name) => `the capability ${name}`);
  yield* ports.flatMap(({ hostPort }) => (hostPort ? `the hostPort ${hostPort}` : []));
  const { readinessProbe, livenessProbe, startupProbe } = container;
  const handlers = [readinessProbe, livenessProbe, startupProbe, lifecycle.postStart, lifecycle.preStop];
  if (handlers.some((each) => each?.httpGet?.host || each?.tcpSocket?.host))
    yield 'a probe or hook that names a host';
}

/** What is refused on a pod and on a container alike. */
function* contextViolations(context: PodSecurityContext | SecurityContext): Iterable<string> {
  const { type = '', user, role } = context.seLinuxOptions ?? {};
  if (context.runAsNonRoot === false) yield 'runAsNonRoot: false';
  if (context.runAsUser === 0) yield 'runAsUser: 0';
  if (context.seccompProfile?.type === 'Unconfined') yield 'no seccompProfile';
  if (context.appArmorProfile?.type === 'Unconfined') yield 'no AppArmor profile';
  if (context.windowsOptions?.hostProcess) yield 'hostProcess';
  if (user || role || !SELINUX_TYPES.test(type)) yield 'seLinuxOptions of its own';
}
