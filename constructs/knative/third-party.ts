import type { KnativeConfig, ManifestSource } from '../../config/types.js';
import type { Manifest } from '../../core/manifest.js';
import type { ThirdPartyName } from '../../core/markers.js';
import type { ResolvedSettings } from '../../core/settings.js';
import type { KeyPath } from '../../core/problem.js';
import { certManagerFor } from '../../releases/index.js';
import { bareVersion } from '../../releases/version.js';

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
}

/** A manifest that an install needs. */
export interface NeededManifest {
  readonly name: ThirdPartyName;
  readonly prop: keyof ThirdPartyManifests;
  /** What `{version}` stands for. */
  readonly release: string;
  readonly source: ManifestSource | undefined;
  readonly path: KeyPath;
  /** The workloads of the official manifest. */
  readonly workloads: readonly string[];
}

export function neededManifests(
  { ingress, tls }: KnativeConfig,
  settings: ResolvedSettings,
): NeededManifest[] {
  const needed: NeededManifest[] = [];
  const release = settings.ingress.version;
  if (settings.istio?.install === 'manifest') {
    const workloads = ['istiod', settings.istio.gateway.service];
    needed.push({
      name: 'istio',
      prop: 'istio',
      release,
      source: ingress?.istio?.manifest,
      path: ['ingress', 'istio'],
      workloads,
    });
  }
  if (settings.contour?.install === 'manifest') {
    const workloads = ['contour', 'envoy'];
    needed.push({
      name: 'contour',
      prop: 'contour',
      release,
      source: ingress?.contour?.manifest,
      path: ['ingress', 'contour'],
      workloads,
    });
  }
  if (settings.tls?.certManager === 'manifest') {
    needed.push({
      name: 'cert-manager',
      prop: 'certManager',
      release: bareVersion(tls?.certManager?.version ?? certManagerFor(settings.version)),
      source: tls?.certManager?.manifest,
      path: ['tls', 'certManager'],
      workloads: ['cert-manager', 'cert-manager-cainjector', 'cert-manager-webhook'],
    });
  }
  return needed;
}
