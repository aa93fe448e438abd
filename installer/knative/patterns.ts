import { groupOf, typeOf, type Manifest } from '../../core/manifest.js';
import type { ObjectPattern } from '../../releases/third-parties/descriptor.js';
import { THIRD_PARTIES } from '../../releases/third-parties/index.js';
import { isWrittenOnlyBy, managersOf } from '../engine/fields/owners.js';

export function matches(object: Manifest, pattern: ObjectPattern): boolean {
  const { types, name, namespace, labels, value, annotations, manager, ownerKind } = pattern;
  const { metadata } = object;
  const hasLabel = (label: string): boolean =>
    value === undefined ? metadata.labels?.[label] !== undefined : metadata.labels?.[label] === value;
  return (
    types.includes(typeOf(object)) &&
    (!name || metadata.name === name) &&
    (!namespace || metadata.namespace === namespace) &&
    (!labels || labels.some(hasLabel)) &&
    (!annotations || annotations.some((key) => metadata.annotations?.[key] !== undefined)) &&
    (!manager || isWrittenOnlyBy(object, (writer) => writer === manager)) &&
    (!ownerKind || (metadata.ownerReferences ?? []).some(({ kind }) => kind === ownerKind))
  );
}

/** True for what Serving's controllers made for another of its objects. */
export function isMadeByKnative({ metadata }: Manifest): boolean {
  return (metadata.ownerReferences ?? []).some((owner) =>
    /^(serving|\w+\.internal)\.knative\.dev$/.test(groupOf(owner)),
  );
}

/** The field managers of Knative's controllers, which are the names of their programs. */
const KNATIVE_PROGRAMS = /^(controller|webhook|autoscaler(-hpa)?|kourier|domain-mapping(-webhook)?)$/;

/** A Lease of Knative's leader election, or the Service and the endpoints that the autoscaler makes for one. */
export function isElectionObject(object: Manifest): boolean {
  return (
    ['Lease', 'Service', 'Endpoints', 'EndpointSlice'].includes(object.kind) &&
    /\d\d-of-\d\d$/.test(object.metadata.name) &&
    managersOf(object).some(({ manager = '' }) => KNATIVE_PROGRAMS.test(manager))
  );
}

/** True for what Knative, or the software that we install, is known to make by itself. */
export function isGenerated(object: Manifest): boolean {
  return (
    isElectionObject(object) ||
    THIRD_PARTIES.some(({ generated }) => generated.some((pattern) => matches(object, pattern)))
  );
}
