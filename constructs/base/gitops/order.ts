import { isKind, type Manifest } from '../../../core/manifest.js';
import { componentOf, phaseOf, PHASES, type Phase } from '../../../core/markers.js';
import { hasTls } from '../../../core/tls-switches.js';
import { isUsersOwn } from './kept.js';
import { isOfCertManager, lateObjects } from './late.js';

/** The phase by whose end an object can be ready. With internal TLS the activator waits for its Certificate. */
export function readyPhaseOf(object: Manifest, objects: readonly Manifest[]): Phase {
  return isActivator(object) && hasTls(objects, 'internal') ? 'resources' : phaseOf(object);
}

export function isActivator(object: Manifest): boolean {
  return (
    isKind(object, 'Deployment') &&
    object.metadata.name === 'activator' &&
    componentOf(object) === 'serving-core'
  );
}

/** Argo CD starts a wave only when all of the one before is healthy, and waits for nothing in the last. */
export function syncWaves(objects: readonly Manifest[]): (object: Manifest) => number {
  const late = lateObjects(objects, 'resources');
  return (object) => {
    if (late.has(object)) return PHASES.indexOf('jobs');
    // An issuer is healthy only once its CA is issued, so all of a CA's chain share the wave in which pods first need it.
    if (isUsersOwn(object) && isOfCertManager(object)) return PHASES.indexOf('config');
    return Math.min(PHASES.indexOf(readyPhaseOf(object, objects)), PHASES.indexOf('jobs'));
  };
}
