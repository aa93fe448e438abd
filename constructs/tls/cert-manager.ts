import type { Construct } from 'constructs';
import { ThirdPartyComponent, type ThirdPartyProps } from '../base/third-party/index.js';
import type { Container } from 'kubernetes-types/core/v1.js';
import { parseImage } from '../../core/image.js';
import { containersOf, ofKind, type Manifest } from '../../core/manifest.js';
import { hasLabels } from '../../core/selectors.js';
import {
  CERT_MANAGER,
  CONTROLLER_LABELS,
  GATEWAY_API_FLAG,
} from '../../releases/third-parties/cert-manager.js';
import type { ImageRules, ImageSite } from '../base/customize/images.js';

export interface CertManagerProps extends ThirdPartyProps {
  /**
   * Lets it solve challenges through HTTPRoutes. It then needs Gateway API's CRDs to start.
   * @default false
   */
  readonly gatewayApi?: boolean;
}

const SOLVER_FLAG = '--acme-http01-solver-image';

export const SOLVER_IMAGES: ImageRules = {
  sites: (objects) => objects.flatMap(containersOf).flatMap(solverSites),
};

/** cert-manager, from its `cert-manager.yaml`. */
export class CertManager extends ThirdPartyComponent {
  constructor(scope: Construct, id: string, props: CertManagerProps) {
    super(scope, id, CERT_MANAGER, props, {
      imageRules: SOLVER_IMAGES,
      adapt: props.gatewayApi ? enableGatewayApi : undefined,
    });
  }
}

function enableGatewayApi(objects: Manifest[]): Manifest[] {
  for (const controller of ofKind(objects, 'Deployment')) {
    if (!hasLabels(controller.metadata.labels, CONTROLLER_LABELS)) continue;
    const [container] = containersOf(controller);
    if (container) container.args = [...(container.args ?? []), GATEWAY_API_FLAG];
  }
  return objects;
}

/** cert-manager starts solver pods from an image that a flag names, or else from its own release's. */
function solverSites(container: Container): ImageSite[] {
  const key = 'cert-manager-acmesolver';
  const args = container.args ?? [];
  const index = args.findLastIndex((arg) => String(arg).split('=')[0] === SOLVER_FLAG);
  if (index >= 0) {
    const isJoined = args[index] !== SOLVER_FLAG;
    const image = isJoined ? args[index]?.slice(SOLVER_FLAG.length + 1) : args[index + 1];
    const write = (next: string): void => {
      if (isJoined) args[index] = `${SOLVER_FLAG}=${next}`;
      else args[index + 1] = next;
    };
    return image ? [{ key, image, write }] : [];
  }
  const controller = parseImage(container.image ?? '');
  if (!controller?.tag || !controller.repository.endsWith('cert-manager-controller')) return [];
  const write = (next: string): void => {
    container.args = [...args, `${SOLVER_FLAG}=${next}`];
  };
  return [{ key, image: `quay.io/jetstack/${key}:${controller.tag}`, write }];
}
