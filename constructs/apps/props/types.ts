import type { ApiObject, Duration } from 'cdk8s';
import type { ISecret, IServiceAccount } from 'cdk8s-plus-27';
import type { Broker } from '../../../imports/eventing.knative.dev.js';
import type { Knative } from '../../knative/index.js';
import type { AppContainer, AppSidecar } from './container.js';

export type Strings = Readonly<Record<string, string>>;

export interface KnativeAppProps extends AppRevision {
  /**
   * The Service's name, namespace, labels and annotations.
   * @default a name that cdk8s generates, and the chart's namespace and labels
   */
  readonly metadata?: AppMetadata;
  /**
   * With `cluster-local`, only the cluster and the app's `domains` reach it.
   * @default public
   */
  readonly visibility?: 'public' | 'cluster-local';
  /**
   * Names this Revision: `v2` gives `NAME-v2`. Change it whenever the pods change, as a Revision never does.
   * @default Knative numbers them: `00001`, `00002` and so on
   */
  readonly revision?: string;
  /**
   * How requests are split between Revisions. The shares must sum to 100.
   * @default all to the latest Revision that is ready
   */
  readonly traffic?: readonly AppTraffic[];
  /**
   * Host names of your own.
   * @default none
   */
  readonly domains?: readonly (string | AppDomain)[];
  /**
   * The events that the app gets, by a name of your choice. Each is a Trigger, `NAME-KEY`.
   * @default none
   */
  readonly subscriptions?: Readonly<Record<string, AppSubscription>>;
  /**
   * The install that the app runs on, and is checked against.
   * @default the nearest `Knative` of the same `App`, if it has one
   */
  readonly knative?: Knative;
}

/** The props that a Revision holds, and that never change in it. */
export interface AppRevision extends AppContainer {
  /**
   * The labels and annotations of each Revision and its pods.
   * @default none
   */
  readonly podMetadata?: AppPodMetadata;
  /**
   * The port that the container listens on. Knative passes it as `PORT`.
   * @default 8080
   */
  readonly port?: number;
  /**
   * `h2c` is HTTP/2 without TLS, as gRPC needs.
   * @default http1
   */
  readonly protocol?: 'http1' | 'h2c';
  /**
   * The most requests that one pod gets at a time; 0 for no limit.
   * @default the install's, which is no limit
   */
  readonly concurrency?: number;
  /**
   * How long a request may take.
   * @default the install's
   */
  readonly timeouts?: AppTimeouts;
  /**
   * How many pods there are, and by which metric.
   * @default the install's, which scales by concurrency and down to zero
   */
  readonly scale?: AppScale;
  /**
   * More containers in each pod, by name.
   * @default none
   */
  readonly sidecars?: Readonly<Record<string, AppSidecar>>;
  /**
   * The account that the pods run as.
   * @default the namespace's `default`, with no token in the pod
   */
  readonly serviceAccount?: IServiceAccount | string;
  /**
   * The Secrets to pull the images with.
   * @default those of the service account
   */
  readonly imagePullSecrets?: readonly (ISecret | string)[];
  /**
   * Needs the feature flag `kubernetes.podspec-nodeselector`.
   * @default any node
   */
  readonly nodeSelector?: Strings;
  /**
   * Needs the feature flag `kubernetes.podspec-tolerations`.
   * @default none
   */
  readonly tolerations?: readonly AppToleration[];
  /**
   * The group that owns the files of a claim. Needs the feature flag `kubernetes.podspec-securitycontext`.
   * @default as the volume has them
   */
  readonly fsGroup?: number;
}

export interface AppPodMetadata {
  /** @default none */
  readonly labels?: Strings;
  /** @default none */
  readonly annotations?: Strings;
}

export interface AppMetadata extends AppPodMetadata {
  /**
   * The first label of the app's host name.
   * @default generated from the construct's path
   */
  readonly name?: string;
  /** @default the chart's */
  readonly namespace?: string;
}

