import type { KnativeConfig } from '../../../config/types.js';
import { EVERY_OTHER_REGISTRY, mirrorRulesOf, type MirrorRule } from '../../../core/mirror.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import type { Problem } from '../../../core/problem.js';

/** With `rewrite: false` the nodes do the mirroring, so each rule must be one that they can follow. */
export function nodeMirrorProblems(config: KnativeConfig, settings: ResolvedSettings): Problem[] {
  if (settings.registry.rewrite) return [];
  const written = Object.entries(config.registry?.mirrors ?? {}).flatMap(([key, to]) =>
    mirrorRulesOf({ mirrors: { [key]: to } }).map((rule) => ({ path: ['registry', 'mirrors', key], rule })),
  );
  if (settings.platform === 'openshift') {
    return written
      .filter(({ rule }) => !suitsMirrorSet(rule))
      .map(({ path }) => ({
        path,
        message: "OpenShift's mirror sets take no IPv6 address",
        remedy: 'name the registry by its DNS name',
      }));
  }
  if (settings.registry.flatten && written.length > 0) return [FLATTEN];
  return written
    .filter(({ rule }) => containerdRootOf(rule) === undefined)
    .map(({ path, rule }) => ({
      path,
      message: "containerd cannot change an image's path, which rewrite: false leaves to it",
      remedy: `end the mirror with the same path (${rule.to}${pathOf(rule.from)}), or remove rewrite: false`,
    }));
}

export function suitsMirrorSet({ from, to }: MirrorRule): boolean {
  return !from.startsWith('[') && !to.startsWith('[');
}

const FLATTEN: Problem = {
  path: ['registry', 'flatten'],
  message: 'containerd cannot rename images, which rewrite: false leaves to it',
  remedy: 'remove flatten, or remove rewrite: false',
};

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
