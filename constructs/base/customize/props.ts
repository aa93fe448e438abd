import type { GitOpsConfig, KnativeConfig, RegistryConfig } from '../../../config/types.js';

/** What every component can change in its objects. Each takes the entries that name an object of its own. */
export interface Customization extends Pick<
  KnativeConfig,
  | 'clusterDomain'
  | 'platform'
  | 'podSecurity'
  | 'kubernetes'
  | 'highAvailability'
  | 'workloads'
  | 'tuning'
  | 'patches'
> {
  /**
   * Mirrors, replacement images, and what it takes to reach the registry.
   * @default the official registries
   */
  readonly registry?: Pick<
    RegistryConfig,
    'mirrors' | 'rewrite' | 'flatten' | 'images' | 'pullSecrets' | 'caBundle' | 'proxy'
  >;
  /**
   * Keys of ConfigMaps, named with or without `config-`. Only the `Knative` construct checks them.
   * @default none
   */
  readonly config?: KnativeConfig['config'];
  /**
   * Fits the objects to the engine that will apply them.
   * @default none
   */
  readonly gitops?: Pick<GitOpsConfig, 'engine'>;
  /**
   * Set by `Knative`, which has checked the props, has chosen their release and lists the images itself.
   * @default false
   * @internal
   */
  readonly isPartOfInstall?: boolean;
}

export interface ComponentProps extends Customization {
  /** The component's release. A minor such as `1.22` means its newest patch. */
  readonly version: string;
  /**
   * Knative's namespace.
   * @default knative-serving
   */
  readonly namespace?: string;
}