/** Each is a `Duration`, or a number of seconds. */
export interface AppTimeouts {
  /**
   * For a whole request.
   * @default the install's, which is 300 seconds
   */
  readonly request?: Duration | number;
  /**
   * For the first byte of a response.
   * @default the install's, which is as long as the request may take
   */
  readonly responseStart?: Duration | number;
  /**
   * For a response that has begun to send more.
   * @default the install's, which is no limit
   */
  readonly idle?: Duration | number;
  /**
   * For a new Revision to get ready.
   * @default the install's, which is 600 seconds
   */
  readonly ready?: Duration | number;
}

export interface AppScale {
  /**
   * The fewest pods.
   * @default the install's, which is 0
   */
  readonly min?: number;
  /**
   * The most pods; 0 for no limit.
   * @default the install's, which is no limit
   */
  readonly max?: number;
  /**
   * The pods that a new Revision starts with.
   * @default the install's, which is 1
   */
  readonly initial?: number;
  /**
   * `cpu` and `memory` need the HPA extension, and never scale to zero.
   * @default concurrency
   */
  readonly metric?: 'concurrency' | 'rps' | 'cpu' | 'memory';
  /**
   * Per pod: requests at a time, requests a second, percent of the CPU request, or mebibytes.
   * @default the install's, which is 100 at a time or 200 a second; 80 for `cpu`; `memory` needs one
   */
  readonly target?: number;
  /**
   * The percentage of the target at which pods are added.
   * @default the install's, which is 70
   */
  readonly utilization?: number;
  /**
   * The time over which the metric is averaged, as a `Duration` or in seconds.
   * @default the install's, which is 60 seconds
   */
  readonly window?: Duration | number;
  /**
   * How long the load must stay low before pods are removed, as a `Duration` or in seconds.
   * @default the install's, which is 0
   */
  readonly downDelay?: Duration | number;
}

export interface AppTraffic {
  /**
   * A Revision of this app: `v1`, or in full `NAME-v1`.
   * @default the latest that is ready
   */
  readonly revision?: string;
  /** @default 0 */
  readonly percent?: number;
  /**
   * Gives the Revision a URL of its own; see `tagUrl`.
   * @default none
   */
  readonly tag?: string;
  /**
   * All that an earlier `revision` was made from; it takes nothing from the app's own props. `apply` makes the Revision
   * where it is missing.
   * @default the Revision must be in the cluster
   */
  readonly template?: AppRevision;
}

export interface AppDomain {
  readonly name: string;
  /**
   * Holds the domain's certificate.
   * @default the install issues one, if it has `tls`
   */
  readonly tlsSecret?: ISecret | string;
  /**
   * Adds the ClusterDomainClaim that gives the domain to the namespace. Writing it takes cluster-wide rights.
   * @default true
   */
  readonly claim?: boolean;
}

export interface AppSubscription {
  /** A Broker in the app's namespace. */
  readonly broker: Broker | string;
  /**
   * CloudEvents attributes that must all match exactly, such as `type`.
   * @default every event
   */
  readonly filter?: Strings;
  /**
   * Where the events are posted.
   * @default /
   */
  readonly path?: string;
  /**
   * What happens to an event that the app does not take. It replaces all of the Broker's `delivery`.
   * @default the Broker's
   */
  readonly delivery?: AppDelivery;
}

export interface AppDelivery {
  /**
   * How many more times an event is sent.
   * @default 10
   */
  readonly retry?: number;
  /**
   * Whether the wait between tries doubles, or grows by `backoffDelay`.
   * @default exponential
   */
  readonly backoffPolicy?: 'exponential' | 'linear';
  /**
   * The unit of that wait, as a `Duration` or in seconds, to a tenth of a second.
   * @default 0.2
   */
  readonly backoffDelay?: Duration | number;
  /**
   * Gets the event after the last try: a `KnativeApp` or an object with an address, in the app's namespace, or a URL.
   * @default none
   */
  readonly deadLetterSink?: { readonly service: ApiObject } | ApiObject | string;
}

export interface AppToleration {
  /** @default every taint */
  readonly key?: string;
  /** @default Equal */
  readonly operator?: 'Equal' | 'Exists';
  /** @default empty */
  readonly value?: string;
  /** @default every effect */
  readonly effect?: 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
  /** @default no limit */
  readonly tolerationSeconds?: number;
}
