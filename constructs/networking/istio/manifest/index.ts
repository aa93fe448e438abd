import type { Construct } from 'constructs';
import type { IstioConfig } from '../../../../config/types.js';
import { ofKind, type Manifest } from '../../../../core/manifest.js';
import { invalidAt } from '../../../../core/problem.js';
import {
  ISTIO,
  ISTIO_NAMESPACE,
  REVISION_LABEL,
  TAG_LABEL,
} from '../../../../releases/third-parties/istio.js';
import { compareVersions } from '../../../../releases/version.js';
import { configureGatewayService } from '../../../base/edit/gateway-service.js';
import {
  requireService,
  ThirdPartyComponent,
  type GatewayProps,
  type ThirdPartyProps,
} from '../../../base/third-party/index.js';
import {
  addSidecarPullSecrets,
  offerLiveness,
  relocate,
  setClusterDomain,
  setOpenShiftPlatform,
  setSidecarResources,
  shrink,
  startAfterInjector,
} from './adapt.js';
import { gatewayOf, requireGateway } from './gateway.js';
import { INJECTOR_IMAGES } from './images.js';
import { istiodOf, istioPath, istioVersionOf } from './values.js';

export interface IstioProps extends ThirdPartyProps, GatewayProps {
  /**
   * Istio's namespace, the gateway that Knative uses, and the sidecar's resources.
   * @default `istio-system`, with the manifest's own gateway and resources
   */
  readonly istio?: IstioConfig;
}

/** Istio from a rendered manifest such as net-istio's `istio.yaml`, with one pod of istiod and of the gateway. */
export class Istio extends ThirdPartyComponent {
  constructor(scope: Construct, id: string, props: IstioProps) {
    super(scope, id, ISTIO, props, {
      namespace: istiodOf(props.objects)?.metadata.namespace,
      adapt: (objects) => adapt(objects, props),
      imageRules: INJECTOR_IMAGES,
      overruled: overruledVersion(props),
    });
  }
}

function overruledVersion({ objects, istio }: IstioProps): string[] {
  const found = istioVersionOf(objects);
  if (!istio?.version || !found || compareVersions(istio.version, found) === 0) return [];
  return [
    `The manifest holds Istio ${found}, so that is installed, and not the ${istio.version} of ingress.istio.version.`,
  ];
}

function adapt(source: Manifest[], props: IstioProps): Manifest[] {
  const { istio = {}, service, clusterDomain, registry, workloads } = props;
  const namespace = istio.namespace ?? ISTIO_NAMESPACE;
  const objects = shrink(relocate(source, namespace));
  offerLiveness(objects, workloads);
  startAfterInjector(objects);
  if (istio.revision) requireRevision(objects, istio.revision);
  if (clusterDomain) setClusterDomain(objects, clusterDomain);
  if (istio.proxy?.resources) setSidecarResources(objects, istio.proxy.resources);
  if (registry?.pullSecrets?.length) addSidecarPullSecrets(objects, registry.pullSecrets);
  if (props.platform === 'openshift') setOpenShiftPlatform(objects);

  const gateway = gatewayOf(namespace, istio.gateway);
  // On its own, the component may bring only istiod.
  if (props.isPartOfInstall || istio.gateway) requireGateway(objects, gateway);
  if (service) {
    const name = { namespace, name: gateway.service };
    configureGatewayService(requireService(objects, name, ['ingress', 'service']), service);
  }
  return objects;
}

function requireRevision(objects: readonly Manifest[], revision: string): void {
  const offered = ofKind(objects, 'MutatingWebhookConfiguration').flatMap(({ metadata: { labels = {} } }) =>
    [labels[REVISION_LABEL], labels[TAG_LABEL]].filter((name) => name !== undefined),
  );
  if (offered.includes(revision)) return;
  throw invalidAt(
    istioPath('revision'),
    `the manifest has no injector of this revision (it has: ${[...new Set(offered)].join(', ') || 'none'})`,
    `name one that it has, or generate it with --revision ${revision}`,
  );
}
