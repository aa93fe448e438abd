import type * as core from 'kubernetes-types/core/v1.js';

/**
 * The containers as Knative would store them. It adds no default to a Revision whose name stays, and an apply replaces
 * the whole list, so without these a second apply would count as a change to that Revision, and be refused.
 */
export function withKnativeDefaults(containers: readonly core.Container[]): core.Container[] {
  return containers.map((container, index) => {
    const { readinessProbe = index === 0 ? ({ tcpSocket: {} } as core.Probe) : undefined } = container;
    return {
      ...container,
      name: index === 0 ? 'user-container' : container.name,
      readinessProbe: withService(readinessProbe && withThresholds(readinessProbe)),
      livenessProbe: withService(container.livenessProbe),
      startupProbe: withService(container.startupProbe),
    };
  });
}

function withThresholds(probe: core.Probe): core.Probe {
  const { periodSeconds, failureThreshold = 3, timeoutSeconds = 1 } = probe;
  return { ...probe, successThreshold: 1, ...(periodSeconds && { failureThreshold, timeoutSeconds }) };
}

function withService(probe: core.Probe | undefined): core.Probe | undefined {
  return probe?.grpc ? { ...probe, grpc: { ...probe.grpc, service: '' } } : probe;
}
