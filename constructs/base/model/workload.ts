import { k8s } from '../k8s.js';
import { intOrString, METRICS_PORT, PROFILING_PORT, RESTRICTED } from './container.js';
import { Part, standardLabels, type Labels } from './part.js';

export interface WorkloadProps {
  /** The Deployment's name, and its pods' `app` label. */
  readonly name: string;
  /** The last segment of its image's path. By default `name`. */
  readonly program?: string;
  /** The container, which by default has the program's name and a restricted security context. */
  readonly container: Partial<k8s.Container>;
  /** Selects the pods by `role` as well as by `app`. */
  readonly hasRole?: boolean;
  /** Prefers to keep the pods on different nodes. */
  readonly spread?: boolean;
  /** Leaves the standard labels off the pods. */
  readonly plainPods?: boolean;
  readonly podMetadata?: { readonly labels?: Labels; readonly annotations?: Labels };
  /** Settings of the pod, which by default runs as the ServiceAccount `controller`. */
  readonly pod?: Partial<k8s.PodSpec>;
  readonly deployment?: Pick<k8s.DeploymentSpec, 'replicas' | 'strategy'>;
}

export interface ExposeProps extends Pick<k8s.ServiceSpec, 'ports' | 'type' | 'selector'> {
  /** By default the workload's. */
  readonly name?: string;
  /** Added to the workload's own. */
  readonly labels?: Labels;
}

/** A Deployment of one container, with the Services and the autoscaler that go with it. */
export class Workload extends Part {
  protected readonly name: string;
  /** The label that its Services, budget and spreading select by. */
  readonly app: Labels;

  constructor(parent: Part, props: WorkloadProps) {
    super(parent);
    const { name, program = name, podMetadata } = props;
    this.name = name;
    this.app = { app: name };

    const matchLabels = { ...this.app, ...(props.hasRole && { role: name }) };
    const labels = { ...matchLabels, ...(!props.plainPods && standardLabels(this)), ...podMetadata?.labels };
    const image = this.release.image(program);
    this.add(k8s.KubeDeployment, name, {
      spec: {
        ...props.deployment,
        selector: { matchLabels },
        template: {
          metadata: { labels, annotations: podMetadata?.annotations },
          spec: {
            serviceAccountName: 'controller',
            ...(props.spread && { affinity: spreadAcrossNodes(this.app) }),
            ...props.pod,
            containers: [{ name: program, image, securityContext: RESTRICTED, ...props.container }],
          },
        },
      },
    });
  }

  expose({ name = this.name, labels = {}, ...spec }: ExposeProps): this {
    this.labelled(labels).add(k8s.KubeService, name, { spec: { selector: this.app, ...spec } });
    return this;
  }

  /** Scales on CPU, and keeps most of the pods up through a drain. */
  autoscale(maxReplicas: number): this {
    const target = { type: 'Utilization', averageUtilization: 100 };
    this.add(k8s.KubeHorizontalPodAutoscalerV2, this.name, {
      spec: {
        minReplicas: 1,
        maxReplicas,
        scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: this.name },
        metrics: [{ type: 'Resource', resource: { name: 'cpu', target } }],
      },
    });
    this.add(k8s.KubePodDisruptionBudget, `${this.name}-pdb`, {
      spec: { minAvailable: intOrString('80%'), selector: { matchLabels: this.app } },
    });
    return this;
  }
}

function spreadAcrossNodes(matchLabels: Labels): k8s.Affinity {
  const podAffinityTerm = { labelSelector: { matchLabels }, topologyKey: 'kubernetes.io/hostname' };
  return {
    podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ podAffinityTerm, weight: 100 }] },
  };
}

/** A rollout that starts each new pod before it stops an old one. */
export function surgeFirst(maxSurge?: string): k8s.DeploymentStrategy {
  return {
    type: 'RollingUpdate',
    rollingUpdate: { maxUnavailable: intOrString(0), ...(maxSurge && { maxSurge: intOrString(maxSurge) }) },
  };
}

export function servicePort(name: string, port: number, target: number | string = port): k8s.ServicePort {
  return { name, port, targetPort: intOrString(target) };
}

export const METRICS_SERVICE_PORT = servicePort('http-metrics', METRICS_PORT);
export const OBSERVABILITY_SERVICE_PORTS = [
  METRICS_SERVICE_PORT,
  servicePort('http-profiling', PROFILING_PORT),
];
