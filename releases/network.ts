import type { LabelSelector } from 'kubernetes-types/meta/v1.js';

/** Where pods serve Prometheus' metrics. Pods with a `portName` or a `container` get a monitor. */
export interface MetricsEndpoint {
  readonly port: number;
  readonly portName?: string;
  /** For pods that do not declare the port. */
  readonly container?: string;
  /** @default /metrics */
  readonly path?: string;
  /** Having no pod is no fault, so it has no alert. */
  readonly scalesToZero?: boolean;
}

/** Pods that have the same connections. No pod is in two groups. */
export interface PodGroup {
  /** Its workload's name. It names the group's policy and monitor too. */
  readonly name: string;
  /** Absent for pods that run wherever users have Services. */
  readonly namespace?: string;
  readonly selector: LabelSelector;
  /** Someone else runs them, so they may be elsewhere, and may have traffic that we do not know. */
  readonly isForeign?: boolean;
  /** Gives them the flows to the API server and to DNS. */
  readonly usesApi?: boolean;
  /** Gives them the flows to the collectors that Serving's ConfigMaps name. */
  readonly sendsTelemetry?: boolean;
  /** Gives them the flow from the API server. */
  readonly webhookPort?: number;
  /** Gives them the flow from Prometheus. */
  readonly metrics?: MetricsEndpoint;
  /** Gives them a gateway's flows. */
  readonly gateway?: GatewayPorts;
}

export interface GatewayPorts {
  /** Absent when it may listen on any. */
  readonly ports?: readonly number[];
  /** Where it is probed, if not on `ports`. */
  readonly probePorts?: readonly number[];
  /** Those that requests from outside arrive on, where a Service shows them. */
  readonly external?: readonly number[];
  /** Likewise for requests from inside the cluster. */
  readonly local?: readonly number[];
}

/** A peer whose address synth cannot know, so that a policy can limit only its ports. */
export type Unlocated = 'the API server' | 'DNS' | 'Prometheus' | 'any address';

/** No policy can keep the kubelet from a pod of its node. */
export type Peer = PodGroup | Unlocated | 'any pod' | 'any pod with a sidecar' | 'the kubelet';

/** Connections, in the direction in which they are opened. */
export interface Flow {
  readonly from: readonly Peer[];
  readonly to: readonly Peer[];
  /** The ports of the pods, not of their Services. Absent for any TCP port. DNS has UDP too. */
  readonly ports?: readonly number[];
  /** The ports of a gateway that must all be open. Where they are not known, one of `ports` will do. */
  readonly neededPorts?: readonly number[];
  /** Completes "for …". */
  readonly purpose: string;
  /** Knative works without it, so `check` does not ask for it. */
  readonly isOptional?: boolean;
  /** Limits the groups that have no namespace to these. */
  readonly namespaces?: readonly string[];
}

export interface Network {
  readonly groups: readonly PodGroup[];
  readonly flows: readonly Flow[];
}

/** What one part of an install adds to its network. */
export interface NetworkPart extends Network {
  /** Its flows with the groups of every part, later ones too. */
  readonly flowsWith?: (groups: readonly PodGroup[]) => Flow[];
}

/** What a provider's or a third party's flows can refer to. */
export interface NetworkContext {
  /** Serving's release. */
  readonly version: string;
  readonly ingressVersion: string;
  /** Knative's namespace. */
  readonly namespace: string;
  /** The resolved settings, of which a descriptor knows its own part. */
  readonly settings: object;
  /** The data of a ConfigMap of the install, by default in Knative's namespace. */
  readonly configData: (name: string, namespace?: string) => Readonly<Record<string, string>>;
  /** Whether the install has a workload, by default in Knative's namespace. */
  readonly has: (workload: string, namespace?: string) => boolean;
  /** The groups that came before: Serving's, then the provider's, then those of earlier third parties. */
  readonly groups: readonly PodGroup[];
}

export const REVISION_PODS: PodGroup = {
  name: 'queue-proxy',
  selector: { matchExpressions: [{ key: 'serving.knative.dev/revision', operator: 'Exists' }] },
  sendsTelemetry: true,
  metrics: { port: 9091, portName: 'http-usermetric', scalesToZero: true },
};

/** The pods of a workload that has its name as the label `app`. */
export function podsOfApp(name: string, namespace: string, traits: Partial<PodGroup> = {}): PodGroup {
  return { name, namespace, selector: { matchLabels: { app: name } }, ...traits };
}

/** The ports on which the activator and queue-proxy take requests: HTTP/1, HTTP/2 and, with internal TLS, HTTPS. */
export function requestPorts({ configData }: Pick<NetworkContext, 'configData'>): number[] {
  const network = configData('config-network');
  const keys = ['system-internal-tls', 'internal-encryption', 'dataplane-trust'];
  const hasTls = keys.some((key) => !/^(disabled|false|)$/i.test(network[key]?.trim() ?? ''));
  return [8012, 8013, ...(hasTls ? [8112] : [])];
}

export const isPodGroup = (peer: Peer): peer is PodGroup => typeof peer !== 'string';
