import { keyOf, type Manifest } from '../../../core/manifest.js';
import { outcomeOf } from '../../../installer/checks/check.js';
import { DoctorContext } from '../../../installer/checks/doctor/context.js';
import { DOCTOR_CHECKS } from '../../../installer/checks/doctor/index.js';
import { PREFLIGHT_CHECKS } from '../../../installer/checks/preflight/index.js';
import { findKnative } from '../../../installer/knative/discover.js';
import { ApiError } from '../../../installer/kube/api-error.js';
import { Cluster } from '../../../installer/kube/cluster.js';
import { pluralOf } from '../../../installer/kube/resources.js';
import { Snapshot } from '../../../installer/kube/snapshot.js';
import { Readable } from 'node:stream';

export const VERSIONS = { client: 'v1.34.3', server: 'v1.34.3' };
const CORE_KINDS = ['Secret', 'ConfigMap', 'Service'].map((kind) => ({ apiVersion: 'v1', kind }));

/** Answers reads from a list, to test what a check decides. It serves the kinds that the objects have or define. */
class ListedCluster extends Cluster {
  constructor(
    private readonly objects: any[],
    private readonly log: string,
  ) {
    super({ discovery: new Map(), namespace: () => 'default' } as any, { timeout: 1000 });
  }

  with() {
    return this;
  }

  async request({ method, path, query = {}, body }: any, read?: any): Promise<any> {
    if (method !== 'GET') return body;
    if (path.endsWith('/log')) return read(Readable.from([this.log]));
    const defined = this.objects
      .filter(({ kind }) => kind === 'CustomResourceDefinition')
      .flatMap(({ spec }) =>
        spec.versions.map(({ name }: any) => ({
          apiVersion: `${spec.group}/${name}`,
          kind: spec.names.kind,
        })),
      );
    const types = [...CORE_KINDS, ...this.objects, ...defined];
    if (path === '/apis') {
      const versions = [...new Set(types.map(({ apiVersion }) => apiVersion))];
      return {
        groups: versions.map((groupVersion) => ({
          name: groupVersion.split('/')[0],
          versions: [{ groupVersion }],
        })),
      };
    }
    const [, apiVersion, namespace, plural, name] =
      /^\/apis?\/(v1|[^/]+\/[^/]+)(?:\/namespaces\/([^/]+)(?=\/))?(?:\/([^/]+))?(?:\/(.+))?$/.exec(path) ??
      [];
    if (!plural) {
      const kinds = new Set(types.filter((type) => type.apiVersion === apiVersion).map(({ kind }) => kind));
      const resources = [...kinds].flatMap((kind) =>
        ['', ...(kind.endsWith('Config') ? [] : ['/status'])].map((part) => ({
          kind,
          name: pluralOf(kind) + part,
          namespaced: !/^(Cluster|Priority)/.test(kind),
          verbs: ['list', 'delete'],
        })),
      );
      return { resources };
    }
    const items = this.objects.filter(
      ({ kind, metadata, ...object }) =>
        object.apiVersion === apiVersion &&
        pluralOf(kind) === plural &&
        (!namespace || metadata.namespace === namespace) &&
        hasLabel(metadata.labels, query.labelSelector),
    );
    const found = name ? items.find(({ metadata }) => metadata.name === name) : { items };
    if (found) return structuredClone(found);
    throw new ApiError(`read ${path}`, { reason: 'NotFound', code: 404 });
  }
}

function hasLabel(labels: Record<string, string> = {}, selector?: string): boolean {
  const [, not, key = '', value] = /^(!)?([^=]+)(?:=(.*))?$/.exec(selector ?? '') ?? [];
  return !selector || (value ? labels[key] === value : key in labels === !not);
}

/** Of two objects with one name, the later counts. */
export function snapshotOf(objects: readonly Manifest[], log = ''): Snapshot {
  return new Snapshot(new ListedCluster([...new Map(objects.map((one) => [keyOf(one), one])).values()], log));
}

export async function doctorContextOf(objects: readonly Manifest[], log?: string): Promise<DoctorContext> {
  const snapshot = snapshotOf(objects, log);
  return new (DoctorContext as any)(snapshot, VERSIONS, await findKnative(snapshot));
}

/** What one check of `check` says of an installation, in a cluster that has `live`. */
export function before(id: string, installation: any, live: readonly Manifest[] = []) {
  const context = { ...installation, snapshot: snapshotOf(live), versions: VERSIONS };
  return outcomeOf(
    PREFLIGHT_CHECKS.find((check) => check.id === id)!,
    context,
  );
}

/** What one check of `doctor` says of a cluster that has `live`. */
export async function after(id: string, live: readonly Manifest[]) {
  return outcomeOf(
    DOCTOR_CHECKS.find((check) => check.id === id)!,
    await doctorContextOf(live),
  );
}

export const objectOf = (apiVersion: string, kind: string, id: string, rest: any = {}): any => {
  const [name, namespace] = id.split('/').reverse();
  return { apiVersion, kind, ...rest, metadata: { name, namespace, ...rest.metadata } };
};
