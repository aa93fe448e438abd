export type * from '../config/types.js';
export type { Manifest } from '../core/manifest.js';
export type { Provider } from '../core/settings.js';
export { InvalidConfiguration, type KeyPath, type Problem } from '../core/problem.js';
export { minimumKubernetes, versionsOf, type ReleasedComponent } from '../releases/index.js';

export { Knative, type KnativeProps } from './knative/index.js';
export type { ThirdPartyManifests } from './knative/third-party.js';

export { CertManager, type CertManagerProps } from './cert-manager/index.js';
export type { ComponentProps, Customization } from './component/props.js';
export { Contour, type ContourProps } from './contour/index.js';
export { Guardrails, type GuardrailsProps } from './guardrails/index.js';
export { Istio, Mesh, type IstioProps, type MeshProps } from './istio/index.js';
export { NetCertManager } from './net-certmanager/index.js';
export { NetContour } from './net-contour/index.js';
export { NetGatewayApi, type NetGatewayApiProps } from './net-gateway-api/index.js';
export { NetHttp01, type NetHttp01Props } from './net-http01/index.js';
export { NetIstio, type NetIstioProps } from './net-istio/index.js';
export { NetKourier, type NetKourierProps } from './net-kourier/index.js';
export { PostInstallJobs } from './post-install/index.js';
export { ServingCore, type ServingCoreProps } from './serving-core/index.js';
export { ServingCrds } from './serving-crds/index.js';
export { ServingHpa } from './serving-hpa/index.js';
export { TlsIssuer, type TlsIssuerProps } from './tls/index.js';

export * from './apps/index.js';
