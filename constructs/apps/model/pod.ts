import { Lazy } from 'cdk8s';
import type * as core from 'kubernetes-types/core/v1.js';
import { valueAt } from '../../../core/field-path.js';
import { isRecord } from '../../../core/manifest.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import type { AppContainer, AppEnvSource, AppProbe, AppVolume } from '../props/container.js';
import { secondsOf } from '../props/read.js';
import type { AppRevision, KnativeAppProps } from '../props/types.js';

const DEFAULT_PORT = 8080;

type Reference = string | { readonly name: string; readonly metadata?: { readonly namespace?: string } };

/** Writes an app's pod, and notes the props that cannot be written. */
export class PodWriter {
  readonly problems: Problem[] = [];
  /** By what they mount, so that containers share them. */
  private readonly volumes = new Map<string, core.Volume>();

  constructor(private readonly namespace: string | undefined) {}

  pod(props: AppRevision & Pick<KnativeAppProps, 'revision'>): core.PodSpec {
    const { port = DEFAULT_PORT, protocol, serviceAccount, fsGroup } = props;
    const containers = [
      { ...this.container(props, [], port), ports: [{ name: protocol, containerPort: port }] },
      ...Object.entries(props.sidecars ?? {}).map(([name, sidecar]) => ({
        name,
        ...this.container(sidecar, ['sidecars', name]),
      })),
    ] as core.Container[];
    return {
      containers: props.revision ? withKnativeDefaults(containers) : containers,
      volumes: unlessEmpty([...this.volumes.values()]),
      serviceAccountName: serviceAccount && this.nameOf(serviceAccount, ['serviceAccount']),
      automountServiceAccountToken: serviceAccount ? undefined : false,
      imagePullSecrets: unlessEmpty(props.imagePullSecrets)?.map((secret, index) => ({
        name: this.nameOf(secret, ['imagePullSecrets', index]),
      })),
      nodeSelector: Object.keys(props.nodeSelector ?? {}).length > 0 ? props.nodeSelector : undefined,
      tolerations: unlessEmpty(props.tolerations),
      securityContext: fsGroup === undefined ? undefined : { fsGroup },
    };
  }

  /** The name of an object that must be in the app's namespace. */
  nameOf(reference: Reference, path: KeyPath): string {
    if (typeof reference === 'string') return reference;
    const namespace = reference.metadata?.namespace;
    if (namespace && this.namespace && namespace !== this.namespace) {
      this.problems.push({
        path,
        message: `${reference.name} is in the namespace ${namespace}, and the app is in ${this.namespace}`,
        remedy: 'put both in one namespace',
      });
    }
    return reference.name;
  }

  private container(props: AppContainer, path: KeyPath, port?: number): Omit<core.Container, 'name'> {
    const { resources, probes = {}, securityContext: security = {} } = props;
    const env = Object.entries(props.env ?? {}).map(([name, value]) => ({
      name,
      ...this.envValue(value, [...path, 'env', name]),
    }));
    const mounts = Object.entries(props.volumes ?? {}).map(([mountPath, volume]) => ({
      mountPath,
      ...this.mount(volume, [...path, 'volumes', mountPath]),
    }));
    return {
      image: props.image,
      command: unlessEmpty(props.command),
      args: unlessEmpty(props.args),
      workingDir: props.workingDir,
      env: unlessEmpty(env),
      envFrom: unlessEmpty(props.envFrom)?.map((source, index) => ({
        [source.kind === 'Secret' ? 'secretRef' : 'configMapRef']: {
          name: this.nameOf(source, [...path, 'envFrom', index]),
        },
      })),
      resources: resources && { requests: asText(resources.requests), limits: asText(resources.limits) },
      readinessProbe: probes.readiness && probeOf(probes.readiness, port),
      livenessProbe: probes.liveness && probeOf(probes.liveness, port),
      // Knative fills in no port here, and Kubernetes would refuse the pod.
      startupProbe: probes.startup && probeOf({ ...probes.startup, port: probes.startup.port ?? port }, port),
      volumeMounts: unlessEmpty(mounts),
      securityContext: {
        runAsNonRoot: security.ensureNonRoot ?? true,
        runAsUser: security.user,
        runAsGroup: security.group,
        readOnlyRootFilesystem: security.readOnlyRootFilesystem,
        allowPrivilegeEscalation: security.allowPrivilegeEscalation ?? false,
        capabilities: { drop: ['ALL'], add: unlessEmpty(security.capabilities) },
        seccompProfile: { type: 'RuntimeDefault' },
      },
    };
  }

  private envValue(value: unknown, path: KeyPath): Omit<core.EnvVar, 'name'> {
    if (value instanceof Lazy) return { value: value as unknown as string };
    if (!isRecord(value)) return { value: String(value) };
    if ('valueFrom' in value) return fromEnvValue(value);
    const { secret, configMap = '', key, optional } = value as unknown as AppEnvSource;
    const selector = { name: this.nameOf(secret ?? configMap, path), key, optional };
    return { valueFrom: secret ? { secretKeyRef: selector } : { configMapKeyRef: selector } };
  }

