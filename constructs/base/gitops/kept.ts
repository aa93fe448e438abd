import { holdsData, keepAnnotationOf } from '../../../core/keep.js';
import { groupOf, isKind, isRecord, type Manifest } from '../../../core/manifest.js';
import { componentOf, isFromManifests, isShared } from '../../../core/markers.js';
import { needsEventing } from '../../../releases/third-parties/eventing.js';

const SERVING_TRAFFIC: Readonly<Record<string, readonly string[]>> = {
  'serving.knative.dev': ['Service', 'Route', 'Configuration', 'DomainMapping'],
  'networking.internal.knative.dev': ['Ingress'],
};

/** What a pod or a Broker refers to by name. */
const USED_KINDS = ['Secret', 'ConfigMap', 'ServiceAccount'] as const;

/** The objects that Helm, Flux and Argo CD must not delete. They cannot ask the cluster, so this is decided at synth. */
export function keptOnRemoval(objects: readonly Manifest[]): Set<Manifest> {
  const own = objects.filter(isUsersOwn);
  const traffic = own.filter(takesTraffic);
  const usable = own.filter((object) => USED_KINDS.some((kind) => isKind(object, kind)));
  const usedBy = (users: readonly Manifest[]): Manifest[] => {
    const names = new Set(users.flatMap(namesIn));
    return usable.filter(({ metadata }) => names.has(`${metadata.namespace}/${metadata.name}`));
  };
  const used = usedBy(traffic);
  return new Set([
    ...objects.filter((object) => holdsOthers(object) || holdsData(object)),
    ...own.filter((object) => isFilledInCluster(object) || keepAnnotationOf(object)),
    ...traffic,
    ...used,
    ...usedBy(used.filter((object) => isKind(object, 'ServiceAccount'))),
  ]);
}

/** True for an object of `manifests`, or of the other charts of a CDK8s app. */
export function isUsersOwn(object: Manifest): boolean {
  return isFromManifests(object) || componentOf(object) === undefined;
}

/** True for a Secret that comes with no value, so that only the cluster has what it holds. */
export function isFilledInCluster(object: Manifest): boolean {
  return isKind(object, 'Secret') && !Object.values({ ...object.data, ...object.stringData }).some(Boolean);
}

/** Deleting one of these deletes what users keep in it. */
function holdsOthers(object: Manifest): boolean {
  return isKind(object, 'CustomResourceDefinition') || isKind(object, 'Namespace') || isShared(object);
}

function takesTraffic(object: Manifest): boolean {
  const group = groupOf(object);
  return needsEventing(group, object.kind) || (SERVING_TRAFFIC[group]?.includes(object.kind) ?? false);
}

/** `namespace/name` of each Secret, ConfigMap and ServiceAccount that an object may refer to. */
function namesIn({ metadata, ...fields }: Manifest): string[] {
  const visit = (value: unknown, key: string): string[] => {
    if (typeof value === 'string')
      return /^(secretName|serviceAccountName)$/.test(key) ? [`${metadata.namespace}/${value}`] : [];
    if (Array.isArray(value)) return value.flatMap((item) => visit(item, key));
    if (!isRecord(value)) return [];
    const { name, namespace, kind } = value;
    const isReference = /secret|configMap/i.test(key) || USED_KINDS.some((used) => used === kind);
    const place = typeof namespace === 'string' ? namespace : metadata.namespace;
    return [
      ...(isReference && typeof name === 'string' ? [`${place}/${name}`] : []),
      ...Object.entries(value).flatMap(([field, item]) => visit(item, field)),
    ];
  };
  return visit(fields, '');
}
