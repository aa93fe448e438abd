import { valueAt } from '../../../core/field-path.js';
import { groupOf, isKind, isWebhookConfiguration, ofKind, type Manifest } from '../../../core/manifest.js';
import { PHASES, phaseOf, type Phase } from '../../../core/markers.js';
import { hasLabels } from '../../../core/selectors.js';
import { CERT_MANAGER } from '../../../releases/third-parties/cert-manager.js';
import { anyPodTemplateOf } from '../edit/containers.js';
import { isUsersOwn } from './kept.js';

/**
 * The objects that nothing may wait for, since they may turn healthy only once all the rest is applied, or never.
 * A working cluster may lack a load balancer, metrics or a way to the ACME server, and a user's object may need any
 * other. What Knative or a later object needs of a user's comes in its phase: a CA, and a webhook's server.
 * `lastEarly` is the last phase from which such a CA arrives in time.
 */
export function lateObjects(objects: readonly Manifest[], lastEarly: Phase): Set<Manifest> {
  const own = objects.filter(isUsersOwn);
  const selfSufficient = selfSufficientCertificates(own, lastEarly);
  const waiting = own.filter((object) => isOfCertManager(object) && !selfSufficient.has(object));
  const needed = new Set([...selfSufficient, ...webhookServers(own, waiting)]);
  return new Set([
    ...objects.filter(needsMoreThanPods),
    ...waiting,
    ...own.filter((object) => isAfter('config', object) && !needed.has(object)),
  ]);
}

export function isAfter(phase: Phase, object: Manifest): boolean {
  return PHASES.indexOf(phaseOf(object)) > PHASES.indexOf(phase);
}

export function isLoadBalancer(object: Manifest): boolean {
  return isKind(object, 'Service') && object.spec?.type === 'LoadBalancer';
}

export function isOfCertManager(object: Manifest): boolean {
  return groupOf(object) === CERT_MANAGER.apiGroup;
}

function needsMoreThanPods(object: Manifest): boolean {
  return (
    isLoadBalancer(object) ||
    isKind(object, 'HorizontalPodAutoscaler') ||
    (isOfCertManager(object) && valueAt(object, ['spec', 'acme']) !== undefined)
  );
}

/** The issuers and Certificates that need nothing but cert-manager and each other. */
function selfSufficientCertificates(objects: readonly Manifest[], lastEarly: Phase): Set<Manifest> {
  // Then cert-manager is among these objects, and starts late itself.
  if (ofKind(objects, 'CustomResourceDefinition').some(({ spec }) => spec?.group === CERT_MANAGER.apiGroup))
    return new Set();
  const all = objects.filter(isOfCertManager);
  const sourcesOf = (object: Manifest): Manifest[] => {
    const issuer = valueAt(object, ['spec', 'issuerRef', 'name']);
    const secret = valueAt(object, ['spec', 'ca', 'secretName']);
    return all.filter((other) =>
      other.kind === 'Certificate'
        ? secret !== undefined && valueAt(other, ['spec', 'secretName']) === secret
        : other.metadata.name === issuer,
    );
  };
  const found = new Set<Manifest>();
  const isSufficient = (object: Manifest): boolean => {
    const sources = sourcesOf(object);
    if (needsMoreThanPods(object) || isAfter(lastEarly, object)) return false;
    if (object.kind === 'Certificate' && sources.length === 0) return false;
    return sources.every((source) => found.has(source));
  };
  for (let size = -1; size < found.size;) {
    size = found.size;
    for (const object of all.filter(isSufficient)) found.add(object);
  }
  return found;
}

/** Webhook configurations, and the workloads behind them that mount nothing which comes late. */
function webhookServers(objects: readonly Manifest[], waiting: readonly Manifest[]): Manifest[] {
  const configurations = objects.filter(isWebhookConfiguration);
  const called = configurations
    .flatMap(({ webhooks = [] }) => webhooks)
    .map(({ clientConfig: { service } }) => `${service?.namespace}/${service?.name}`);
  const services = ofKind(objects, 'Service').filter(({ metadata }) =>
    called.includes(`${metadata.namespace}/${metadata.name}`),
  );
  const lateSecrets = waiting.map((object) => valueAt(object, ['spec', 'secretName']));
  const servers = objects.filter((object) => {
    const { metadata, spec } = anyPodTemplateOf(object) ?? {};
    const mountsLate = spec?.volumes?.some(
      ({ persistentVolumeClaim, secret }) =>
        persistentVolumeClaim ?? (secret && lateSecrets.includes(secret.secretName)),
    );
    return (
      spec &&
      !mountsLate &&
      services.some(
        (service) =>
          service.metadata.namespace === object.metadata.namespace &&
          hasLabels(metadata?.labels, service.spec?.selector),
      )
    );
  });
  return [...configurations, ...servers];
}
