/** The releases to build an install at, such as those of one step of an upgrade. */
export interface ReleaseChoice {
  /** Serving's release. */
  readonly version: string;
  /** @default the configured one at the configured release, and else the newest of the minor */
  readonly ingressVersion?: string;
  /** Only for Istio through istioctl. @default as for `ingressVersion`, the tested one */
  readonly istioVersion?: string;
  /** Holds unless the configuration pins one. @default the newest of the minor */
  readonly eventingVersion?: string;
  /** Leaves out the keys that the release lacks, with a warning, instead of refusing them. */
  readonly lenient?: boolean;
}

/** Begins each line of an app's stderr that the command which runs it shows as a warning. */
export const APP_WARNING = 'cdk8s-knative warning: ';

/** The variables that tell an app what to build. With no choice they are empty, so that none is inherited. */
export function environmentFor(choice?: ReleaseChoice): Record<string, string> {
  return {
    CDK8S_KNATIVE_RELEASE: choice?.version ?? '',
    CDK8S_KNATIVE_INGRESS_RELEASE: choice?.ingressVersion ?? '',
    CDK8S_KNATIVE_ISTIO_RELEASE: choice?.istioVersion ?? '',
    CDK8S_KNATIVE_EVENTING_RELEASE: choice?.eventingVersion ?? '',
    CDK8S_KNATIVE_LENIENT: choice?.lenient ? 'true' : '',
  };
}

/** What this app is told to build in place of the release in its props. */
export function requestedRelease(): ReleaseChoice | undefined {
  const { env } = process;
  if (!env.CDK8S_KNATIVE_RELEASE) return undefined;
  return {
    version: env.CDK8S_KNATIVE_RELEASE,
    ingressVersion: env.CDK8S_KNATIVE_INGRESS_RELEASE || undefined,
    istioVersion: env.CDK8S_KNATIVE_ISTIO_RELEASE || undefined,
    eventingVersion: env.CDK8S_KNATIVE_EVENTING_RELEASE || undefined,
    lenient: env.CDK8S_KNATIVE_LENIENT === 'true',
  };
}
