import type { Construct } from 'constructs';
import { HPA_FILE } from '../../releases/files/index.js';
import { Component } from '../base/component.js';
import type { ComponentProps } from '../base/customize/props.js';
import { healthEndpoints, resources, SYSTEM_ENV } from '../base/model/container.js';
import { modelOf, type Part } from '../base/model/part.js';
import { OBSERVABILITY_SERVICE_PORTS, Workload } from '../base/model/workload.js';
import { HPA_AUTOSCALER, isOfHpa, servingMetricsDomain } from './core/workloads.js';

/** The extension that scales Revisions with Kubernetes' HorizontalPodAutoscaler. Its version is Serving's. */
export class ServingHpa extends Component {
  constructor(scope: Construct, id: string, props: ComponentProps) {
    super(
      scope,
      id,
      'serving-hpa',
      props,
      modelOf('serving', props, { define, files: [HPA_FILE], select: isOfHpa }),
    );
  }
}

function define(serving: Part): void {
  const name = HPA_AUTOSCALER;
  new Workload(serving.component(name).labelled({ 'autoscaling.knative.dev/autoscaler-provider': 'hpa' }), {
    name,
    spread: true,
    container: {
      resources: resources([30, 40], [300, 400]),
      env: [...SYSTEM_ENV, ...servingMetricsDomain(serving.release, 'serving')],
      ...healthEndpoints({ readiness: 5, liveness: 5 }),
    },
  }).expose({ labels: { app: name }, ports: OBSERVABILITY_SERVICE_PORTS });
}
