// Whether an earlier release can hold what a cluster has stored.
import type { JSONSchemaProps } from 'kubernetes-types/apiextensions/v1.js';
import pMap from 'p-map';
import { Refused } from '../../core/errors.js';
import { valueAt } from '../../core/field-path.js';
import { isRecord, keyOf, nameOf, ofKind, type Crd, type Manifest } from '../../core/manifest.js';
import { componentOf } from '../../core/markers.js';
import { formatPath, type KeyPath } from '../../core/problem.js';
import type { Installation } from '../../core/settings.js';
import { printable } from '../../core/text.js';
import { atLeast } from '../../releases/version.js';
import { isSame } from '../engine/fields/compare.js';
import type { Cluster, LiveObjects } from '../kube/cluster.js';
import { releaseOf } from './discover.js';

type Reader = Pick<Cluster, 'list' | 'scan'>;

const MOST_NAMED = 20;

/** Refuses an install with older CRDs than the cluster's, where it would lose, or could not read, what is stored. */
export async function lostByGoingBack(
  cluster: Reader,
  { objects, settings }: Installation,
  present: LiveObjects,
): Promise<Refused | undefined> {
  const own: string[] = ['serving-crds', ...(settings.eventing ? ['eventing'] : [])];
  const isKnatives = (crd: Manifest): boolean => own.includes(componentOf(crd) ?? '');
  const goesBack = (crd: Manifest): boolean => {
    const [from, to] = [releaseOf(present.get(keyOf(crd))), releaseOf(crd)];
    return isKnatives(crd) && from !== undefined && to !== undefined && !atLeast(to, from);
  };
  const crds = ofKind(objects, 'CustomResourceDefinition');
  if (!crds.some(goesBack)) return undefined;

  const wanted = new Map(crds.map((crd) => [crd.metadata.name, crd]));
  // A kind that an older release left behind is no better off under the present one.
  const isLater = (crd: Crd): boolean => {
    const sibling = crds.find((each) => componentOf(each) === componentOf(crd) && releaseOf(each));
    return !atLeast(releaseOf(sibling) ?? settings.version, releaseOf(crd) ?? '');
  };
  const live = (await cluster.list('CustomResourceDefinition')).filter(
    (crd) => wanted.has(crd.metadata.name) || (isKnatives(crd) && isLater(crd)),
  );
  const found = await pMap(live, (crd) => lossesOf(cluster, crd, wanted.get(crd.metadata.name)), {
    concurrency: 8,
  });
  const losses = found.flat();
  if (losses.length === 0) return undefined;
  const more = losses.length > MOST_NAMED ? [`and ${losses.length - MOST_NAMED} more`] : [];
  return new Refused(
    [
      `Knative ${settings.version} cannot hold what the cluster has stored:`,
      ...losses.slice(0, MOST_NAMED).map(printable),
      ...more,
    ].join('\n  '),
    'Take those fields out or delete those objects, old Revisions too, and run this again.',
  );
}

async function lossesOf(cluster: Reader, live: Crd, earlier: Crd | undefined): Promise<string[]> {
  const { group, names, versions } = live.spec;
  const served = earlier?.spec.versions.filter((version) => version.served) ?? [];
  const unserved = (live.status?.storedVersions ?? []).filter(
    (stored) => !served.some(({ name }) => name === stored),
  );
  const readable = versions.filter((version) => version.served);
  const read = readable.find(({ storage }) => storage) ?? readable[0];
  const version = read?.name;
  const schema = served.find(({ name }) => name === version)?.schema?.openAPIV3Schema;
  // Most kinds do not change, and a cluster may have a great many Revisions.
  if (earlier && unserved.length === 0 && isSame(schema, read?.schema?.openAPIV3Schema)) return [];
  const lossOf = (object: Manifest): string | undefined => {
    if (!earlier) return 'it has no such kind';
    if (unserved.length > 0) return `it may be stored as ${unserved.join(' or ')}`;
    const fields = schema ? droppedFields(object, schema) : [];
    return fields.length > 0 ? `it would lose ${fields.join(', ')}` : undefined;
  };
  const resource = { apiVersion: `${group}/${version}`, kind: names.kind, plural: names.plural };
  const ofObjects = version
    ? await cluster.scan(resource, {}, (object) => {
        const loss = lossOf(object);
        return loss ? [`${nameOf(object)}: ${loss}`] : [];
      })
    : [];
  // The API server refuses such a CRD even when it has no object.
  const ofCrd = earlier
    ? unserved.map(
        (stored) =>
          `${nameOf(live)}: status.storedVersions lists ${stored}, which that release does not serve`,
      )
    : [];
  return [...ofCrd, ...ofObjects.flat()];
}

/** The fields that the API server prunes under `schema`. Controllers write the status anew, so it does not count. */
export function droppedFields(
  { apiVersion, kind, metadata, status, ...content }: Manifest,
  schema: JSONSchemaProps,
): string[] {
  return pruned(content, schema, []).map(formatPath);
}

function pruned(value: unknown, schema: JSONSchemaProps, path: KeyPath, isInOpenList = false): KeyPath[] {
  const { items, properties = {}, additionalProperties } = schema;
  const isOpen = isInOpenList || valueAt(schema, ['x-kubernetes-preserve-unknown-fields']) === true;
  if (Array.isArray(value))
    return isRecord(items)
      ? value.flatMap((item, index) => pruned(item, items, [...path, index], isOpen))
      : [];
  if (!isRecord(value)) return [];
  const isResource = valueAt(schema, ['x-kubernetes-embedded-resource']) === true;
  return Object.entries(value).flatMap(([field, inner]) => {
    if (isResource && ['apiVersion', 'kind', 'metadata'].includes(field)) return [];
    const declared = Object.hasOwn(properties, field) ? properties[field] : additionalProperties;
    if (isRecord(declared)) return pruned(inner, declared, [...path, field]);
    return declared || isOpen ? [] : [[...path, field]];
  });
}
