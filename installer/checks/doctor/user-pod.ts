import type { ContainerStateTerminated, ContainerStatus } from 'kubernetes-types/core/v1.js';
import { redact } from '../../../core/disclosure/redact.js';
import { allContainers, type Manifest, type Typed } from '../../../core/manifest.js';
import { counted } from '../../../core/text.js';
import { QUEUE_PROXY } from '../../knative/revisions.js';
import { statusesOf, type Pod } from '../../kube/pods.js';
import { pullCauseOf } from '../../kube/pulls.js';
import { conditionOf } from '../../kube/resources.js';
import { lastOutput } from './container-output.js';
import { stateOf } from './pod-state.js';

const DEFAULT_PORT = 8080;
/** A container that has run for longer is no longer explained by its last exit. */
const RECENT_EXIT_MS = 120_000;

/** Why a pod of a Revision does not serve. */
export interface Explanation {
  readonly cause: string;
  readonly remedy?: string;
  /** What its containers printed. */
  readonly output?: readonly string[];
  /** False where a slow start looks the same. */
  readonly isCertain: boolean;
}

/** What there is to read about a pod beyond its status. */
export interface PodRecords {
  /** Its warnings, oldest first. */
  readonly events: readonly Typed<'Event'>[];
  log(container: string, previous: boolean): Promise<string | undefined>;
}

export const NO_RECORDS: PodRecords = { events: [], log: () => Promise.resolve(undefined) };

/** The pod of a Revision that is not Ready. queue-proxy is not ready whatever the cause, so it comes last. */
export async function explainPod(pod: Pod, records: PodRecords): Promise<Explanation> {
  const scheduled = conditionOf(pod, 'PodScheduled');
  if (scheduled?.status === 'False') {
    return {
      cause: `no node takes its pod: ${redact(scheduled.message ?? scheduled.reason ?? '', [pod])}`,
      remedy: "Lower the Service's requests, mend its placement, or add a node.",
      // A cluster autoscaler may be adding one.
      isCertain: false,
    };
  }
  const statuses = statusesOf(pod).sort((a, b) => Number(isQueueProxy(a)) - Number(isQueueProxy(b)));
  for (const status of statuses) {
    const explanation = explainWaiting(pod, status) ?? (await explainExit(pod, status, records));
    if (explanation) return explanation;
  }
  const init = pod.status?.initContainerStatuses?.find(({ ready, state }) => !ready && state?.running);
  if (init) {
    const output = lastOutput(init.name, await records.log(init.name, false), [pod]);
    return { cause: `its pod waits for the init container ${init.name}`, output, isCertain: false };
  }
  if (statuses.length > 0 && statuses.every(({ ready }) => ready))
    return { cause: 'its containers were ready, but its node or a readiness gate is not', isCertain: false };
  const isRunning =
    statuses.some(({ state }) => state?.running) && !statuses.some(({ state }) => state?.waiting);
  if (isRunning) return explainProbe(pod, records);
  return explainSetUp(records.events, pod) ?? { cause: `its pod is ${stateOf(pod)}`, isCertain: false };
}

const isQueueProxy = ({ name }: { name: string }): boolean => name === QUEUE_PROXY;

const CREATE_IT = "Create what is missing in the Service's namespace, or correct its name in the Service.";
const MISSING = /(secret|configmap|persistentvolumeclaim) "[^"]*" not found|couldn't find key|non-existent/i;

function explainWaiting(pod: Pod, { name, image, state }: ContainerStatus): Explanation | undefined {
  const { reason = '', message = reason } = state?.waiting ?? {};
  if (/Image|RegistryUnavailable/.test(reason)) {
    return {
      cause: `container ${name} cannot pull ${image}: ${redact(pullCauseOf(message), [pod]) || reason}`,
      remedy: "Correct the image's name, or give the Service's ServiceAccount a pull secret.",
      isCertain: true,
    };
  }
  if (!/^CreateContainer(Config)?Error$/.test(reason)) return undefined;
  return {
    cause: `container ${name} cannot be created: ${redact(message, [pod])}`,
    remedy: MISSING.test(message) ? CREATE_IT : "Correct the container's settings in the Service.",
    isCertain: true,
  };
}

function recentExit(status: ContainerStatus): ContainerStateTerminated | undefined {
  const { state, lastState, restartCount } = status;
  if (state?.terminated) return state.terminated;
  const age = Date.now() - Date.parse(lastState?.terminated?.finishedAt ?? '');
  return state?.running && (restartCount === 0 || age > RECENT_EXIT_MS) ? undefined : lastState?.terminated;
}

