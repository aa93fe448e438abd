import { isCustomResource, MANAGER } from '../../core/markers.js';
import { keyOf, ofKind, type Manifest, type ObjectRef, type Typed } from '../../core/manifest.js';
import type { RunOptions } from '../../io/program.js';
import { KubectlError, type Cluster } from './cluster.js';

/** Live objects by `keyOf`. */
export type LiveObjects = ReadonlyMap<string, Manifest>;

const AS_US = `--field-manager=${MANAGER}`;
// The server checks every field of a server-side apply. kubectl's own check would download the whole OpenAPI schema.
const APPLY = ['apply', '--server-side', '--force-conflicts', '--validate=false', AS_US];
const UNKNOWN_KIND = /no matches for kind|ensure CRDs are installed first/;
// What kubectl logs about a broken aggregated API, or passes on from the server, is no failure of ours.
const NOISE = /^([EWI]\d{4} |Warning:|\s*$)/;

export function refOf({ apiVersion, kind, metadata: { name, namespace } }: ObjectRef): ObjectRef {
  return { apiVersion, kind, metadata: { name, namespace } };
}

/** The lines of kubectl's stderr that tell of a failure. */
export function errorLines(stderr: string): string[] {
  return stderr.split('\n').filter((line) => !NOISE.test(line));
}

/** Those of the objects that exist, with their managed fields. An object of a kind that the cluster lacks does not. */
export async function getObjects(cluster: Cluster, refs: readonly ObjectRef[]): Promise<LiveObjects> {
  const distinct = [...new Map(refs.map((ref) => [keyOf(ref), refOf(ref)])).values()];
  if (distinct.length === 0) return new Map();
  const { ok, stdout, stderr, timedOut } = await cluster.attempt(
    ['get', '-f', '-', '--ignore-not-found', '--show-managed-fields', '-o', 'json'],
    { input: asStream(distinct) },
  );
  const errors = errorLines(stderr);
  if (!ok && (timedOut || errors.length === 0 || !errors.every((line) => UNKNOWN_KIND.test(line)))) {
    throw KubectlError.of({ timedOut, stderr: errors.filter((line) => !UNKNOWN_KIND.test(line)).join('\n') });
  }
  return asAsked(byKey(stdout), distinct);
}

/** Server-side apply. It forces, so the caller has looked for conflicts. */
export async function applyObjects(cluster: Cluster, objects: readonly Manifest[]): Promise<void> {
  await send(cluster, APPLY, objects);
}

/** The objects as `applyObjects` would leave them. */
export async function dryRunApply(
  cluster: Cluster,
  objects: readonly Manifest[],
  options?: RunOptions,
): Promise<LiveObjects> {
  const json = await send(cluster, [...APPLY, '--dry-run=server', '-o', 'json'], objects, options);
  return asAsked(byKey(json), objects);
}

export async function dryRunCreate(cluster: Cluster, objects: readonly Manifest[]): Promise<void> {
  await send(cluster, ['create', '--dry-run=server', '--validate=false', AS_US], objects);
}

/** Writes objects back as they were read, with changes. One that has changed meanwhile fails. */
export async function replaceObjects(cluster: Cluster, objects: readonly Manifest[]): Promise<void> {
  await send(cluster, ['replace', '--validate=false', AS_US], objects);
}

/** Changes only the fields in `patch`, and never creates the object. `null` removes a field. */
export async function patchObject(cluster: Cluster, ref: ObjectRef, patch: object): Promise<void> {
  const type = isCustomResource({ ...ref }) ? 'merge' : 'strategic';
  await send(cluster, ['patch', `--type=${type}`, `--patch=${JSON.stringify(patch)}`, AS_US], [refOf(ref)]);
}

export async function removeLabels(
  cluster: Cluster,
  refs: readonly ObjectRef[],
  labels: readonly string[],
): Promise<void> {
  await send(cluster, ['label', AS_US, ...labels.map((label) => `${label}-`)], refs.map(refOf));
}

