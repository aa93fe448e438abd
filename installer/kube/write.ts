import pMap from 'p-map';
import { redact } from '../../core/disclosure/redact.js';
import { valueAt } from '../../core/field-path.js';
import { nameOf, type Manifest, type ObjectRef } from '../../core/manifest.js';
import { isCustomResource, MANAGER } from '../../core/markers.js';
import { ApiError, failureOf, ignoring, NOT_SERVED } from './api-error.js';
import type { Cluster } from './cluster.js';
import type { ApiRequest } from './request.js';

const WRITES_AT_ONCE = 8;
const QUOTING_CODES = [400, 403, 422];

export interface WriteOptions {
  /** Sends the object through validation and admission, and stores nothing. */
  readonly dryRun?: boolean;
}

/** Server-side apply. It forces, so the caller has looked for conflicts. */
export function applyObject(cluster: Cluster, object: Manifest, options?: WriteOptions): Promise<Manifest> {
  const contentType = 'application/apply-patch+yaml';
  return write(cluster, object, { method: 'PATCH', contentType, query: { force: 'true' } }, options);
}

export function createObject(cluster: Cluster, object: Manifest): Promise<Manifest> {
  return write(cluster, object, { method: 'POST' });
}

/** Writes an object back as it was read, with changes. One that has changed meanwhile fails. */
export function replaceObject(cluster: Cluster, object: Manifest, options?: WriteOptions): Promise<Manifest> {
  return write(cluster, object, { method: 'PUT' }, options);
}

/** Changes only the fields in `patch`, and never creates the object. `null` removes a field. A list is a JSON patch. */
export function patchObject(cluster: Cluster, ref: ObjectRef, patch: object): Promise<Manifest> {
  const merge = isCustomResource({ ...ref }) ? 'merge' : 'strategic-merge';
  const contentType = `application/${Array.isArray(patch) ? 'json' : merge}-patch+json`;
  return write(cluster, ref, { method: 'PATCH', contentType, body: patch });
}

/** Asks for deletion, and does not wait for finalizers. An absent object is no failure. */
export async function deleteObject(
  cluster: Cluster,
  ref: ObjectRef,
  preconditions?: { readonly uid?: string; readonly resourceVersion?: string },
): Promise<void> {
  // A Job's pods would otherwise stay.
  const body = { apiVersion: 'v1', kind: 'DeleteOptions', propagationPolicy: 'Background', preconditions };
  const deleting = cluster
    .locate(ref)
    .then(({ path }) => cluster.request({ action: `delete ${nameOf(ref)}`, method: 'DELETE', path, body }));
  await ignoring(['NotFound', NOT_SERVED], deleting);
}

export function deleteObjects(cluster: Cluster, refs: readonly ObjectRef[]): Promise<void> {
  return forEach(refs, (ref) => deleteObject(cluster, ref));
}

/** Does the work for every item, several at once, whichever fail. The error names all, a lasting failure first. */
export async function forEach<Item>(
  items: Iterable<Item>,
  work: (item: Item) => Promise<unknown>,
  concurrency = WRITES_AT_ONCE,
): Promise<void> {
  const [first, ...others] = (await pMap(items, (item) => failureOf(work(item)), { concurrency }))
    .filter((failure) => failure !== undefined)
    .sort((a, b) => Number(a.isTransient) - Number(b.isTransient));
  if (first) throw new ApiError(first.action, first.status, others);
}

async function write(
  cluster: Cluster,
  object: ObjectRef,
  request: Omit<ApiRequest, 'action' | 'path'>,
  { dryRun }: WriteOptions = {},
): Promise<Manifest> {
  const { namespace, collection, path } = await cluster.locate(object);
  const writing = cluster.request<Manifest>({
    action: `write ${nameOf(object)}`,
    path: request.method === 'POST' ? collection : path,
    body: { ...object, metadata: { ...object.metadata, namespace } },
    ...request,
    query: { ...request.query, fieldManager: MANAGER, dryRun: dryRun ? 'All' : undefined },
  });
  const failure = await failureOf(writing);
  if (!failure) return writing;
  // A refusal may quote what was sent, or the stored object that it was merged with.
  const isAboutContent =
    QUOTING_CODES.includes(failure.status.code ?? 0) || failure.detail.includes('denied the request');
  const stored = isAboutContent ? await cluster.getPath<Manifest>(path).catch(() => undefined) : undefined;
  const sent = {
    ...object,
    ...request.body,
    metadata: { ...object.metadata, ...(valueAt(request.body, ['metadata']) as object) },
  };
  const message = redact(failure.detail, stored ? [sent, stored] : [sent]);
  throw new ApiError(failure.action, {
    ...failure.status,
    message,
    details: { ...failure.status.details, causes: undefined },
  });
}
