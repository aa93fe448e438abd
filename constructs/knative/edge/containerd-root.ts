import { EVERY_OTHER_REGISTRY, type MirrorRule } from '../../../core/mirror.js';

/**
 * What containerd must put before an image's whole path to follow a rule. It can add to a path but
 * never change one, so a rule from a deep prefix has a root only when its mirror ends in the same path.
 */
export function containerdRootOf({ from, to }: MirrorRule): string | undefined {
  const path = from === EVERY_OTHER_REGISTRY ? '' : pathOf(from);
  return to.endsWith(path) ? to.slice(0, to.length - path.length) : undefined;
}

/** `/a/b` of `host/a/b`. */
export function pathOf(prefix: string): string {
  return prefix.slice(hostOf(prefix).length);
}

export function hostOf(prefix: string): string {
  return prefix.replace(/\/.*/, '');
}