/** Asks for deletion, and does not wait for finalizers. */
export async function deleteObjects(cluster: Cluster, refs: readonly ObjectRef[]): Promise<void> {
  await send(cluster, ['delete', '--ignore-not-found', '--wait=false'], refs.map(refOf));
}

/** The items of a list of the API, such as `/apis/apps/v1/deployments`; none when its kind is unknown. */
export async function listObjects<Item extends Manifest = Manifest>(
  cluster: Cluster,
  path: string,
): Promise<Item[]> {
  const list = await cluster.getRaw<{ apiVersion: string; kind: string; items: Item[] }>(path);
  const type = list && { apiVersion: list.apiVersion, kind: list.kind.replace(/List$/, '') };
  return (list?.items ?? []).map((item) => ({ ...item, ...type }));
}

/** Names such as `services.serving.knative.dev`, read afresh. This also renews kubectl's discovery cache. */
export async function servedResources(cluster: Cluster, ...filters: string[]): Promise<string[]> {
  const result = await cluster.attempt(['api-resources', '-o', 'name', ...filters]);
  // One broken aggregated API fails the command, which still lists the rest.
  if (!result.ok && !result.stdout) throw KubectlError.of(result);
  return result.stdout.split('\n').filter(Boolean);
}

/** Everything in a namespace that can be listed and deleted. */
export async function namespaceContents(cluster: Cluster, namespace: string): Promise<Manifest[]> {
  const resources = await servedResources(cluster, '--namespaced', '--verbs=list,delete');
  const kinds = resources.filter((resource) => !/^events(\.|$)/.test(resource)).join(',');
  return [...byKey(await cluster.run(['get', kinds, `--namespace=${namespace}`, '-o', 'json'])).values()];
}

async function send(
  cluster: Cluster,
  args: readonly string[],
  objects: readonly ObjectRef[],
  options: RunOptions = {},
): Promise<string> {
  if (objects.length === 0) return '';
  const result = await cluster.attempt([...args, '-f', '-'], { ...options, input: asStream(objects) });
  if (result.ok) return result.stdout;
  const secrets = ofKind(objects as Manifest[], 'Secret');
  throw KubectlError.of({ ...result, stderr: redact(errorLines(result.stderr).join('\n'), secrets) });
}

/** An error may quote the value that it is about. */
function redact(text: string, secrets: readonly Typed<'Secret'>[]): string {
  return secrets
    .flatMap(({ data, stringData }) => Object.values<unknown>({ ...data, ...stringData }).map(String))
    .filter(Boolean)
    .reduce((rest, value) => rest.replaceAll(value, '***'), text);
}

/** Not a List, of which kubectl would drop every item for one unknown kind. */
function asStream(objects: readonly ObjectRef[]): string {
  return objects.map((object) => JSON.stringify(object)).join('\n');
}

function byKey(json: string): LiveObjects {
  if (!json.trim()) return new Map();
  const parsed = JSON.parse(json) as Manifest & { items?: Manifest[] | null };
  const objects = parsed.kind === 'List' ? (parsed.items ?? []) : [parsed];
  return new Map(objects.map((object) => [keyOf(object), object]));
}

/**
 * Each object under the key by which it was asked for. One that names no namespace is found in the context's,
 * and a cluster-scoped one that names a namespace is found in none.
 */
function asAsked(found: LiveObjects, refs: readonly ObjectRef[]): LiveObjects {
  const bareKeyOf = (ref: ObjectRef): string => keyOf({ ...ref, metadata: { name: ref.metadata.name } });
  const asked = new Set(refs.map(keyOf));
  const others = [...found].filter(([key]) => !asked.has(key));
  const byName = new Map(others.map(([, object]) => [bareKeyOf(object), object]));
  return new Map(
    refs.flatMap((ref) => {
      const near = ref.metadata.namespace ? found.get(bareKeyOf(ref)) : byName.get(bareKeyOf(ref));
      const object = found.get(keyOf(ref)) ?? near;
      return object ? [[keyOf(ref), object]] : [];
    }),
  );
}
