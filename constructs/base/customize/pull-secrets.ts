import type { LocalObjectReference } from 'kubernetes-types/core/v1.js';
import { ofKind, podTemplateOf, type Manifest } from '../../../core/manifest.js';

/** Gives the pull secrets to each ServiceAccount, and to each pod that runs under the namespace's default one. */
export function addPullSecrets(objects: readonly Manifest[], names: readonly string[] = []): void {
  if (names.length === 0) return;
  const pods = objects.flatMap((object) => podTemplateOf(object)?.spec ?? []);
  // A pod with secrets of its own inherits none.
  const onTheirOwn = pods.filter((pod) => !pod.serviceAccountName || pod.imagePullSecrets?.length);
  const holders: { imagePullSecrets?: LocalObjectReference[] }[] = [
    ...ofKind(objects, 'ServiceAccount'),
    ...onTheirOwn,
  ];
  for (const holder of holders) {
    const present = holder.imagePullSecrets?.flatMap(({ name }) => name ?? []) ?? [];
    holder.imagePullSecrets = [...new Set([...present, ...names])].map((name) => ({ name }));
  }
}
