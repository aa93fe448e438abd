import { ofKind } from '../../../core/manifest.js';
import { isFromManifests, phaseOf } from '../../../core/markers.js';
import { tlsSecretOf } from '../../../core/settings.js';
import { qualified } from '../../../core/text.js';
import { checkOf, type Rule, type Subject } from '../../addons/common/subject.js';
import { unlistedWorkloads } from '../../addons/index.js';
import { slashName } from '../../knative/gateways.js';
import { hasRollout } from '../../kube/pods.js';
import type { PreflightCheck, PreflightContext } from './context.js';

/** A rule, on the objects that an apply would leave. */
export const planned = (rule: Rule): PreflightCheck => checkOf(rule, plannedSubject);

function plannedSubject(context: Omit<PreflightContext, 'versions'>): Subject {
  const { snapshot, settings, objects } = context;
  const { namespace, version, ingress, registry } = settings;
  const filledByOthers = ofKind(unlistedWorkloads(context), 'Deployment').map(
    ({ metadata }) => metadata.namespace,
  );
  const workloads = objects
    .filter(hasRollout)
    .filter((workload) => !isFromManifests(workload) && phaseOf(workload) !== 'apps');
  const deployments = ofKind(workloads, 'Deployment').filter(
    ({ metadata }) => metadata.namespace === namespace,
  );
  const own = new Set(ofKind(objects, 'Service').map(qualified));
  const tlsSecret = tlsSecretOf(settings);
  return {
    snapshot,
    planned: objects,
    knative: { namespace, version, provider: ingress.provider, deployments },
    workloads,
    within: (home, kind) =>
      Promise.resolve(ofKind(objects, kind).filter(({ metadata }) => metadata.namespace === home)),
    isJudgedElsewhere(ref) {
      const name = qualified(ref);
      if (ref.kind === 'Secret')
        return (
          registry.pullSecrets.includes(ref.metadata.name) || name === (tlsSecret && slashName(tlsSecret))
        );
      return (
        ref.kind === 'Service' &&
        (own.has(name) ||
          filledByOthers.includes(ref.metadata.namespace) ||
          name === (ingress.gateway && slashName(ingress.gateway)))
      );
    },
  };
}
