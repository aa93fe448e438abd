import type { GitOpsConfig, KnativeConfig, RegistryConfig } from '../../../config/types.js';
import type { Manifest } from '../../../core/manifest.js';
import type { PublishedComponent } from '../../../releases/files/index.js';
import type { ThirdPartyName } from '../../../releases/third-parties/index.js';

export interface ManifestRequest {
  /** A third party; or, for a release that we do not know, `serving` or a networking layer such as `net-kourier`. */
  readonly name: ThirdPartyName | PublishedComponent;
  /** What `{version}` stands for in a file's `manifest.source`. */
  readonly release: string;
  /** The published names of the files. Empty for Istio, Contour and cert-manager, which have one each. */
  readonly files: readonly string[];
}

export type ManifestReader = (request: ManifestRequest) => readonly Manifest[] | undefined;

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
  > & {
    /**
     * From `knative.lock`: the digest of each image whose tag floats.
     * @internal
     */
    readonly digests?: Readonly<Record<string, string>>;
  };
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
  /**
   * Gives the objects of the official files, for a release that we do not know.
   * @default none
   */
  readonly readManifest?: ManifestReader;
}