async function explainExit(
  pod: Pod,
  status: ContainerStatus,
  records: PodRecords,
): Promise<Explanation | undefined> {
  const { name, state, restartCount } = status;
  const exit = recentExit(status);
  const isInit = pod.status?.initContainerStatuses?.includes(status);
  if (!exit || (isInit && exit.exitCode === 0)) return undefined;

  // The kubelet keeps the end of the output in the status, also once the log is gone.
  const log = await records.log(name, !state?.terminated);
  const isRead = log && !log.startsWith('unable to retrieve container logs');
  const output = lastOutput(name, isRead ? log : exit.message, [pod]);
  const restarts = restartCount > 0 ? `, after ${counted(restartCount, 'restart')}` : '';
  const because = (what: string, remedy: string): Explanation => ({
    cause: `container ${name} ${what}`,
    remedy,
    output,
    isCertain: true,
  });

  if (exit.reason === 'OOMKilled') {
    const limit = allContainers(pod.spec).find((one) => one.name === name)?.resources?.limits?.memory;
    return because(
      `runs out of memory (OOMKilled, ${limit ? `limit ${limit}` : 'no limit'})${restarts}`,
      isQueueProxy(status)
        ? 'Raise config.deployment.queue-sidecar-memory-limit.'
        : "Raise the container's memory limit.",
    );
  }
  if (/^(StartError|ContainerCannotRun)$/.test(exit.reason ?? '')) {
    return because(`cannot be started${restarts}`, "Correct the container's command, or its image.");
  }
  const probe = failedProbe(records.events, name, /^(Liveness|Startup) probe/);
  // A container that crashes fails its probes too. One that the kubelet stops exits by a signal, or cleanly.
  if (probe && [0, 137, 143].includes(exit.exitCode)) {
    return because(
      `is stopped by the kubelet${restarts}: ${redact(probe, [pod])}`,
      "Correct the probe's path and port, or give it more time.",
    );
  }
  return exit.exitCode === 0
    ? because(`exits with code 0${restarts}`, 'The container must keep running, and serve HTTP on $PORT.')
    : because(`crashes with exit code ${exit.exitCode}${restarts}`, 'Mend what the container reports.');
}

function failedProbe(events: PodRecords['events'], container: string, kind: RegExp): string | undefined {
  return events.findLast(
    ({ reason, message = '', involvedObject }) =>
      reason === 'Unhealthy' && involvedObject.fieldPath?.endsWith(`{${container}}`) && kind.test(message),
  )?.message;
}

/** What keeps the kubelet from starting any container. Only events tell. */
export function explainSetUp(events: PodRecords['events'], source: Manifest): Explanation | undefined {
  const last = (reason: RegExp): Typed<'Event'>[] =>
    events.filter((event) => reason.test(event.reason ?? ''));
  const mounts = last(/^Failed(Mount|AttachVolume)$/).map(({ message = '' }) => message);
  // The kubelet follows the cause with a timeout that names none.
  const mount =
    mounts.findLast((message) => !message.startsWith('Unable to attach or mount')) ?? mounts.at(-1);
  if (mount) {
    const isCertain = MISSING.test(mount);
    const remedy = isCertain ? CREATE_IT : 'Mend the volume, or its storage driver.';
    return { cause: `a volume does not mount: ${redact(mount, [source])}`, remedy, isCertain };
  }
  const sandbox = last(/^FailedCreatePodSandBox$/).at(-1);
  return (
    sandbox && {
      cause: `the node cannot set its pod up: ${redact(sandbox.message ?? '', [source])}`,
      remedy: "Mend the node's container runtime or network plugin.",
      isCertain: false,
    }
  );
}

/** queue-proxy prints these as plain text, between its JSON lines. */
const PROBE_ERROR =
  /dial tcp|HTTP probe did not respond|^Get "|aggressive probe error|health rpc|service unhealthy|failed to connect service/;

/** Every container runs. queue-proxy probes the user's for the kubelet, but for exec and startup probes. */
async function explainProbe(pod: Pod, records: PodRecords): Promise<Explanation> {
  const own = pod.status?.containerStatuses?.find((status) => !status.ready && !isQueueProxy(status));
  const containers = pod.spec?.containers.filter((container) => !isQueueProxy(container)) ?? [];
  const serving = containers.find(({ ports }) => ports?.length) ?? containers[0];
  const name = own?.name ?? serving?.name ?? '';
  const [log, proxyLog] = await Promise.all([
    records.log(name, false),
    own ? undefined : records.log(QUEUE_PROXY, false),
  ]);
  const error = proxyLog?.split('\n').findLast((line) => !line.startsWith('{') && PROBE_ERROR.test(line));
  const because = (what: string, remedy: string): Explanation => ({
    cause: `container ${name} runs, but ${what}`,
    remedy,
    output: [...lastOutput(QUEUE_PROXY, error, [pod]), ...lastOutput(name, log, [pod])],
    isCertain: false,
  });

  const mendProbe = "Correct the probe's path and port, or mend what the container reports.";
  if (own) {
    const probe = failedProbe(records.events, name, /^(Readiness|Startup) probe/);
    return because(`has not passed its probe${probe ? `: ${redact(probe, [pod])}` : ''}`, mendProbe);
  }
  const listen = 'Have the container listen on $PORT, or name its port in the Service as containerPort.';
  const [, refused] = /:(\d+): connect: connection refused/.exec(error ?? '') ?? [];
  if (refused) return because(`nothing listens on port ${refused}, where Knative expects it`, listen);
  if (error) return because('fails its readiness probe', mendProbe);
  const port = serving?.ports?.[0]?.containerPort ?? DEFAULT_PORT;
  return because(`queue-proxy has not found it ready on port ${port}`, listen);
}
