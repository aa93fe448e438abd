import { listed, qualified } from '../../../core/text.js';
import { fail, pass, skip } from '../check.js';
import { isServed } from '../rules/subject.js';
import type { DoctorCheck } from './context.js';

/** The kinds without which each controller cannot start, by API version. */
const SERVING_KINDS = {
  'serving.knative.dev/v1': ['Service', 'Configuration', 'Revision', 'Route'],
  'serving.knative.dev/v1beta1': ['DomainMapping'],
  'autoscaling.internal.knative.dev/v1alpha1': ['Metric', 'PodAutoscaler'],
  'networking.internal.knative.dev/v1alpha1': [
    'Certificate',
    'ClusterDomainClaim',
    'Ingress',
    'ServerlessService',
  ],
  'caching.internal.knative.dev/v1alpha1': ['Image'],
};
const KINDS_BY_CONTROLLER: Readonly<Record<string, Readonly<Record<string, readonly string[]>>>> = {
  controller: SERVING_KINDS,
  'net-istio-controller': { 'networking.istio.io/v1beta1': ['Gateway', 'VirtualService', 'DestinationRule'] },
  'net-contour-controller': { 'projectcontour.io/v1': ['HTTPProxy'] },
  'eventing-controller': {
    'eventing.knative.dev/v1': ['Broker', 'Trigger'],
    'messaging.knative.dev/v1': ['Channel', 'Subscription'],
    'flows.knative.dev/v1': ['Parallel', 'Sequence'],
    'sources.knative.dev/v1': ['ApiServerSource', 'ContainerSource', 'PingSource', 'SinkBinding'],
  },
  'imc-controller': { 'messaging.knative.dev/v1': ['InMemoryChannel'] },
};

export const crds: DoctorCheck = {
  id: 'crds',
  about: "The CRDs exist that Knative's controllers and those of its add-ons watch.",
  async run(context) {
    const { snapshot } = context;
    const wanted = (await context.workloads()).flatMap((workload) =>
      Object.entries(KINDS_BY_CONTROLLER[workload.metadata.name] ?? {}).flatMap(([apiVersion, kinds]) =>
        kinds.map((kind) => ({ apiVersion, kind, workload: qualified(workload) })),
      ),
    );
    if (wanted.length === 0) return skip('no controller is installed');
    const served = await Promise.all(wanted.map((type) => isServed({ snapshot }, type)));
    const missing = wanted.filter((_, index) => !served[index]);
    if (missing.length === 0) return pass(`all ${wanted.length} are there`);
    return fail(
      `the cluster lacks the CRD of ${listed(missing.map(({ kind }) => kind))}, without which ${listed(missing.map(({ workload }) => workload))} cannot work`,
      'Run `cdk8s-knative apply`, which restores the CRDs that it installed; install any other from the release that it belongs to. Their objects went with them, so apply those again too.',
      {
        workloads: missing.map(({ workload }) => workload),
        evidence: missing.map(({ apiVersion, kind }) => `no CRD serves ${kind} in ${apiVersion}`),
      },
    );
  },
};
