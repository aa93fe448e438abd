import type { Construct } from 'constructs';
import type { IstioConfig } from '../../../config/types.js';
import type { Manifest } from '../../../core/manifest.js';
import { DEFAULT_NAMESPACE, type IstioSettings, type ResolvedSettings } from '../../../core/settings.js';
import { PeerAuthentication, PeerAuthenticationSpecMtlsMode } from '../../../imports/security.istio.io.js';
import { THIRD_PARTIES } from '../../../releases/third-parties/index.js';
import { ISTIO } from '../../../releases/third-parties/istio.js';
import { Component, sharedNamespace } from '../../base/component.js';
import type { Customization } from '../../base/customize/props.js';
import { injectionLabels } from './manifest/values.js';

export interface MeshProps extends Customization {
  /**
   * Knative's namespace, which gets the mTLS policy.
   * @default knative-serving
   */
  readonly namespace?: string;
  /**
   * `sidecarInjection`, `mtls`, `revision` and `injectNamespaces` are read.
   * @default no policy and no namespaces
   */
  readonly istio?: IstioConfig;
  /**
   * Namespaces of `injectNamespaces` that another construct creates and labels.
   * @default none
   */
  readonly exceptNamespaces?: readonly string[];
}

/** What joins Knative to Istio's mesh: its mTLS policy, and the users' namespaces that get sidecars. */
export class Mesh extends Component {
  constructor(scope: Construct, id: string, props: MeshProps = {}) {
    const { namespace = DEFAULT_NAMESPACE, istio = {}, exceptNamespaces = [] } = props;
    const mode = mtlsModeOf(istio);
    const injected = [...new Set(istio.injectNamespaces)].filter(
      (name) => name !== namespace && !exceptNamespaces.includes(name),
    );
    const namespaces = injected.map((name) => sharedNamespace(name, injectionLabels(istio.revision)));
    super(scope, id, 'mesh', props, {
      objects: [...namespaces, ...(mode ? [peerAuthentication(namespace, mode)] : [])],
      classes: [PeerAuthentication],
    });
  }
}

/** The namespaces that come with the manifests of the install's third parties. */
export function namespacesFromManifests(settings: ResolvedSettings): string[] {
  return THIRD_PARTIES.filter(
    (party) => party !== ISTIO && party.settingsIn(settings)?.install === 'manifest',
  ).flatMap(({ namespaces }) => namespaces);
}

/** The objects, with a label for sidecars on each Namespace that `injectNamespaces` lists. */
export function withInjection(objects: readonly Manifest[], { istio }: ResolvedSettings): Manifest[] {
  return objects.map((object) => {
    const { name, labels } = object.metadata;
    if (object.kind !== 'Namespace' || !istio?.injectNamespaces.includes(name)) return object;
    return {
      ...object,
      metadata: { ...object.metadata, labels: { ...labels, ...injectionLabels(istio.revision) } },
    };
  });
}

/** Undefined when there is to be no policy. */
export function mtlsModeOf({ mtls, sidecarInjection }: IstioConfig): IstioSettings['mtls'] {
  if (mtls === 'none') return undefined;
  return mtls ?? (sidecarInjection ? 'PERMISSIVE' : undefined);
}

function peerAuthentication(namespace: string, mode: NonNullable<IstioSettings['mtls']>): Manifest {
  return PeerAuthentication.manifest({
    metadata: { name: 'default', namespace },
    spec: { mtls: { mode: PeerAuthenticationSpecMtlsMode[mode] } },
  }) as Manifest;
}
