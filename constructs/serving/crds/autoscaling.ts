import { column, readyColumns, storedVersion, type ApiGroup, type Resource } from './definition.js';
import { atomic, int32, int64, object, string, strings } from './schema.js';
import { status } from './status.js';

const group: ApiGroup = {
  name: 'autoscaling.internal.knative.dev',
  categories: ['knative-internal', 'autoscaling'],
};

/** The resources through which Serving directs its autoscalers. */
export function autoscalingResources(): Resource[] {
  return [metric(), podAutoscaler()];
}

function metric(): Resource {
  const spec = { panicWindow: int64(), scrapeTarget: string(), stableWindow: int64() };
  const version = storedVersion('v1alpha1', {
    columns: readyColumns(),
    spec: object(spec, ...Object.keys(spec)),
    status: status(),
  });
  return { group, kind: 'Metric', versions: [version] };
}

function podAutoscaler(): Resource {
  const spec = {
    ...strings('protocolType', 'reachability'),
    containerConcurrency: int64(),
    scaleTargetRef: atomic(object(strings('apiVersion', 'kind', 'name'))),
  };
  const services = ['metricsServiceName', 'serviceName'];
  const version = storedVersion('v1alpha1', {
    columns: [
      column('DesiredScale', '.status.desiredScale', 'integer'),
      column('ActualScale', '.status.actualScale', 'integer'),
      ...readyColumns(),
    ],
    spec: object(spec, 'protocolType', 'scaleTargetRef'),
    status: status({ ...strings(...services), desiredScale: int32(), actualScale: int32() }, ...services),
  });
  return { group, kind: 'PodAutoscaler', shortNames: ['kpa', 'pa'], versions: [version] };
}
