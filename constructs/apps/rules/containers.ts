import { posix } from 'node:path';
import type * as core from 'kubernetes-types/core/v1.js';
import { parseImage } from '../../../core/image.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import { parseQuantity } from '../../../core/quantity.js';
import { suggest } from '../../../core/suggest.js';
import { RESOURCES } from '../../../releases/config-keys/index.js';
import { needsRelease, type Subject } from './subject.js';

const QUEUE_PROXY_PORTS = [8008, 8012, 8013, 8022, 9090, 9091];
const RESERVED_VARIABLES = ['K_SERVICE', 'K_CONFIGURATION', 'K_REVISION'];
const RESERVED_PATHS = ['/', '/dev', '/dev/log'];
const RESERVED_PATHS_BEFORE_1_13 = ['/tmp', '/var', '/var/log'];

interface Placed {
  readonly container: core.Container;
  /** Where its props stand. */
  readonly path: KeyPath;
  readonly isSidecar: boolean;
}

export function containersOf({ template: { spec } }: Subject): Placed[] {
  return [
    ...spec.containers.map((container, index) => ({
      container,
      path: index === 0 ? [] : ['sidecars', container.name],
      isSidecar: index > 0,
    })),
    ...(spec.initContainers ?? []).map((container, index) => ({
      container,
      path: ['initContainers', index],
      isSidecar: true,
    })),
  ];
}

export function* containerProblems(subject: Subject): Iterable<Problem> {
  for (const placed of containersOf(subject)) {
    const { container, path, isSidecar } = placed;
    if (
      container.name === 'queue-proxy' ||
      (isSidecar && container.name === subject.template.spec.containers[0]?.name)
    ) {
      yield { path, message: 'another container of the pod has this name', remedy: 'choose another' };
    }
    if (!parseImage(String(container.image ?? ''))) {
      const remedy = 'write one such as registry.example.com/team/name:tag, with the path in lower case';
      yield { path: [...path, 'image'], message: 'this is not an image reference', remedy };
    }
    if (container.ports?.some(({ containerPort }) => QUEUE_PROXY_PORTS.includes(containerPort))) {
      const remedy = `listen on any but ${QUEUE_PROXY_PORTS.join(', ')}`;
      yield { path: [...path, 'port'], message: "Knative's queue-proxy has this port", remedy };
    }
    for (const { name } of container.env ?? []) {
      if (!RESERVED_VARIABLES.includes(name) && (name !== 'PORT' || isSidecar)) continue;
      const remedy = name === 'PORT' ? 'use the prop port' : 'leave it out';
      yield { path: [...path, 'env', name], message: 'Knative sets this variable', remedy };
    }
    if (container.securityContext?.runAsUser === 0 && container.securityContext.runAsNonRoot) {
      const message = 'user 0 is root, so the container would not start';
      yield { path: [...path, 'securityContext'], message, remedy: 'use another, or ensureNonRoot: false' };
    }
    yield* resourceProblems(container.resources ?? {}, [...path, 'resources']);
    yield* unstatedDefaults(subject, placed);
    yield* mountProblems(subject, placed);
    yield* probeProblems(subject, placed);
  }
}

/** The webhook takes these, and the Revision then never gets a pod that runs. */
function* resourceProblems(resources: core.ResourceRequirements, path: KeyPath): Iterable<Problem> {
  for (const side of ['requests', 'limits'] as const) {
    for (const [name, amount] of Object.entries(resources[side] ?? {})) {
      const where = [...path, side, name];
      const limit = resources.limits?.[name];
      if (!RESOURCES.some((known) => known === name) && !/\/|^hugepages-/.test(name)) {
        yield { path: where, message: 'there is no such resource', remedy: suggest(name, RESOURCES) };
      } else if (name !== 'cpu' && /\dm$/.test(amount)) {
        yield {
          path: where,
          message: '"m" means thousandths',
          remedy: 'write Mi for mebibytes, as in 256Mi',
        };
      } else if (limit !== undefined && parseQuantity(amount) > parseQuantity(limit)) {
        yield {
          path: where,
          message: `${amount} is above the limit, ${limit}`,
          remedy: 'change one of the two',
        };
      }
    }
  }
}

/** Knative adds these once. To a named Revision, a second apply without them is a change, which it refuses. */
function* unstatedDefaults({ template, install }: Subject, { container, path }: Placed): Iterable<Problem> {
  if (!template.metadata?.name || path[0] === 'initContainers') return;
  for (const side of ['request', 'limit'] as const) {
    for (const name of RESOURCES.filter((each) => container.resources?.[`${side}s`]?.[each] === undefined)) {
      const amount = install?.value('defaults', `revision-${name}-${side}`);
      const message =
        "with a named revision, a second apply would lose the install's default, and be refused";
      if (amount)
        yield { path: [...path, 'resources', `${side}s`, name], message, remedy: `state it: '${amount}'` };
    }
  }
}

function* mountProblems(subject: Subject, { container, path }: Placed): Iterable<Problem> {
  const seen = new Set<string>();
  for (const { mountPath } of container.volumeMounts ?? []) {
    const where = [...path, 'volumes', mountPath];
    const folder = posix.normalize(mountPath).replace(/(?<=.)\/$/, '');
    if (RESERVED_PATHS.includes(folder)) {
      yield { path: where, message: 'Knative reserves this path', remedy: 'mount it elsewhere' };
    } else if (seen.has(folder)) {
      yield { path: where, message: `${folder} is mounted twice`, remedy: 'keep one of the two' };
    }
    if (RESERVED_PATHS_BEFORE_1_13.includes(folder)) yield* needsRelease(subject, '1.13', where);
    seen.add(folder);
  }
}

function* probeProblems(subject: Subject, { container, path, isSidecar }: Placed): Iterable<Problem> {
  for (const kind of ['readiness', 'liveness', 'startup'] as const) {
    const probe = container[`${kind}Probe`];
    if (!probe) continue;
    const where = [...path, 'probes', kind];
    if (kind === 'startup') yield* needsRelease(subject, '1.15', where);
    if (probe.grpc) yield* needsRelease(subject, '1.12', [...where, 'grpc']);
    const call = probe.httpGet ?? probe.tcpSocket ?? probe.grpc;
    if (isSidecar && call && !call.port) {
      yield { path: where, message: 'a sidecar has no port of its own', remedy: 'add port' };
    }
    if (kind === 'readiness' && !probe.periodSeconds && (probe.timeoutSeconds || probe.failureThreshold)) {
      const message = 'with no period, Knative takes neither timeout nor failureThreshold';
      yield { path: where, message, remedy: 'add period' };
    }
  }
}
