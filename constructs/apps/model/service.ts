import type * as core from 'kubernetes-types/core/v1.js';
import type * as meta from 'kubernetes-types/meta/v1.js';
import type { Manifest } from '../../../core/manifest.js';
import { Service, type ServiceSpecTraffic } from '../../../imports/serving.knative.dev.js';
import { unlessEmpty, type PodWriter } from './pod.js';
import { secondsOf } from '../props/read.js';
import type { AppRevision, KnativeAppProps } from '../props/types.js';

export const AUTOSCALING = 'autoscaling.knative.dev';
export const KPA = `kpa.${AUTOSCALING}`;
export const HPA = `hpa.${AUTOSCALING}`;
export const VISIBILITY = 'networking.knative.dev/visibility';
export const PROGRESS_DEADLINE = 'serving.knative.dev/progress-deadline';

/** A Knative Service as plain data. */
export interface ServiceManifest extends Manifest {
  spec: {
    template: {
      metadata?: meta.ObjectMeta;
      spec: core.PodSpec & {
        containerConcurrency?: number;
        timeoutSeconds?: number;
        responseStartTimeoutSeconds?: number;
        idleTimeoutSeconds?: number;
      };
    };
    traffic?: ServiceSpecTraffic[];
  };
}

/** An annotation of the Revision that a prop stands for. */
export interface DerivedAnnotation {
  readonly key: string;
  readonly value: string;
  readonly path: readonly string[];
}

export function derivedAnnotations({ scale = {}, timeouts = {} }: AppRevision): DerivedAnnotation[] {
  const duration = (time: typeof scale.window): string | undefined =>
    time === undefined ? undefined : `${secondsOf(time)}s`;
  const scaler = scale.metric === 'cpu' || scale.metric === 'memory' ? HPA : KPA;
  const all = [
    [`${AUTOSCALING}/min-scale`, scale.min, 'scale.min'],
    [`${AUTOSCALING}/max-scale`, scale.max, 'scale.max'],
    [`${AUTOSCALING}/initial-scale`, scale.initial, 'scale.initial'],
    [`${AUTOSCALING}/class`, scale.metric && scaler, 'scale.metric'],
    [`${AUTOSCALING}/metric`, scale.metric, 'scale.metric'],
    [`${AUTOSCALING}/target`, scale.target, 'scale.target'],
    [`${AUTOSCALING}/target-utilization-percentage`, scale.utilization, 'scale.utilization'],
    [`${AUTOSCALING}/window`, duration(scale.window), 'scale.window'],
    [`${AUTOSCALING}/scale-down-delay`, duration(scale.downDelay), 'scale.downDelay'],
    [PROGRESS_DEADLINE, duration(timeouts.ready), 'timeouts.ready'],
  ] as const;
  return all.flatMap(([key, value, prop]) =>
    value === undefined ? [] : [{ key, value: String(value), path: prop.split('.') }],
  );
}

export interface AppName {
  readonly name: string;
  readonly namespace: string | undefined;
}

export function serviceOf(
  props: KnativeAppProps,
  { name, namespace }: AppName,
  writer: PodWriter,
): ServiceManifest {
  const { metadata = {} } = props;
  return {
    ...Service.GVK,
    metadata: {
      name,
      namespace,
      labels: {
        ...metadata.labels,
        ...(props.visibility === 'cluster-local' && { [VISIBILITY]: 'cluster-local' }),
      },
      annotations: metadata.annotations,
    },
    spec: {
      template: templateOf(props, name, writer),
      traffic: unlessEmpty(props.traffic)?.map((target) => ({
        revisionName: target.revision && revisionName(name, target.revision),
        latestRevision: target.revision === undefined,
        percent: target.percent ?? 0,
        tag: target.tag,
      })),
    },
  };
}

export function templateOf(
  props: AppRevision & Pick<KnativeAppProps, 'revision'>,
  app: string,
  writer: PodWriter,
): ServiceManifest['spec']['template'] {
  const { podMetadata = {}, timeouts = {}, revision } = props;
  const derived = derivedAnnotations(props).map(({ key, value }): [string, string] => [key, value]);
  return {
    // The maps are there when empty too, so that a JSON patch can add to them.
    metadata: {
      name: revision && revisionName(app, revision),
      labels: { ...podMetadata.labels },
      annotations: { ...podMetadata.annotations, ...Object.fromEntries(derived) },
    },
    spec: {
      ...writer.pod(props),
      containerConcurrency: props.concurrency,
      timeoutSeconds: secondsOf(timeouts.request),
      responseStartTimeoutSeconds: secondsOf(timeouts.responseStart),
      idleTimeoutSeconds: secondsOf(timeouts.idle),
    },
  };
}

function revisionName(app: string, given: string): string {
  return given.startsWith(`${app}-`) ? given : `${app}-${given}`;
}
