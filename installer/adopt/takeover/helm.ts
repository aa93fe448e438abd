import { Refused } from '../../../core/errors.js';
import { isKind, keyOf, nameOf, type Manifest, type ObjectRef } from '../../../core/manifest.js';
import type { NamespacedName } from '../../../core/settings.js';
import { counted, listed } from '../../../core/text.js';
import type { Cluster } from '../../kube/cluster.js';
import { replaceObject } from '../../kube/write.js';
import { partManifest, revisionIn, withRevision, type Hook, type Revision } from './helm-record.js';
import { namespaceSteps, step, type Claim, type Step, type Takeover } from './steps.js';

const STORES = [
  { apiVersion: 'v1', kind: 'Secret', plural: 'secrets' },
  { apiVersion: 'v1', kind: 'ConfigMap', plural: 'configmaps' },
];

export interface Release extends NamespacedName {
  /** The Secret or ConfigMap of each revision. */
  readonly records: readonly Manifest[];
}

/** A revision, parted into what we take and what stays Helm's. */
interface Parted {
  readonly record: Manifest;
  readonly taken: readonly Manifest[];
  readonly others: readonly Manifest[];
  /** The revision without the objects that we take over. */
  readonly revision: Revision;
  readonly isChanged: boolean;
}

/** The releases that the wanted objects name in their annotations. */
export function readReleases(cluster: Cluster, { live }: Claim): Promise<Release[]> {
  const named = live.flatMap(({ metadata: { annotations } }) => {
    const name = annotations?.['meta.helm.sh/release-name'];
    const namespace = annotations?.['meta.helm.sh/release-namespace'];
    return name && namespace ? [[`${namespace}/${name}`, { name, namespace }] as const] : [];
  });
  return Promise.all([...new Map(named).values()].map((release) => readRelease(cluster, release)));
}

async function readRelease(cluster: Cluster, { name, namespace }: NamespacedName): Promise<Release> {
  const query = { namespace, labelSelector: `owner=helm,name=${name}` };
  const lists = await Promise.all(STORES.map((store) => cluster.list(store, query)));
  return { name, namespace, records: lists.flat() };
}

/**
 * Helm deletes what its stored manifests list, and most of its releases do so whatever the live objects say. So the
 * objects are taken out of every revision, which leaves the release, its values and its other objects to Helm.
 */
export function planHelmTakeover(claim: Claim, releases: readonly Release[]): Takeover {
  const parted = releases.map((release) => ({ release, revisions: part(release, claim) }));
  return {
    source: 'helm',
    steps: [
      ...parted.flatMap(({ release, revisions }) => releaseStep(release, revisions, claim) ?? []),
      ...namespaceSteps(claim, 'helm'),
    ],
    refusals: parted.flatMap(({ release, revisions }) => underWay(release, revisions) ?? []),
    warnings: parted.flatMap(({ release, revisions }) => [...warningsFor(release, revisions)]),
  };
}

/** The newest revision first. */
function part({ namespace, records }: Release, { wanted }: Claim): Parted[] {
  const keys = new Set(wanted.map(keyOf));
  // Helm must not keep the namespace either, since deleting that deletes its contents.
  const namespaces = new Set(wanted.map(({ metadata }) => metadata.namespace));
  // A chart may leave an object's namespace to Helm, or give one to a cluster-wide object.
  const isTaken = (object: ObjectRef): boolean =>
    (isKind({ ...object }, 'Namespace') && namespaces.has(object.metadata.name)) ||
    [object.metadata.namespace || namespace, undefined].some((place) =>
      keys.has(keyOf({ ...object, metadata: { ...object.metadata, namespace: place } })),
    );
  return records
    .map((record): Parted => {
      const stored = revisionIn(record);
      const { taken, others, text } = partManifest(stored.manifest ?? '', nameOf(record), isTaken);
      // With nothing of its own left, a release's hooks could only act on what is ours.
      const hooks = (stored.hooks ?? []).filter(
        (hook) =>
          (others.length > 0 || !undoes(hook)) &&
          partManifest(hook.manifest, nameOf(record), isTaken).taken.length === 0,
      );
      const isChanged = taken.length > 0 || hooks.length < (stored.hooks?.length ?? 0);
      return { record, taken, others, isChanged, revision: { ...stored, manifest: text, hooks } };
    })
    .sort((a, b) => b.revision.version - a.revision.version);
}

function undoes({ events }: Hook): boolean {
  return events?.some((event) => /-(delete|rollback)$/.test(event)) ?? false;
}

function releaseStep(release: Release, revisions: readonly Parted[], claim: Claim): Step | undefined {
  const changed = revisions.filter(({ isChanged }) => isChanged);
  if (changed.length === 0) return undefined;
  const objects = counted(new Set(changed.flatMap(({ taken }) => taken.map(keyOf))).size, 'object');
  return step(
    `Take ${objects} out of ${describe(release)}, in ${counted(changed.length, 'revision')}`,
    `Rewriting the Helm release ${release.name}`,
    async (cluster) => {
      const current = part(await readRelease(cluster, release), claim);
      const refusal = underWay(release, current);
      if (refusal) throw refusal;
      for (const { record, revision } of current.filter(({ isChanged }) => isChanged))
        await replaceObject(cluster, withRevision(record, revision));
    },
  );
}

/** A running Helm would write its own manifest over ours. */
function underWay(release: Release, [newest]: readonly Parted[]): Refused | undefined {
  const status = newest?.revision.info?.status ?? '';
  if (!/^(pending-|uninstalling$)/.test(status)) return undefined;
  return new Refused(
    `${describe(release)} is ${status}`,
    'Wait for Helm to finish. If it was cut off, bring the release to rest with `helm rollback`.',
  );
}

function* warningsFor(release: Release, [newest]: readonly Parted[]): Iterable<string> {
  if (!newest) {
    yield `${describe(release)} has no record in the cluster; if Helm keeps it in a database, remove it there, since \`helm uninstall\` may still delete Knative`;
    return;
  }
  if (newest.others.length > 0)
    yield `${describe(release)} keeps ${listed(newest.others.map(nameOf))}, which \`helm uninstall\` would remove`;
  const hooks = (newest.revision.hooks ?? []).filter(undoes).map(({ name }) => name);
  if (hooks.length > 0)
    yield `${describe(release)} runs ${listed(hooks)} on an uninstall or a rollback; if that touches Knative, add --no-hooks`;
}

function describe({ namespace, name }: NamespacedName): string {
  return `the Helm release ${namespace}/${name}`;
}
