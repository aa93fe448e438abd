import type { KnativeConfig } from '../../config/types.js';
import {
  groupOf,
  isKind,
  isManifest,
  isRecord,
  keyOf,
  nameOf,
  ofKind,
  type Manifest,
} from '../../core/manifest.js';
import { isCustomResource, PHASE_LABEL, PHASES } from '../../core/markers.js';
import type { KeyPath, Problem } from '../../core/problem.js';
import { clusterScopedKinds } from '../../core/scope.js';
import { documentsOf } from '../../core/yaml.js';
import { dropServerFields, withoutNulls } from '../base/third-party/prepare.js';

/** The custom groups in which every cluster-wide kind is in our list, or has a name that starts with Cluster. */
const KNOWN_GROUP =
  /(^|\.)(knative\.dev|istio\.io|cert-manager\.io|projectcontour\.io|monitoring\.coreos\.com|gateway\.networking\.k8s\.io)$/;

// The phase of a user's own charts is not allowed here, since its objects are never pruned.
const CHOSEN_PHASES: readonly string[] = PHASES.filter((phase) => phase !== 'apps');

interface Entry {
  readonly object: Manifest;
  readonly path: KeyPath;
}

/** Copies of the objects of `manifests`, in the form that the cluster stores, and what is wrong with the entries. */
export function readEntries(
  manifests: NonNullable<KnativeConfig['manifests']>,
  namespace: string,
): { objects: Manifest[]; problems: Problem[] } {
  const problems: Problem[] = [];
  const entries = manifests.flatMap((entry, index) => {
    const path = ['manifests', index];
    const documents = documentsOf(withoutNulls(entry));
    if (documents.every(isManifest)) return documents.map((object): Entry => ({ object, path }));
    problems.push(notAnObject(entry, path));
    return [];
  });
  const objects = entries.map(({ object }) => object);
  for (const object of objects) {
    dropServerFields(object);
    delete object.metadata.annotations?.['kubectl.kubernetes.io/last-applied-configuration'];
    encodeSecret(object);
  }
  placeInNamespaces(objects, namespace);
  return { objects, problems: [...problems, ...entryProblems(entries)] };
}

function notAnObject(entry: unknown, path: KeyPath): Problem {
  return typeof entry === 'string'
    ? {
        path,
        message: 'constructs read no file',
        remedy: "pass the file's objects, as `Yaml.load` returns them",
      }
    : {
        path,
        message: 'this is not a Kubernetes object',
        remedy: 'give it apiVersion, kind and metadata.name',
      };
}

/** The cluster keeps no `stringData`, so it would differ for ever, and a key that left it would stay. */
function encodeSecret(object: Manifest): void {
  if (!isKind(object, 'Secret') || !isRecord(object.stringData)) return;
  for (const [key, value] of Object.entries(object.stringData)) {
    if (typeof value !== 'string') continue;
    (object.data ??= {})[key] = Buffer.from(value).toString('base64');
    delete object.stringData[key];
  }
  if (Object.keys(object.stringData).length === 0) delete object.stringData;
}

/** A kind whose scope only the cluster knows stays as it was written. */
function placeInNamespaces(objects: readonly Manifest[], namespace: string): void {
  const clusterScoped = clusterScopedKinds(objects);
  const definedGroups = ofKind(objects, 'CustomResourceDefinition').map(({ spec }) => spec?.group);
  for (const object of objects) {
    const isDefined = definedGroups.includes(groupOf(object));
    if (isCustomResource(object) && !isDefined && !KNOWN_GROUP.test(groupOf(object))) continue;
    if (clusterScoped.has(object.kind) || (!isDefined && object.kind.startsWith('Cluster')))
      delete object.metadata.namespace;
    else object.metadata.namespace ||= namespace;
  }
}

function* entryProblems(entries: readonly Entry[]): Iterable<Problem> {
  const seen = new Set<string>();
  for (const { object, path } of entries) {
    if (seen.has(keyOf(object)))
      yield { path, message: `manifests holds ${nameOf(object)} twice`, remedy: 'remove one of the two' };
    seen.add(keyOf(object));
    const phase = object.metadata.labels?.[PHASE_LABEL];
    if (phase !== undefined && !CHOSEN_PHASES.includes(phase)) {
      yield {
        path,
        message: `${nameOf(object)} has the label ${PHASE_LABEL}, and "${phase}" is no phase of an install`,
        remedy: `write one of ${CHOSEN_PHASES.join(', ')}, or remove the label`,
      };
    }
    if (isKind(object, 'Secret') && object.stringData) {
      yield {
        path,
        message: `the stringData of ${nameOf(object)} holds a value that is not text`,
        remedy: 'put each number or boolean in quotes',
      };
    }
  }
}
