import type { Construct } from 'constructs';
import type { KnativeConfig } from '../../config/types.js';
import type { Manifest } from '../../core/manifest.js';
import type { ImagePair } from '../../core/mirror.js';
import type { Problem } from '../../core/problem.js';
import type { NamespacedName, ResolvedSettings } from '../../core/settings.js';
import type { ComponentProps } from './customize/props.js';

/** Finds combinations of settings that cannot work. */
export type Rule = (config: KnativeConfig, settings: ResolvedSettings) => Iterable<Problem>;

/** A ConfigMap key that follows from a setting. */
export interface DerivedKey {
  readonly configMap: string;
  readonly key: string;
  /** Absent when a component writes the value itself. */
  readonly value?: string;
  /** The setting that it follows from. */
  readonly from: string;
}

/** The parsed manifests of the projects that come with `install: manifest`. */
export interface ThirdPartyManifests {
  /**
   * The objects of net-istio's `istio.yaml`.
   * @default none
   */
  readonly istio?: readonly Manifest[];
  /**
   * The objects of net-contour's `contour.yaml`.
   * @default none
   */
  readonly contour?: readonly Manifest[];
  /**
   * The objects of `cert-manager.yaml`.
   * @default none
   */
  readonly certManager?: readonly Manifest[];
  /**
   * The objects of Eventing's `eventing-crds.yaml`, `eventing-core.yaml` and `eventing-post-install.yaml`; unless
   * `broker` is `none`, also of `in-memory-channel.yaml` and `mt-channel-broker.yaml`.
   * @default none
   */
  readonly eventing?: readonly Manifest[];
}

export interface InstallContext {
  readonly config: KnativeConfig;
  readonly settings: ResolvedSettings;
  /** The manifests that the settings call for, as far as they were given. */
  readonly thirdParty: ThirdPartyManifests;
  /** The props that all components share, at Serving's release. */
  readonly props: ComponentProps;
}

/** What a feature adds to an install besides objects, because istioctl or someone else installs it. */
export interface External {
  readonly istioOperator?: Manifest;
  readonly foreignFields?: readonly Manifest[];
  readonly images?: readonly ImagePair[];
  /** The keys of `workloads` and of `registry.images` that reach it. */
  readonly workloads?: readonly string[];
  readonly imageKeys?: readonly string[];
  /** Settings that a manifest overrules. */
  readonly settings?: Partial<ResolvedSettings>;
  readonly problems?: readonly Problem[];
}

/** All that `Knative` knows of an optional part of an install. Each member does nothing while that part is off. */
export interface Feature {
  /** Its part of the settings, with every default filled in. */
  readonly settings?: (config: KnativeConfig) => Partial<ResolvedSettings>;
  readonly rules?: readonly Rule[];
  /** What works, but perhaps not as its author expects. */
  readonly warnings?: (config: KnativeConfig, settings: ResolvedSettings) => Iterable<string>;
  readonly derivedKeys?: (config: KnativeConfig, settings: ResolvedSettings) => DerivedKey[];
  /** Labels for Knative's Namespace. */
  readonly namespaceLabels?: (settings: ResolvedSettings) => Readonly<Record<string, string>> | undefined;
  /** Adds its components. */
  readonly add: (scope: Construct, context: InstallContext) => void;
  /** Its Jobs that end an upgrade. For an engine, `add` puts them in the tree instead. */
  readonly postInstall?: (context: InstallContext) => Manifest[];
  readonly external?: (context: InstallContext) => External;
}

/** A networking layer. It is used only when it is the install's provider. */
export interface Networking extends Omit<Feature, 'settings'> {
  readonly settings?: (
    config: KnativeConfig,
    base: { readonly namespace: string; readonly release: string },
  ) => Partial<ResolvedSettings>;
  /** The Service that takes outside traffic, where we know it. */
  readonly gateway?: (config: KnativeConfig) => NamespacedName;
}
