import { Refused } from '../../core/errors.js';
import { valueAt } from '../../core/field-path.js';
import {
  isKind,
  keyOf,
  nameOf,
  ofKind,
  type Crd,
  type Manifest,
  type ObjectRef,
  type Typed,
} from '../../core/manifest.js';
import { FORBIDDEN, ignoring } from '../kube/api-error.js';
import { Cluster } from '../kube/cluster.js';
import { hasRollout, isSelectedBy } from '../kube/pods.js';
import { refTo, RESOURCES } from '../kube/resources.js';
import { listWhere } from '../kube/served.js';
import { wasAppliedByUs } from './ownership.js';
import { wholeChange, type Lookups, type Patch, type Removals, type RemovalScope } from './types.js';

/** The Service without which a kind cannot be listed: a CRD's conversion webhook, or an APIService's server. */
function serviceBehind(object: Manifest): ObjectRef | undefined {
  const path = isKind(object, 'CustomResourceDefinition') ? ['conversion', 'webhook', 'clientConfig'] : [];
  const service = valueAt(object, ['spec', ...path, 'service']) as ObjectRef['metadata'] | null | undefined;
  if (!service) return undefined;
  if (isKind(object, 'CustomResourceDefinition')) {
    const served = object.spec.versions.filter((version) => version.served).map(({ name }) => name);
    // With one version, nothing is ever converted.
    if (new Set([...served, ...(object.status?.storedVersions ?? [])]).size < 2) return undefined;
  }
  return refTo('Service', service);
}

export async function servedThroughServices(cluster: Cluster): Promise<Manifest[]> {
  const resources = [RESOURCES.CustomResourceDefinition, RESOURCES.APIService];
  return listWhere(cluster, resources, (object) => serviceBehind(object) !== undefined);
}

/** Keeps every kind listable when these objects go. A CRD of ours does without its webhook; any other refuses the removal. */
export async function planConversions(
  going: readonly Manifest[],
  { staying, alsoGoing = [] }: RemovalScope,
  lookups: Lookups,
): Promise<Pick<Removals, 'conversions' | 'refusals'>> {
  const leadsTo = (service: Typed<'Service'>, objects: readonly Manifest[]): boolean =>
    objects.some(
      (object) =>
        hasRollout(object) &&
        object.metadata.namespace === service.metadata.namespace &&
        isSelectedBy(object, service.spec?.selector),
    );
  const emptied = going.some(hasRollout)
    ? ofKind(staying, 'Service').filter((service) => leadsTo(service, going) && !leadsTo(service, staying))
    : [];
  const dead = new Set([...ofKind(going, 'Service'), ...emptied].map(keyOf));
  // A team may not read CRDs, and its Services convert nothing.
  const served = dead.size > 0 ? await ignoring(FORBIDDEN, lookups.servedThroughServices()) : [];
  const [gone, wanted] = [going, staying].map((objects) => new Set(objects.map(keyOf)));
  const stranded = (served ?? []).filter((object) => {
    const service = serviceBehind(object);
    return service && dead.has(keyOf(service)) && !gone?.has(keyOf(object));
  });
  const isMendable = (object: Manifest): object is Crd =>
    isKind(object, 'CustomResourceDefinition') && wasAppliedByUs(object) && !wanted?.has(keyOf(object));
  const others = stranded.filter(
    (object) => !isMendable(object) && !alsoGoing.some((each) => keyOf(each) === keyOf(object)),
  );
  return {
    conversions: stranded.filter(isMendable).map(withoutConversion),
    refusals: others.map(
      (object) =>
        new Refused(
          `${nameOf(object)} needs ${nameOf(serviceBehind(object) ?? object)}, and could not be listed without it`,
          'Keep that Service and its pods, or remove or change what needs it first.',
        ),
    ),
  };
}

/** Only the stored version stays served, since nothing could convert to another. The next apply of the CRD undoes this. */
function withoutConversion(crd: Crd): Patch {
  const { versions, conversion } = crd.spec;
  const stored = versions.find(({ storage }) => storage)?.name;
  const none = { strategy: 'None' };
  return {
    ...wholeChange(crd, 'update', `its conversion webhook goes, so it serves only ${stored}`),
    fields: [
      { path: ['spec', 'conversion', 'strategy'], before: conversion?.strategy, after: none.strategy },
    ],
    patch: [
      { op: 'replace', path: '/spec/conversion', value: none },
      ...versions.flatMap(({ name }, index) => [
        { op: 'test', path: `/spec/versions/${index}/name`, value: name },
        { op: 'replace', path: `/spec/versions/${index}/served`, value: name === stored },
      ]),
    ],
  };
}
