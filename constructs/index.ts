export type * from '../config/types.js';
export type { Pins } from '../core/lock.js';
export type { Manifest } from '../core/manifest.js';
export type { Provider } from '../core/settings.js';
export { CannotRun, ExplainedError, Refused } from '../core/errors.js';
export { InvalidConfiguration, type KeyPath, type Problem } from '../core/problem.js';
export { minimumKubernetes, versionsOf, type ReleasedComponent } from '../releases/index.js';

export { Knative, type KnativeProps } from './knative/index.js';
export { snapshotOf, type SnapshotOptions } from './knative/snapshot.js';
export type { Component } from './base/component.js';
export type { ThirdPartyManifests } from './base/feature.js';

export { CertManager, type CertManagerProps } from './tls/cert-manager.js';
export type { ComponentProps, Customization, ManifestRequest } from './base/customize/props.js';
export { Contour, type ContourProps } from './networking/contour/index.js';
export { Eventing, type EventingJobs, type EventingProps } from './eventing/components.js';
export { Guardrails, type GuardrailsProps } from './policy/guardrails/index.js';
export { EventingTls, type EventingTlsProps } from './tls/eventing.js';
export { InternalCa, type InternalCaProps } from './tls/internal-ca.js';
export { Istio, type IstioProps } from './networking/istio/manifest/index.js';
export { Manifests, type ManifestsProps } from './manifests/index.js';
export { Mesh, type MeshProps } from './networking/istio/mesh.js';
export type { Monitoring } from './monitoring/index.js';
export type { NetworkPolicies } from './policy/network/index.js';
export { NetCertManager } from './tls/net-certmanager.js';
export { NetContour, type NetContourProps } from './networking/contour/net-contour.js';
export { NetGatewayApi, type NetGatewayApiProps } from './networking/gateway-api/index.js';
export { NetHttp01, type NetHttp01Props } from './tls/net-http01.js';
export { NetIstio, type NetIstioProps } from './networking/istio/net-istio.js';
export { NetKourier, type NetKourierProps } from './networking/kourier/index.js';
export { PostInstallJobs } from './serving/post-install.js';
export { ServingCore, type ServingCoreProps } from './serving/core/index.js';
export { ServingCrds } from './serving/crds/index.js';
export { ServingHpa } from './serving/hpa.js';
export { TlsIssuer, type TlsIssuerProps } from './tls/issuer.js';

export * from './apps/index.js';
