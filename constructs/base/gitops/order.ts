import { configMapData, isKind, isRecord, type Manifest } from '../../../core/manifest.js';
import { componentOf, phaseOf, PHASES, type Phase } from '../../../core/markers.js';

const INTERNAL_TLS_KEYS = ['system-internal-tls', 'internal-encryption'];

/** The phase by whose end an object can be ready. With internal TLS the activator waits for its Certificate. */
export function readyPhaseOf(object: Manifest, objects: readonly Manifest[]): Phase {
  return isActivator(object) && hasInternalTls(objects) ? 'resources' : phaseOf(object);
}

export function isActivator(object: Manifest): boolean {
  return (
    isKind(object, 'Deployment') &&
    object.metadata.name === 'activator' &&
    componentOf(object) === 'serving-core'
  );
}

/** Argo CD starts a wave only when all of the one before is healthy, and waits for nothing in the last. */
export function syncWaveOf(object: Manifest, objects: readonly Manifest[]): number {
  return PHASES.indexOf(mayStayUnhealthy(object) ? 'jobs' : readyPhaseOf(object, objects));
}

/** What depends on something that a working cluster may lack: a load balancer, metrics, a way to the ACME server. */
function mayStayUnhealthy(object: Manifest): boolean {
  if (isKind(object, 'Service')) return object.spec?.type === 'LoadBalancer';
  if (object.kind === 'ClusterIssuer') return isRecord(object.spec) && 'acme' in object.spec;
  return isKind(object, 'HorizontalPodAutoscaler');
}

export function hasInternalTls(objects: readonly Manifest[]): boolean {
  return isSwitchedOn(INTERNAL_TLS_KEYS, objects);
}

/** True when one of these keys of config-network is on. */
export function isSwitchedOn(keys: readonly string[], objects: readonly Manifest[]): boolean {
  const network = configMapData(objects, 'config-network');
  return keys.some((key) => /^(enabled|true)$/i.test(network[key] ?? ''));
}