  private mount(props: AppVolume, path: KeyPath): Omit<core.VolumeMount, 'mountPath'> {
    const { secret, configMap, claim, emptyDir, subPath } = props;
    const isConfiguration = Boolean(secret ?? configMap);
    const readOnly = props.readOnly ?? isConfiguration;
    if (isConfiguration && !readOnly) {
      const message = 'a Secret or a ConfigMap cannot be written to';
      this.problems.push({
        path: [...path, 'readOnly'],
        message,
        remedy: 'leave it out, or mount an emptyDir',
      });
    }
    const source = secret ?? configMap ?? claim;
    const name = source ? this.nameOf(source, path) : (emptyDir?.name ?? JSON.stringify(path));
    const kind = (secret && 'secret') ?? (configMap && 'config') ?? (claim && 'claim') ?? 'folder';
    const volume = this.volumes.get(`${kind}/${name}`) ?? { name: `${kind}-${this.volumes.size + 1}` };
    this.volumes.set(`${kind}/${name}`, volume);

    if (secret) volume.secret = { secretName: name };
    if (configMap) volume.configMap = { name };
    if (claim) {
      const isWritten = !readOnly || volume.persistentVolumeClaim?.readOnly === false;
      volume.persistentVolumeClaim = { claimName: name, readOnly: !isWritten };
    }
    if (emptyDir) {
      const { medium, sizeLimit = emptyDir.sizeLimit?.toString() } = volume.emptyDir ?? {};
      volume.emptyDir = { medium: emptyDir.memory ? 'Memory' : medium, sizeLimit };
      if (emptyDir.sizeLimit !== undefined && emptyDir.sizeLimit.toString() !== sizeLimit) {
        const message = `another mount gives the folder ${name} a limit of ${sizeLimit}`;
        this.problems.push({ path: [...path, 'emptyDir'], message, remedy: 'give sizeLimit once' });
      }
    }
    return { name: volume.name, subPath, readOnly: readOnly || undefined };
  }
}

/** cdk8s-plus wraps a divisor in a class, which only its own objects unwrap. */
function fromEnvValue({ value, valueFrom }: Omit<core.EnvVar, 'name'>): Omit<core.EnvVar, 'name'> {
  const divisor = valueAt(valueFrom, ['resourceFieldRef', 'divisor', 'value']) as string | undefined;
  if (divisor === undefined || !valueFrom?.resourceFieldRef) return { value, valueFrom };
  return { valueFrom: { resourceFieldRef: { ...valueFrom.resourceFieldRef, divisor } } };
}

function probeOf(probe: AppProbe, appPort: number | undefined): core.Probe {
  const { path, command, grpc, port } = probe;
  const handlers = {
    httpGet: path && { path, port },
    exec: command && { command: [...command] },
    // Knative fills in the port of HTTP and TCP probes.
    grpc: grpc ? { port: port ?? appPort } : undefined,
    tcpSocket: path || command || grpc ? undefined : { port },
  };
  return {
    ...(handlers as core.Probe),
    initialDelaySeconds: secondsOf(probe.initialDelay),
    periodSeconds: secondsOf(probe.period),
    timeoutSeconds: secondsOf(probe.timeout),
    failureThreshold: probe.failureThreshold,
  };
}

function asText(
  amounts: Readonly<Record<string, string | number>> | undefined,
): Record<string, string> | undefined {
  return (
    amounts && Object.fromEntries(Object.entries(amounts).map(([name, amount]) => [name, String(amount)]))
  );
}

export function unlessEmpty<Item>(items: readonly Item[] | undefined): Item[] | undefined {
  return items?.length ? [...items] : undefined;
}

/**
 * The containers as Knative would store them. It adds no default to a Revision whose name stays, and an apply replaces
 * the whole list, so without these a second apply would count as a change to that Revision, and be refused.
 */
function withKnativeDefaults(containers: readonly core.Container[]): core.Container[] {
  return containers.map((container, index) => {
    const { readinessProbe = index === 0 ? ({ tcpSocket: {} } as core.Probe) : undefined } = container;
    return {
      ...container,
      name: index === 0 ? 'user-container' : container.name,
      readinessProbe: withService(readinessProbe && withThresholds(readinessProbe)),
      livenessProbe: withService(container.livenessProbe),
      startupProbe: withService(container.startupProbe),
    };
  });
}

function withThresholds(probe: core.Probe): core.Probe {
  const { periodSeconds, failureThreshold = 3, timeoutSeconds = 1 } = probe;
  return { ...probe, successThreshold: 1, ...(periodSeconds && { failureThreshold, timeoutSeconds }) };
}

function withService(probe: core.Probe | undefined): core.Probe | undefined {
  return probe?.grpc ? { ...probe, grpc: { ...probe.grpc, service: '' } } : probe;
}
