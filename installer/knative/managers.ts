import type { Owner } from '../engine/fields/owners.js';

export const OPERATOR_MANAGER = /^manifestival$/;

/** Helm writes under the name of its executable. */
export const HELM_MANAGER = /^(helm\d?(\.exe)?|terraform-provider-helm.*)$/;

/** Holds the fields that an adopted object came with, and that the configuration did not name. */
export const BEFORE_ADOPTION = 'before-adoption';

export function isKubectl({ manager = '' }: Owner): boolean {
  return /^kubectl($|-)/.test(manager);
}

/** What writes whole objects from files: `kubectl apply` or `create`, Helm or the Knative Operator. */
export function isInstaller(owner: Owner): boolean {
  const { manager = '', operation } = owner;
  return (
    ['kubectl-client-side-apply', 'kubectl-create', BEFORE_ADOPTION].includes(manager) ||
    (isKubectl(owner) && operation === 'Apply') ||
    OPERATOR_MANAGER.test(manager) ||
    HELM_MANAGER.test(manager)
  );
}

/** A manager is named after its program. A person's tool may be called anything, so only these count as controllers. */
const CONTROLLER =
  /(^|[-_./])(controller|operator|manager|webhook|(ca)?injector|reloader|pilot-discovery|admissionsenforcer)($|[-_./])/i;

export function isController(owner: Owner): boolean {
  return CONTROLLER.test(owner.manager ?? '') && !isKubectl(owner) && !isInstaller(owner);
}
