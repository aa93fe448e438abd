import jsonPatch, { type Operation } from 'fast-json-patch';
import type { PatchConfig, PatchTarget } from '../../../config/types.js';
import { messageOf } from '../../../core/errors.js';
import { isRecord, keyOf, nameOf, type Manifest } from '../../../core/manifest.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import { mergePatch } from './merge.js';

export function isTarget({ kind, name, namespace, apiVersion }: PatchTarget, object: Manifest): boolean {
  return (
    kind.toLowerCase() === object.kind.toLowerCase() &&
    (name ?? object.metadata.name) === object.metadata.name &&
    (namespace ?? object.metadata.namespace) === object.metadata.namespace &&
    (apiVersion ?? object.apiVersion) === object.apiVersion
  );
}

/** Patches the objects in order, replacing them in the list. A patch that fails leaves its object as it was. */
export function applyPatches(objects: Manifest[], patches: readonly PatchConfig[] = []): Problem[] {
  const problems: Problem[] = [];
  for (const [patchIndex, patch] of patches.entries()) {
    for (const [objectIndex, object] of objects.entries()) {
      if (patch.delete || !isTarget(patch.target, object)) continue;
      const outcome = patched(object, patch, ['patches', patchIndex]);
      if ('problem' in outcome) problems.push(outcome.problem);
      else objects[objectIndex] = outcome.object;
    }
  }
  return problems;
}

/** Takes the objects that a patch deletes out of the list, and returns them. */
export function takeDeleted(objects: Manifest[], patches: readonly PatchConfig[] = []): Manifest[] {
  const deleted = objects.filter((object) =>
    patches.some((patch) => patch.delete && isTarget(patch.target, object)),
  );
  for (const object of deleted) objects.splice(objects.indexOf(object), 1);
  return deleted;
}

function patched(
  original: Manifest,
  patch: PatchConfig,
  path: KeyPath,
): { object: Manifest } | { problem: Problem } {
  // Through JSON, so that no part stays shared with another field or object.
  let object = jsonPatch.deepClone(patch.merge ? mergePatch(original, patch.merge) : original) as Manifest;
  for (const [index, operation] of (patch.jsonPatch ?? []).entries()) {
    try {
      object = jsonPatch.applyOperation(object, structuredClone(operation) as Operation, true).newDocument;
    } catch (error) {
      const [cause] = messageOf(error).split('\n');
      const message = `cannot ${operation.op} ${operation.path} in ${nameOf(original)}: ${cause}`;
      const remedy = 'compare the path with that object in the output; "merge" creates missing maps';
      return { problem: { path: [...path, 'jsonPatch', index], message, remedy } };
    }
  }
  if (typeof object.apiVersion === 'string' && isRecord(object.metadata) && keyOf(object) === keyOf(original))
    return { object };
  const message = `the patch changes the kind, name or namespace of ${nameOf(original)}, which other objects rely on`;
  return { problem: { path, message, remedy: 'leave those fields as they are' } };
}
