import type { Network, NetworkContext } from '../network.js';

export type InstallMode = 'manifest' | 'existing' | 'istioctl';

/** What an install has chosen for a third party. */
export interface ThirdPartySettings {
  readonly install: InstallMode;
  /** Set when it may run elsewhere than in its manifest's namespaces. */
  readonly namespace?: string;
  /** Set when its release follows from Knative's. */
  readonly version?: string;
}

/** A small valid object, whose dry run shows that the webhook for its resource answers. */
export interface WebhookSample {
  readonly group: string;
  readonly version: string;
  readonly resource: string;
  readonly kind: string;
  readonly name?: string;
  readonly spec?: object;
}

/** Describes objects. Each field that is given must hold. */
export interface ObjectPattern {
  /** Each as `Kind`, or as `Kind.group`. */
  readonly types: readonly string[];
  readonly name?: string;
  readonly namespace?: string;
  /** One of these is present, with `value` if that is given. */
  readonly labels?: readonly string[];
  readonly value?: string;
  /** One of these is present. */
  readonly annotations?: readonly string[];
  /** The only field manager that has written it. */
  readonly manager?: string;
  readonly ownerKind?: string;
}

/** A kind of which we make objects that others may refer to by name. */
export interface NamedKind {
  /** As `Kind.group`. */
  readonly type: string;
  /** A field of `spec` that holds a `kind` and a `name`. */
  readonly reference: string;
  /** An annotation that holds the name. */
  readonly annotation: string;
}

/** A Deployment that rests at zero until one of the software's controllers scales it and writes its variables. */
export interface ControlledWorkload {
  readonly name: string;
  /** The variables that the controller writes as the manifest does, in the controller's order. */
  readonly variables: readonly string[];
}

export const INGRESS_TYPE = 'Ingress.networking.k8s.io';
export const GATEWAY_TYPE = 'Gateway.gateway.networking.k8s.io';

/** All that the model and the installer know of another project's software, which comes from its own manifest. */
export interface ThirdPartyDescriptor {
  /** The value of its objects' component label. */
  readonly name: string;
  /** Its key in the `thirdParty` prop of `Knative`. */
  readonly prop: string;
  /** Its section of a configuration, which has the key `manifest`, and `install` where there is a choice. */
  readonly configKey: readonly string[];
  /** The component of Knative's that publishes its manifest, as `{component}` of `releaseFiles.source`. */
  readonly publisher?: string;
  /** The namespaces of its official manifest, the main one first. */
  readonly namespaces: readonly [string, ...string[]];
  /** The names of that manifest's Deployments, DaemonSets and StatefulSets. */
  readonly workloads: readonly string[];
  /** Those that run beside its gateways and steer them, so that `status` shows them whoever installed them. */
  readonly gatewayControllers?: readonly string[];
  /** An API group that a cluster serves when it has this software's CRDs. */
  readonly apiGroup: string;
  /** Objects that prove its webhooks. */
  readonly webhookSamples: readonly WebhookSample[];
  /** The webhook configurations that may never be called or get rules, so that `apply` cannot wait for them. */
  readonly idleWebhooks?: RegExp;
  /** What it creates by itself, or Knative for it, and so is no user's. */
  readonly generated: readonly ObjectPattern[];
  /** Its API groups are this domain and those below it. Whoever has an object of one uses it. */
  readonly apiDomain: string;
  /** The objects of other kinds that use it. */
  readonly usedBy: readonly ObjectPattern[];
  /** The classes of Ingresses and Gateways that it serves: by their name, or by their controller's. */
  readonly classes?: { readonly name: RegExp; readonly controller: RegExp };
  readonly namedKinds?: readonly NamedKind[];
  /** Whether users' Gateway API Gateways may depend on it. */
  readonly implementsGatewayApi: boolean;
  readonly controlledWorkloads?: readonly ControlledWorkload[];
  /** The ConfigMaps that its programs read only when they start, though they mount none. */
  readonly readAtStart?: readonly string[];
  /** The containers that it adds to users' pods. */
  readonly addedContainers?: readonly string[];
  /** Its pods and their flows, from which its network policies, their check and its monitors follow. */
  readonly network?: (context: NetworkContext) => Network;

  /** Its part of the resolved settings. Undefined when the install does not use it. */
  settingsIn(settings: object): ThirdPartySettings | undefined;
  /** What `{version}` in a manifest's source stands for. `configured` is the `version` in its section. */
  manifestRelease(versions: { serving: string; ingress: string; configured?: string }): string;
  /** Where the manifest is several files: what `{file}` in a source, and in the official URL, stands for. */
  manifestFiles?(settings: object): readonly string[];
  /** Those of its `workloads` that the settings do without. */
  leftOut?(settings: object): readonly string[];
  officialManifest(release: string): OfficialManifest;
}

export interface OfficialManifest {
  /** The release that published it: an earlier one, where the wanted release has no such file. */
  readonly release: string;
  readonly url: string;
  /** Absent where we do not know the published bytes. */
  readonly sha256?: string;
}

export function githubAsset(repository: string, tag: string, file: string): string {
  return `https://github.com/${repository}/releases/download/${tag}/${file}`;
}
