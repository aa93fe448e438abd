export {
  type DomainMappingProps,
  type DomainMappingSpec,
  type ServiceProps as KnativeServiceProps,
  type ServiceSpec as KnativeServiceSpec,
  type ServiceSpecTemplate as RevisionTemplate,
  type ServiceSpecTemplateSpec as RevisionSpec,
  type ServiceSpecTemplateSpecContainers as RevisionContainer,
  type ServiceSpecTemplateSpecVolumes as RevisionVolume,
  type ServiceSpecTraffic as TrafficTarget,
} from '../../imports/serving.knative.dev.js';
export {
  type BrokerProps,
  type BrokerSpec,
  type TriggerProps,
  type TriggerSpec,
} from '../../imports/eventing.knative.dev.js';
export { Broker, DomainMapping, KnativeService, Trigger } from './typed.js';
export { KnativeApp } from './app.js';
export type * from './props/container.js';
export type {
  AppDelivery,
  AppDomain,
  AppMetadata,
  AppPodMetadata,
  AppRevision,
  AppScale,
  AppSubscription,
  AppTimeouts,
  AppToleration,
  AppTraffic,
  KnativeAppProps,
} from './props/types.js';
