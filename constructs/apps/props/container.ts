import type { Duration } from 'cdk8s';
import type { EnvValue, IConfigMap, IPersistentVolumeClaim, ISecret } from 'cdk8s-plus-27';

export interface AppContainer {
  /** No mirror of the install applies to it. */
  readonly image: string;
  /**
   * The program to run, and its first arguments.
   * @default the image's entrypoint
   */
  readonly command?: readonly string[];
  /**
   * The program's arguments.
   * @default the image's, unless `command` is given
   */
  readonly args?: readonly string[];
  /**
   * The folder that the program starts in.
   * @default the image's
   */
  readonly workingDir?: string;
  /**
   * Environment variables, by name.
   * @default none but Knative's own
   */
  readonly env?: Readonly<Record<string, string | number | boolean | AppEnvSource | EnvValue>>;
  /**
   * Each of their keys becomes an environment variable.
   * @default none
   */
  readonly envFrom?: readonly (ISecret | IConfigMap)[];
  /**
   * Requests and limits.
   * @default the install's, which is none
   */
  readonly resources?: AppResources;
  /**
   * How the kubelet and Knative test the container.
   * @default the app is ready once its port is open
   */
  readonly probes?: AppProbes;
  /**
   * What is mounted, by path.
   * @default nothing
   */
  readonly volumes?: Readonly<Record<string, AppVolume>>;
  /**
   * The container's user and privileges.
   * @default what the Pod Security Standard `restricted` asks for
   */
  readonly securityContext?: AppSecurityContext;
}

/** It takes no requests, so each of its probes needs a `port` or a `command`. */
export type AppSidecar = AppContainer;

/** One key of either a Secret or a ConfigMap. */
export interface AppEnvSource {
  /** @default none */
  readonly secret?: ISecret | string;
  /** @default none */
  readonly configMap?: IConfigMap | string;
  readonly key: string;
  /**
   * The container starts without it too.
   * @default false
   */
  readonly optional?: boolean;
}

/** Quantities by resource, such as `{ cpu: '250m', memory: '256Mi' }`. */
export interface AppResources {
  /** @default the install's, or else the limits */
  readonly requests?: Readonly<Record<string, string | number>>;
  /** @default the install's, which is none */
  readonly limits?: Readonly<Record<string, string | number>>;
}

export interface AppProbes {
  /** @default the app's port is open; none for a sidecar */
  readonly readiness?: AppProbe;
  /** @default none */
  readonly liveness?: AppProbe;
  /**
   * From Knative 1.15.
   * @default none
   */
  readonly startup?: AppProbe;
}

/** It has one of `path`, `command` and `grpc`, or else opens a TCP connection. A time is a `Duration`, or seconds. */
export interface AppProbe {
  /**
   * Sends an HTTP GET.
   * @default none
   */
  readonly path?: string;
  /**
   * Runs in the container.
   * @default none
   */
  readonly command?: readonly string[];
  /**
   * Calls gRPC's health service, from Knative 1.12.
   * @default false
   */
  readonly grpc?: boolean;
  /** @default the app's port; a sidecar has none */
  readonly port?: number;
  /** @default 0 */
  readonly initialDelay?: Duration | number;
  /** @default 10 seconds; for readiness, as fast as Knative can, until the first success */
  readonly period?: Duration | number;
  /**
   * For readiness, it needs a `period`.
   * @default 1 second
   */
  readonly timeout?: Duration | number;
  /**
   * For readiness, it needs a `period`.
   * @default 3
   */
  readonly failureThreshold?: number;
}

/** It has one of `secret`, `configMap`, `claim` and `emptyDir`. */
export interface AppVolume {
  /** @default none */
  readonly secret?: ISecret | string;
  /** @default none */
  readonly configMap?: IConfigMap | string;
  /**
   * Needs the feature flag `kubernetes.podspec-persistent-volume-claim`, and `…-write` unless it is `readOnly`.
   * @default none
   */
  readonly claim?: IPersistentVolumeClaim | string;
  /**
   * A folder that lasts as long as the pod.
   * @default none
   */
  readonly emptyDir?: AppEmptyDir;
  /**
   * Mounts one file or folder of the volume.
   * @default all of it
   */
  readonly subPath?: string;
  /** @default false; a Secret and a ConfigMap are always read-only */
  readonly readOnly?: boolean;
}

export interface AppEmptyDir {
  /**
   * Mounts with the same name share one folder.
   * @default a folder of its own
   */
  readonly name?: string;
  /** @default none */
  readonly sizeLimit?: string;
  /**
   * Keeps the files in memory, which counts against the container's limit.
   * @default false
   */
  readonly memory?: boolean;
}

export interface AppSecurityContext {
  /**
   * An image that runs as root, or names its user by a word, needs one.
   * @default the image's
   */
  readonly user?: number;
  /** @default the image's */
  readonly group?: number;
  /**
   * The container does not start as root.
   * @default true
   */
  readonly ensureNonRoot?: boolean;
  /** @default false */
  readonly readOnlyRootFilesystem?: boolean;
  /** @default false */
  readonly allowPrivilegeEscalation?: boolean;
  /**
   * The Linux capabilities to keep. Needs the feature flag `kubernetes.containerspec-addcapabilities`.
   * @default none
   */
  readonly capabilities?: readonly string[];
}
